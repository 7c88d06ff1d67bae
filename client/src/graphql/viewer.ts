import { createEffect, createRoot, on } from 'solid-js';
import { actOnlyAs } from './client.ts';
import { graphql, type ResultOf } from './graphql.ts';
import { createLiveQuery } from './live-query.ts';
import { accessChanges, reportAccessChange } from './socket.ts';

const ViewerQuery = graphql(`
  query Viewer {
    viewer {
      id
      name
      email
      role
    }
    abilities
  }
`);

export type Viewer = NonNullable<ResultOf<typeof ViewerQuery>['viewer']>;
export type Role = Viewer['role'];

export type Ability = ResultOf<typeof ViewerQuery>['abilities'][number];

export const session = createRoot(() => {
  const live = createLiveQuery(ViewerQuery);
  createEffect(on(accessChanges, () => void live.refetch(), { defer: true }));

  // Signing in ends with a page load, which makes the browser's other tabs ask again who they are.
  const tabs = new BroadcastChannel('watchbill.session');
  tabs.addEventListener('message', reportAccessChange);
  createEffect(() => {
    const personId = live.data?.viewer?.id;
    if (!personId) return;
    actOnlyAs(personId);
    // oxlint-disable-next-line unicorn/require-post-message-target-origin -- a BroadcastChannel takes none
    tabs.postMessage(personId);
  });
  return live;
});

/** Who is signed in. */
export function viewer(): Viewer | undefined {
  return session.data?.viewer ?? undefined;
}

/** Whether the server says that they may do this anywhere. It only hides controls. */
export function can(ability: Ability = 'ENTER'): boolean {
  return session.data?.abilities.includes(ability) ?? false;
}
