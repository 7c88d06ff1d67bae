import { createSignal, For, type JSX, Show } from 'solid-js';
import { NotFound } from '../shell/PageBoundary.tsx';
import { Loaded } from '../ui/States.tsx';
import { Status } from '../ui/Status.tsx';
import { Duration } from '../ui/Time.tsx';
import { RunActions } from './RunActions.tsx';
import styles from './RunView.module.css';
import { Outcome } from './view/Outcome.tsx';
import { Reruns } from './view/Reruns.tsx';
import { createRunFeed, type Run } from './view/run-feed.ts';
import { type RunViewPosition, RunTabs } from './view/RunTabs.tsx';
import { WaitCard } from './WaitCard.tsx';
import { hasEnded } from './words.ts';
import { AwaitedLocks } from './locks/AwaitedLocks.tsx';

const MOST_WAITS_SHOWN = 20;

interface RunViewProps {
  runId: string;
  /** Replaces the compact header that suits a panel. */
  header?: (run: Run) => JSX.Element;
  /** The tab and node on show. Without it the view keeps them itself. */
  place?: RunViewPosition;
  onMove?: (change: RunViewPosition) => void;
  /** By default a re-run opens its own page. */
  onRerun?: (runId: string) => void;
}

/** One run, live. It fills its parent and lays itself out by its own width, so it suits a page or a drawer. */
export function RunView(props: RunViewProps): JSX.Element {
  return (
    <Show when={props.runId} keyed>
      {(runId) => <OneRun {...props} runId={runId} />}
    </Show>
  );
}

function OneRun(props: RunViewProps): JSX.Element {
  const feed = createRunFeed(props.runId);
  const [ownPlace, setOwnPlace] = createSignal<RunViewPosition>({});
  const move = props.onMove ?? ((change: RunViewPosition) => setOwnPlace({ ...ownPlace(), ...change }));

  return (
    <div class={styles.view}>
      <Loaded query={feed.query}>
        {(data) => (
          <Show when={data().run} keyed fallback={<NotFound what="run" />}>
            {(run) => (
              <>
                {props.header ? props.header(run) : <CompactHeader run={run} onRerun={props.onRerun} />}
                <div class={styles.attention}>
                  <Outcome run={run} onShow={(node) => move({ tab: 'graph', node })} />
                  <Show when={hasEnded(run.status)}>
                    <Reruns runId={run.id} />
                  </Show>
                  <Show when={!hasEnded(run.status)}>
                    <AwaitedLocks runId={run.id} />
                  </Show>
                  <For each={run.waits.slice(0, MOST_WAITS_SHOWN)}>{(wait) => <WaitCard wait={wait} />}</For>
                  <Show when={run.waits.length > MOST_WAITS_SHOWN}>
                    <p class="muted small">
                      {run.waits.length - MOST_WAITS_SHOWN} more will show as these are answered.
                    </p>
                  </Show>
                </div>
                <RunTabs run={run} feed={feed} place={props.place ?? ownPlace()} onMove={move} />
              </>
            )}
          </Show>
        )}
      </Loaded>
    </div>
  );
}

function CompactHeader(props: { run: Run; onRerun?: (runId: string) => void }): JSX.Element {
  return (
    <div class="row wrap small">
      <Status status={props.run.status} detail={props.run} pill />
      <a href={`/runs/${props.run.id}`} class="truncate" title="Open the run's page">
        {props.run.name}
      </a>
      <span class={`muted ${styles.duration}`}>
        <Duration from={props.run.startedAt} to={props.run.finishedAt} />
      </span>
      <RunActions run={props.run} size="sm" onRerun={props.onRerun} />
    </div>
  );
}
