import CornerLeftUp from 'lucide-solid/icons/corner-left-up';
import { createMemo, type JSX, Show } from 'solid-js';
import type { NodeState } from '../../graph/NodeCard.tsx';
import { RunGraph } from '../../graph/RunGraph.tsx';
import { graphql } from '../../graphql/graphql.ts';
import { createLiveQuery } from '../../graphql/live-query.ts';
import { Button } from '../../ui/Button.tsx';
import { formatDuration } from '../../ui/format.ts';
import { Loaded } from '../../ui/States.tsx';
import { now } from '../../ui/Time.tsx';
import { placeInGraph } from '../paths.ts';
import { createBranches } from './branches.ts';
import { createNodeLevel, type NodeProgress } from './node-level.ts';
import type { PanelProps } from './RunTabs.tsx';
import styles from './RunTabs.module.css';

const GraphAt = graphql(`
  query RunGraph($runId: ID!, $path: String) {
    run(id: $runId) {
      graph(path: $path) {
        workflowId
        version
        document
      }
    }
  }
`);

/** The workflow that holds the selected node: the run's own, or a subgraph's. */
export function GraphPanel(props: PanelProps): JSX.Element {
  const path = createMemo(() => placeInGraph(props.selected).graph);
  const scope = createMemo(() => ({ path: path() }));
  return (
    <Show when={scope()} keyed>
      {({ path }) => <Graph {...props} path={path} />}
    </Show>
  );
}

function Graph(props: PanelProps & { path: string }): JSX.Element {
  const graph = createLiveQuery(GraphAt, { variables: () => ({ runId: props.run.id, path: props.path }) });
  const level = createNodeLevel(props.feed, props.path, { whole: true });
  const pathOf = (nodeId = ''): string => (props.path ? `${props.path}/${nodeId}` : nodeId);

  const branchAt = createBranches(props.run.id, () =>
    (level.list.data ?? [])
      .filter((row) => row.kind === 'conditional' && level.progressOf(row).status === 'SUCCEEDED')
      .map((row) => row.id),
  );

  function stateOf(nodeId: string): NodeState | undefined {
    const row = level.rowAt(pathOf(nodeId));
    if (!row) return undefined;
    const progress = level.progressOf(row);
    return {
      status: progress.status,
      detail: progress,
      note: row.kind === 'input' ? undefined : noteOn(progress),
      branch: branchAt(row.id),
    };
  }

  function open(nodeId: string): void {
    if (level.rowAt(pathOf(nodeId))?.kind === 'subgraph') props.onSelect(`${pathOf(nodeId)}/`);
  }

  return (
    <div class={styles.graph}>
      <Loaded query={graph}>
        {(data) => (
          <RunGraph
            document={data().run?.graph?.document}
            stateOf={stateOf}
            selected={placeInGraph(props.selected).nodeId}
            onSelect={(nodeId) => props.onSelect(pathOf(nodeId))}
            onOpen={open}
          />
        )}
      </Loaded>
      <Show when={props.path}>
        <Button class={styles.leave} size="sm" icon={CornerLeftUp} onClick={() => props.onSelect(props.path)}>
          Leave {props.path}
        </Button>
      </Show>
    </div>
  );
}

function noteOn({ kept, startedAt, finishedAt }: NodeProgress): string | undefined {
  if (kept) return 'Kept';
  if (!startedAt) return undefined;
  return formatDuration((finishedAt ? Date.parse(finishedAt) : now()) - Date.parse(startedAt));
}
