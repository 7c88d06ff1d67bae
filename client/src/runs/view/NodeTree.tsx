import ChevronRight from 'lucide-solid/icons/chevron-right';
import { createMemo, createSignal, For, type JSX, Show } from 'solid-js';
import { Loaded } from '../../ui/States.tsx';
import { Status } from '../../ui/Status.tsx';
import { LoadMore } from '../../ui/Table.tsx';
import { Duration } from '../../ui/Time.tsx';
import { isWithin } from '../paths.ts';
import { createNodeLevel, labelOf, type NodeLevel, type NodeProgress, type NodeRow } from './node-level.ts';
import styles from './NodeTree.module.css';
import type { RunFeed } from './run-feed.ts';

interface NodeTreeProps {
  feed: RunFeed;
  /** The node whose children are listed; empty for the whole run. It is read once. */
  path: string;
  selected?: string;
  onSelect: (path: string) => void;
  /** Drawn between a node's name and its duration. */
  bar?: (progress: () => NodeProgress) => JSX.Element;
  depth?: number;
}

/** A run's nodes with their live status. Maps, subgraphs and tagged scripts open in place. */
export function NodeTree(props: NodeTreeProps): JSX.Element {
  const level = createNodeLevel(props.feed, props.path);
  return (
    <div class={styles.level} style={{ '--depth': props.depth ?? 0 }}>
      <Loaded query={level.list} empty={<p class={styles.nothing}>Nothing has started.</p>}>
        {(rows) => (
          <ul>
            <For each={rows()}>
              {(row) => (
                <Show when={row.kind !== 'input'}>
                  <Branch {...props} level={level} row={row} />
                </Show>
              )}
            </For>
          </ul>
        )}
      </Loaded>
      <LoadMore list={level.list} />
    </div>
  );
}

function Branch(props: NodeTreeProps & { level: NodeLevel; row: NodeRow }): JSX.Element {
  const progress = createMemo(() => props.level.progressOf(props.row));
  const [toggled, setToggled] = createSignal<boolean>();
  const isOpen = (): boolean =>
    props.row.hasChildren && (toggled() ?? isWithin(props.selected ?? '', props.row.id));
  return (
    <li>
      <div class={styles.row} data-path={props.row.id} data-status={progress().status}>
        <Show when={props.row.hasChildren}>
          <button
            class={styles.toggle}
            aria-label={`Inside ${labelOf(props.row)}`}
            aria-expanded={isOpen()}
            onClick={() => setToggled(!isOpen())}
          >
            <ChevronRight size={14} />
          </button>
        </Show>
        <button
          class={styles.node}
          aria-current={props.selected === props.row.id}
          onClick={() => props.onSelect(props.row.id)}
        >
          <span class={styles.name}>
            <Status status={progress().status} detail={progress()} iconOnly />
            <span class="truncate">{labelOf(props.row)}</span>
          </span>
          {props.bar?.(progress)}
          <span class={styles.duration}>
            <Show when={!progress().kept} fallback="Kept">
              <Duration from={progress().startedAt} to={progress().finishedAt} />
            </Show>
          </span>
        </button>
      </div>
      <Show when={isOpen()}>
        <NodeTree {...props} path={props.row.id} depth={(props.depth ?? 0) + 1} />
      </Show>
    </li>
  );
}
