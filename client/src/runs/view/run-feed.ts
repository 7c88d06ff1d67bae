import { batch, createEffect, createMemo, on, onCleanup } from 'solid-js';
import { subscribe } from '../../graphql/client.ts';
import { graphql, type ResultOf } from '../../graphql/graphql.ts';
import { createLiveQuery, type LiveQuery, withRests } from '../../graphql/live-query.ts';
import { RunSummaryFields, WaitFields } from '../fragments.ts';
import { hasEnded } from '../words.ts';
import { oncePerFrame } from './once-per-frame.ts';

const RunQuery = graphql(
  `
    query Run($id: ID!) {
      run(id: $id) {
        ...RunSummaryFields
        rerunOf
        adHoc {
          run
          servers
        }
        cancelledAt
        cancelledBy {
          name
        }
        lastSeq
        waits {
          ...WaitFields
        }
      }
    }
  `,
  [RunSummaryFields, WaitFields],
);

const Progress = graphql(`
  subscription RunProgress($runId: ID!, $after: Int) {
    runEventBatches(runId: $runId, after: $after, logs: false) {
      __typename
      seq
      ... on NodeStatusChanged {
        at
        path
        nodeStatus
        attempt
        kept
        waitingFor
        toleratedFailures
        toleratedOutOf
      }
    }
  }
`);

export type Run = NonNullable<ResultOf<typeof RunQuery>['run']>;
type ProgressEvent = ResultOf<typeof Progress>['runEventBatches'][number];
export type NodeEvent = Extract<ProgressEvent, { __typename: 'NodeStatusChanged' }>;

export interface RunFeed {
  runId: string;
  query: LiveQuery<ResultOf<typeof RunQuery>>;
  /** Hands over each frame's node events, until the caller's owner is disposed. */
  onNodeEvents(listener: (events: NodeEvent[]) => void): void;
}

/**
 * Follows a run's ledger from the point where its page was read, so that opening a huge run replays nothing.
 * Whatever is read after the run has loaded is at least as new as that point, and so misses no event.
 */
export function createRunFeed(runId: string): RunFeed {
  const query = createLiveQuery(RunQuery, { variables: () => ({ id: runId }) });
  const refresh = withRests(() => query.refetch());
  const listeners = new Set<(events: NodeEvent[]) => void>();
  let arrived: ProgressEvent[] = [];

  const deliver = oncePerFrame(() => {
    const nodeEvents = arrived.filter((event) => event.__typename === 'NodeStatusChanged');
    if (nodeEvents.length < arrived.length) void refresh();
    arrived = [];
    batch(() => listeners.forEach((listener) => listener(nodeEvents)));
  });

  function follow(run: Run | null | undefined): void {
    if (!run || hasEnded(run.status)) return;
    let after = run.lastSeq;
    const stop = subscribe(Progress, () => ({ runId, after }), {
      onData({ runEventBatches: events }) {
        after = events.at(-1)?.seq ?? after;
        arrived.push(...events);
        deliver();
      },
    });
    onCleanup(stop);
    // The server reads `lastSeq` after the status, so the status may already be behind it.
    void refresh();
  }
  createEffect(
    on(
      createMemo(() => query.data?.run),
      follow,
    ),
  );

  return {
    runId,
    query,
    onNodeEvents(listener) {
      listeners.add(listener);
      onCleanup(() => listeners.delete(listener));
    },
  };
}
