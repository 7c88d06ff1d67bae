import GitBranch from 'lucide-solid/icons/git-branch';
import { type JSX, Show } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { Callout } from '../ui/States.tsx';
import { createLiveQuery } from '../graphql/live-query.ts';

export const ManagedFrom = graphql(`
  query ManagedFrom($kind: String!, $id: ID!) {
    resource(kind: $kind, id: $id) {
      managedFrom {
        source
        path
      }
    }
  }
`);

export interface ResourceName {
  kind: string;
  /** Left out for something new. */
  id: string | undefined;
}

/** Says that something is kept in a file, to someone who may be about to edit it here. */
export function ManagedNotice(props: ResourceName): JSX.Element {
  const live = createLiveQuery(ManagedFrom, {
    variables: () => (props.id ? { kind: props.kind, id: props.id } : null),
    topics: ['settings'],
  });
  return (
    <Show when={live.data?.resource?.managedFrom}>
      {(from) => (
        <Callout tone="warning" icon={GitBranch} title="This is managed from files">
          Change <span class="mono">{from().path}</span> in {from().source}. The next apply undoes an edit
          that is made here.
        </Callout>
      )}
    </Show>
  );
}
