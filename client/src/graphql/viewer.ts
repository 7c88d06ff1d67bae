import { createEffect, createRoot, on } from 'solid-js';
import { graphql, type ResultOf } from './graphql.ts';
import { createLiveQuery } from './live-query.ts';
import { accessChanges } from './socket.ts';

const ViewerQuery = graphql(`
  query Viewer {
    viewer {
      id
      name
      email
      role
    }
  }
`);

export type Viewer = NonNullable<ResultOf<typeof ViewerQuery>['viewer']>;
export type Role = Viewer['role'];

const RANKS: Record<Role, number> = { VIEWER: 0, OPERATOR: 1, ADMIN: 2 };

export const session = createRoot(() => {
  const live = createLiveQuery(ViewerQuery);
  createEffect(on(accessChanges, () => void live.refetch(), { defer: true }));
  return live;
});

/** Who is signed in. */
export function viewer(): Viewer | undefined {
  return session.data?.viewer ?? undefined;
}

/** Whether the viewer has this role or a higher one. It only hides controls: the server decides. */
export function can(role: Role = 'VIEWER'): boolean {
  const current = viewer();
  return current !== undefined && RANKS[current.role] >= RANKS[role];
}
