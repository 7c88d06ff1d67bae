import CornerLeftUp from 'lucide-solid/icons/corner-left-up';
import { createMemo, type JSX, Show } from 'solid-js';
import { RunGraph } from '../../graph/RunGraph.tsx';
import { graphql } from '../../graphql/graphql.ts';
import { createLiveQuery } from '../../graphql/live-query.ts';
import { Button } from '../../ui/Button.tsx';
import { formatDuration } from '../../ui/format.ts';
import { Loaded } from '../../ui/States.tsx';
import { now } from '../../ui/Time.tsx';
import { placeInGraph } from '../paths.ts';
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
  const level = createNodeLevel(props.feed, props.path, { loadAll: true });
  const pathOf = (nodeId = ''): string => (props.path ? `${props.path}/${nodeId}` : nodeId);

  function stateOf(nodeId: string) {
    const row = level.rowAt(pathOf(nodeId));
    const progress = row && level.progressOf(row);
    return progress && { status: progress.status, note: row.kind === 'input' ? undefined : noteOn(progress) };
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
