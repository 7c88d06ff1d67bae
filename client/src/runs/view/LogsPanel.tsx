import { type JSX, Show } from 'solid-js';
import { NodeLog } from './NodeLog.tsx';
import { NodeTree } from './NodeTree.tsx';
import type { PanelProps } from './RunTabs.tsx';
import styles from './RunTabs.module.css';

/** The log, beside a tree of nodes that narrows it. */
export function LogsPanel(props: PanelProps): JSX.Element {
  const path = (): string => props.selected.replace(/\/$/, '');
  return (
    <>
      <Show when={!props.run.scriptId}>
        <nav class={styles.tree} aria-label="Nodes">
          <button class={styles.wholeRun} aria-current={path() === ''} onClick={() => props.onSelect('')}>
            All nodes
          </button>
          <NodeTree feed={props.feed} path="" selected={path()} onSelect={props.onSelect} />
        </nav>
      </Show>
      <NodeLog run={props.run} path={path()} onPathChange={props.run.scriptId ? undefined : props.onSelect} />
    </>
  );
}
