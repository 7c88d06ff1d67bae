import ArrowLeft from 'lucide-solid/icons/arrow-left';
import X from 'lucide-solid/icons/x';
import { type JSX, Show } from 'solid-js';
import { KindIcon, lookOf } from '../../graph/kinds.tsx';
import { Button, IconButton } from '../../ui/Button.tsx';
import { EmptyState, Loaded } from '../../ui/States.tsx';
import { parentOf, placeInGraph } from '../paths.ts';
import { labelOf } from './node-level.ts';
import { createNodeQuery, type NodeDetail, NodeFacts, NodeValues } from './NodeDetails.tsx';
import styles from './NodeInspector.module.css';
import { NodeLog } from './NodeLog.tsx';
import { NodeTree } from './NodeTree.tsx';
import { OutputGroups } from './OutputGroups.tsx';
import { Part } from './Part.tsx';
import type { PanelProps } from './RunTabs.tsx';

type NodeInspectorProps = PanelProps & { path: string; onOpenTab: (tab: string, node: string) => void };

/** These write no log. Any other kind may. */
const SILENT_KINDS = ['input', 'conditional', 'interrupt', 'tool'];

/** The side panel about one node. `path` is read once. */
export function NodeInspector(props: NodeInspectorProps): JSX.Element {
  const query = createNodeQuery(props.feed, props.path);
  const node = () => query.data?.run?.node;

  function close(): void {
    const { graph } = placeInGraph(props.path);
    props.onSelect(graph && `${graph}/`);
  }

  return (
    <aside class={styles.inspector} aria-label="Node">
      <div class={styles.header}>
        <Show when={parentOf(props.path)}>
          {(parent) => (
            <IconButton
              size="sm"
              icon={ArrowLeft}
              label={`Back to ${parent()}`}
              onClick={() => props.onSelect(parent())}
            />
          )}
        </Show>
        <Show when={node()} fallback={<span class="grow" />}>
          {(shown) => (
            <>
              <KindIcon kind={shown().kind} />
              <div class="grow">
                <h2 class="truncate">{labelOf(shown())}</h2>
                <div class="muted truncate">
                  {lookOf(shown().kind).label} · <span class="mono">{props.path}</span>
                </div>
              </div>
            </>
          )}
        </Show>
        <IconButton size="sm" icon={X} label="Close" onClick={close} />
      </div>
      <div class={styles.body} tabIndex={0} role="group" aria-label="Node details">
        <Loaded query={query}>
          {() => (
            <Show when={node()} fallback={<EmptyState compact title="This run has no such node" />}>
              {(shown) => <Sections {...props} node={shown()} />}
            </Show>
          )}
        </Loaded>
      </div>
    </aside>
  );
}

function Sections(props: NodeInspectorProps & { node: NodeDetail }): JSX.Element {
  const hasOwnLog = (): boolean =>
    !SILENT_KINDS.includes(props.node.kind) &&
    !props.node.hasChildren &&
    (props.node.keptFrom !== null || props.node.attempts > 0);
  const link = (label: string, tab: string, node: string): JSX.Element => (
    <Button size="sm" variant="ghost" onClick={() => props.onOpenTab(tab, node)}>
      {label}
    </Button>
  );
  return (
    <>
      <NodeFacts node={props.node} />
      <Show when={props.node.hasServers}>
        <Part title="Results" action={link('Open them in full', 'results', props.path)}>
          <OutputGroups feed={props.feed} path={props.path} onSelect={props.onSelect} />
        </Part>
      </Show>
      <Show when={props.node.hasChildren}>
        <Part
          title={childrenWord(props.node)}
          action={
            props.node.kind === 'subgraph'
              ? link('Open its graph', 'graph', `${props.path}/`)
              : link('Open their logs', 'logs', props.path)
          }
        >
          <div class={styles.children}>
            <NodeTree feed={props.feed} path={props.path} onSelect={props.onSelect} />
          </div>
        </Part>
      </Show>
      <Show when={hasOwnLog()}>
        <Part title="Log" action={link('Open the full log', 'logs', props.path)}>
          <div class={styles.log}>
            <NodeLog run={props.run} path={props.path} bare />
          </div>
        </Part>
      </Show>
      <NodeValues node={props.node} />
    </>
  );
}

function childrenWord({ kind, hasServers }: NodeDetail): string {
  return hasServers ? 'Servers' : kind === 'subgraph' ? 'Nodes' : 'Items';
}
