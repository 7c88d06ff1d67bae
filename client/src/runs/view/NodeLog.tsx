import { type ComponentProps, type JSX, Show } from 'solid-js';
import { graphql } from '../../graphql/graphql.ts';
import { createLiveQuery } from '../../graphql/live-query.ts';
import { EmptyState, Loaded } from '../../ui/States.tsx';
import { LogView } from '../log/LogView.tsx';
import { stablePartOf } from '../paths.ts';
import { createRunFeed } from './run-feed.ts';

const KeptFrom = graphql(`
  query KeptFrom($runId: ID!, $path: String!) {
    run(id: $runId) {
      node(path: $path) {
        keptFrom
        hasChildren
      }
    }
  }
`);

type LogProps = ComponentProps<typeof LogView>;

/** Whether a kept node's log is at the same path in the run that it was kept from. */
export function hasKeptLog(path: string, { hasChildren }: { hasChildren: boolean }): boolean {
  return !hasChildren && stablePartOf(path) === path;
}

/** A node's log, read from the earlier run if the node's result was kept from one. */
export function NodeLog(props: LogProps): JSX.Element {
  const query = createLiveQuery(KeptFrom, {
    variables: () => (props.path ? { runId: props.run.id, path: props.path } : null),
  });
  function keptFrom(): string | null {
    const node = query.data?.run?.node;
    return node && hasKeptLog(props.path, node) ? node.keptFrom : null;
  }
  return (
    <Show when={keptFrom()} keyed fallback={<LogView {...props} />}>
      {(runId) => <EarlierLog {...props} runId={runId} />}
    </Show>
  );
}

function EarlierLog(props: LogProps & { runId: string }): JSX.Element {
  const { query } = createRunFeed(props.runId);
  return (
    <Loaded query={query}>
      {(data) => (
        <Show
          when={data().run}
          fallback={<EmptyState compact title="The run that had this log was deleted" />}
        >
          {(run) => <LogView {...props} run={run()} />}
        </Show>
      )}
    </Loaded>
  );
}
