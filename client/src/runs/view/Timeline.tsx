import { createMemo, Index, type JSX, Show } from 'solid-js';
import { formatDuration } from '../../ui/format.ts';
import { STATUSES } from '../../ui/Status.tsx';
import { now } from '../../ui/Time.tsx';
import type { NodeProgress } from './node-level.ts';
import { NodeTree } from './NodeTree.tsx';
import type { PanelProps } from './RunTabs.tsx';
import styles from './Timeline.module.css';

const TICKS = [0, 0.5, 1];

/** When each node ran, as a bar on the run's own span of time. */
export function Timeline(props: PanelProps): JSX.Element {
  const timeOf = (at: string | null): number => (at ? Date.parse(at) : now());
  const start = createMemo(() => timeOf(props.run.startedAt ?? props.run.createdAt));
  const span = createMemo(() => Math.max(1, timeOf(props.run.finishedAt) - start()));
  const percentAt = (at: string | null): number =>
    Math.min(100, Math.max(0, ((timeOf(at) - start()) / span()) * 100));

  const bar = (progress: () => NodeProgress): JSX.Element => (
    <span class={styles.track}>
      <Show when={progress().startedAt && !progress().kept}>
        <span
          data-tone={STATUSES[progress().status].tone}
          style={{
            left: `${percentAt(progress().startedAt)}%`,
            width: `${percentAt(progress().finishedAt) - percentAt(progress().startedAt)}%`,
          }}
        />
      </Show>
    </span>
  );

  return (
    <div class={styles.timeline}>
      <div class={styles.axis} aria-hidden="true">
        <span />
        <div>
          <Index each={TICKS}>
            {(share) => <span>{share() === 0 ? '0' : formatDuration(span() * share())}</span>}
          </Index>
        </div>
      </div>
      <NodeTree feed={props.feed} path="" selected={props.selected} onSelect={props.onSelect} bar={bar} />
    </div>
  );
}
