import { graphql } from './graphql.ts';
import { can } from './viewer.ts';
import { createLiveQuery } from './live-query.ts';

const LEVELS = ['VIEW', 'RUN', 'EDIT'];

/** Whether the `access` that the server gave with a thing is enough. What is not saved yet is for any author. */
export function allows(thing: { access: string | null } | null | undefined, needed: 'RUN' | 'EDIT'): boolean {
  return thing ? LEVELS.indexOf(thing.access ?? '') >= LEVELS.indexOf(needed) : can('AUTHOR');
}

const QUERIES = {
  workflow: graphql(`
    query WorkflowAccess($id: ID!) {
      thing: workflow(id: $id) {
        access
      }
    }
  `),
  script: graphql(`
    query ScriptAccess($id: ID!) {
      thing: script(id: $id) {
        access
      }
    }
  `),
  automation: graphql(`
    query AutomationAccess($id: ID!) {
      thing: automation(id: $id) {
        access
      }
    }
  `),
};

/** For a page that shows one thing. An operator's needs no query. */
export function createAccess(
  kind: keyof typeof QUERIES,
  id: () => string | undefined,
): (needed: 'RUN' | 'EDIT') => boolean {
  const live = createLiveQuery(QUERIES[kind], {
    variables() {
      const known = id();
      return known === undefined || can('OPERATE') ? null : { id: known };
    },
    topics: can('OPERATE') ? [] : ['rights', `${kind}s`],
  });
  return (needed) => can('OPERATE') || (!live.loading && allows(live.data?.thing, needed));
}
