// A stop waits for the nodes in progress: ending a script halfway can do more harm than a slow restart, and each node
// has a timeout of its own.
import { setTimeout as sleep } from 'node:timers/promises';
import type { App } from '../app.ts';

const STOP_SIGNALS = ['SIGTERM', 'SIGINT', 'SIGHUP'];
/** The terminal and each package manager pass on the same Ctrl-C, so signals this close together count as one. */
const SAME_SIGNAL_MS = 1000;
/** A stop that is over by then needs no explaining. */
const FIRST_REPORT_MS = 500;
const REPORT_INTERVAL_MS = 30_000;
const MAX_LISTED = 10;

export interface StopSignals {
  first: Promise<string>;
  second: Promise<string>;
}

export function listenForStop(): StopSignals {
  const [first, second] = [Promise.withResolvers<string>(), Promise.withResolvers<string>()];
  let firstAt: number | undefined;
  for (const signal of STOP_SIGNALS) {
    process.on(signal, () => {
      firstAt ??= performance.now();
      (performance.now() - firstAt < SAME_SIGNAL_MS ? first : second).resolve(signal);
    });
  }
  return { first: first.promise, second: second.promise };
}

/** Calls `close`, which ends the API, only after the drain. False when it was cut short. */
export async function drainOnSignal(
  app: App,
  signals: StopSignals,
  limitSeconds: number | undefined,
  close: () => Promise<void>,
): Promise<boolean> {
  app.log.info({ signal: await signals.first, limitSeconds }, 'draining');
  let reporting = setTimeout(function report() {
    tellWhatIsAwaited(app, limitSeconds);
    reporting = setTimeout(report, REPORT_INTERVAL_MS);
  }, FIRST_REPORT_MS);

  const cutShortBy = await Promise.race([
    app.drain().then(close),
    signals.second,
    ...(limitSeconds ? [sleep(limitSeconds * 1000, 'WATCHBILL_DRAIN_SECONDS')] : []),
  ]);
  clearTimeout(reporting);
  if (!cutShortBy) app.log.info('stopped');
  else
    app.log.warn(
      { cutShortBy, ...awaited(app) },
      'stopped with work in hand, which is recovered as after a crash',
    );
  return !cutShortBy;
}

function awaited({ runs }: App) {
  const held = runs.inProgress();
  return {
    runCount: held.length,
    runs: held
      .slice(0, MAX_LISTED)
      .map(({ paths, ...run }) => ({ ...run, nodeCount: paths.length, paths: paths.slice(0, MAX_LISTED) })),
  };
}

function tellWhatIsAwaited(app: App, limitSeconds: number | undefined): void {
  const { runCount, runs } = awaited(app);
  if (runCount === 0) return;
  app.log.info({ runCount, runs }, 'waiting for nodes in progress');
  const andMore = (count: number) => (count > MAX_LISTED ? ` and ${count - MAX_LISTED} more` : '');
  const lines = runs.map(
    ({ runId, name, paths, nodeCount }) =>
      `\n  ${JSON.stringify(name)} (run ${runId}): ${paths.join(', ')}${andMore(nodeCount)}`,
  );
  const limit = limitSeconds ? `, or ${limitSeconds} s after the signal` : '';
  console.error(
    `Watchbill stops when these nodes have ended${limit}:${lines.join('')}${andMore(runCount).replace(' ', '\n  ')}\n` +
      'A second signal stops it at once, and ends their scripts halfway.',
  );
}
