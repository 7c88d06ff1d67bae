import { type Background, createLoop } from '../../platform/background.ts';
import { isDataError } from '../../platform/database.ts';
import { messageOf } from '../../platform/errors.ts';
import type { Job, Queue } from '../../platform/jobs.ts';
import type { Platform } from '../../platform/platform.ts';
import type { Execution } from '../interpreter/execution.ts';
import { interpret } from '../interpreter/interpret.ts';
import { RunLostError } from '../ledger/ledger.ts';
import { selectSignals } from '../signals.ts';
import { TOPICS } from '../topics.ts';
import { type ClaimedRun, claimRuns, holdOf } from './claim.ts';
import { giveUp } from './give-up.ts';
import { inProgressOf, type RunInProgress } from './in-progress.ts';
import { type RestoreDeps, restoreRun } from './restore.ts';
import { createSuspects, type Verdict, workerCrashed } from './suspects.ts';

type RunJob = Job<{ runId: string }>;

const POLLS_PER_TRIAL = 20;

/** Takes run jobs, and holds each run until it ends or can only wait. */
export function createWorker(
  deps: Platform & RestoreDeps & { queue: Queue<{ runId: string }> },
): Background & { inProgress(): RunInProgress[] } {
  const { config, db, feed, log, queue } = deps;
  const held = new Map<string, Execution>();
  const suspects = createSuspects(db, config.pollIntervalMs * POLLS_PER_TRIAL);
  let draining = false;

  async function readSignals(executions: Map<string, Execution>): Promise<void> {
    if (executions.size === 0) return;
    for (const signal of await selectSignals(db, [...executions.keys()]))
      executions.get(signal.runId)?.receive(signal);
  }

  let isMakingRoom = false;

  /** Runs that only queue for outside calls may hold no more slots than are free. The newest give way. */
  function makeRoom(): void {
    if (isMakingRoom || held.size <= config.workerSlots / 2) return;
    isMakingRoom = true;
    setImmediate(() => {
      isMakingRoom = false;
      const holding = [...held.values()].filter(({ isReleased }) => !isReleased);
      const stalled = holding.filter(({ activity }) => activity.isStalled);
      stalled.sort((a, b) => (a.run.id < b.run.id ? -1 : 1));
      for (let free = config.workerSlots - holding.length; stalled.length > free; free++)
        stalled.pop()?.giveWay();
    });
  }

  async function hold(run: ClaimedRun, job: RunJob, verdict: Verdict): Promise<void> {
    if (verdict !== 'run') log.error({ runId: run.id }, 'stopping a run that keeps killing its workers');
    if (verdict === 'abandon') return giveUp(deps, holdOf(run, job), workerCrashed([]));
    const { execution, given } = await restoreRun(deps, run, job);
    const { ledger } = execution;
    execution.released.catch(() => {});
    job.onLeaseLost(() => ledger.fail(new RunLostError()));
    held.set(run.id, execution);
    execution.onStalled = makeRoom;
    makeRoom();
    try {
      ledger.append('run', '', { status: 'RUNNING' });
      if (run.hasSignals) await readSignals(new Map([[run.id, execution]]));
      if (verdict === 'stop') execution.stop({ failure: workerCrashed(inProgressOf(execution).paths) });
      if (draining) execution.drain();
      void interpret(execution, given).then((release) => execution.release(release));
      await execution.released;
    } catch (error) {
      ledger.fail(new RunLostError());
      if (!isDataError(error)) throw error;
      // The next holder would write the same rows and fail the same way, so the run ends here.
      const message = `Its progress could not be stored: ${messageOf(error)}`;
      await giveUp(deps, ledger.hold, { code: 'internal_error', message });
    } finally {
      if (held.get(run.id) === execution) held.delete(run.id);
    }
  }

  async function claim(jobs: RunJob[]): Promise<Map<string, ClaimedRun>> {
    const claimed = new Map((await claimRuns(db, jobs)).map((run) => [run.jobId, run]));
    feed.publish(db, TOPICS.runs, ...claimed.values().map((run) => run.id));
    await queue.complete(
      db,
      jobs.filter((job) => !claimed.has(job.id)),
    );
    return claimed;
  }

  const consumer = queue.consumer({
    slots: config.workerSlots,
    handle(jobs) {
      const claiming = claim(jobs);
      const trials = claiming.then((claimed) => suspects.lineUp([...claimed.values()]));
      return jobs.map(async (job) => {
        try {
          const trial = (await trials).get(job.data.runId);
          const run = (await claiming).get(job.id);
          if (run) await (trial ? trial((verdict) => hold(run, job, verdict)) : hold(run, job, 'run'));
        } catch (error) {
          suspects.noteLost(job.data.runId);
          throw error;
        }
      });
    },
  });

  const watchingSignals = createLoop({
    name: 'reading signals',
    log,
    intervalMs: config.pollIntervalMs,
    wakeOn: (wake) => feed.subscribe(TOPICS.signals, null, (runId) => held.has(runId) && wake()),
    pass: () => readSignals(held),
  });

  return {
    inProgress: () => [...held.values()].map(inProgressOf),
    start() {
      consumer.start();
      watchingSignals.start();
    },
    async stop() {
      draining = true;
      held.forEach((execution) => execution.drain());
      await consumer.stop();
      await watchingSignals.stop();
    },
  };
}
