import { type Background, createLoop } from '../platform/background.ts';
import type { Sql } from '../platform/database.ts';
import { AppError, type Failure, failureOf } from '../platform/errors.ts';
import type { JsonObject } from '../platform/json.ts';
import type { PreparedRun } from '../runs/launch/launcher.ts';
import type { RunRequest } from '../runs/run-request.ts';
import { lockAutomations, readDue, readNextWake } from './automation-rows.ts';
import { Changes } from './changes.ts';
import { type Deps, timeNow, TOPICS } from './deps.ts';
import { type Attempt, type Firing, readAttempts, readQueueHeads } from './occurrence-rows.ts';
import { begin, end, enqueue, firingOfTicks, firstAttemptOf } from './occurrences.ts';
import { type Automation, nextStep } from './progress.ts';

type Start = { automation: Automation } & (
  | { kind: 'tick'; firing: Firing; next: Date | null }
  | { kind: 'queued'; firing: Firing }
  | { kind: 'retry'; attempt: Attempt }
);

const BATCH_SIZE = 500;
/** With many automations a tick is always near, and this pause lets them gather into batches. */
const MIN_PAUSE_MS = 25;

export function createAdmission(deps: Deps): Background {
  const { db, feed, clock, config, log } = deps;
  return createLoop({
    name: 'admitting automations',
    log,
    intervalMs: config.pollIntervalMs,
    wakeOn: (wake) => feed.subscribe(TOPICS.schedule, null, wake),
    async pass() {
      if ((await admitDue(deps)) === BATCH_SIZE) return 0;
      const wakeAt = await readNextWake(db);
      if (!wakeAt) return;
      const untilDue = +wakeAt - +(await timeNow(db, clock));
      return Math.min(Math.max(untilDue, MIN_PAUSE_MS), config.pollIntervalMs);
    },
  });
}

/**
 * Starts one batch of what is due, and says how many automations that was. Runs must be prepared outside a
 * transaction, so each start is decided twice, and goes ahead only if the decision under the lock is the same.
 */
export async function admitDue(deps: Deps): Promise<number> {
  const { db, clock } = deps;
  const now = await timeNow(db, clock);
  const due = await readDue(db, now, BATCH_SIZE);
  if (due.length === 0) return 0;
  const planned = await startsOf(db, due, now);
  const prepared = new Map(
    await Promise.all(
      planned.map(async (start) => [keyOf(start), { start, launch: await prepare(deps, start) }] as const),
    ),
  );

  await db.sqlTransaction(async (tx) => {
    const changes = new Changes(deps, tx, now);
    const ids = due.map(({ id }) => id);
    const locked: Automation[] = [];
    for (const automation of await lockAutomations(tx, ids))
      locked.push(changes.save(await changes.dropExpired(automation)));
    for (const { automation, ...decided } of await startsOf(tx, locked, now)) {
      const ready = prepared.get(keyOf({ automation, ...decided }));
      if (ready) changes.save(apply(changes, { ...ready.start, automation }, ready.launch));
    }
    await changes.write();
  });
  return due.length;
}

async function startsOf(sql: Sql, automations: Automation[], now: Date): Promise<Start[]> {
  const steps = automations.map((automation) => ({ automation, step: nextStep(automation, now) }));
  const taking = (kind: string) =>
    steps.flatMap(({ automation, step }) => (step?.kind === kind ? automation : []));
  const heads = await readQueueHeads(
    sql,
    taking('queued').map(({ id }) => id),
    now,
  );
  const attempts = await readAttempts(
    sql,
    taking('retry').flatMap(({ occurrenceId }) => occurrenceId ?? []),
  );
  return steps.flatMap(({ automation, step }): Start | [] => {
    if (step?.kind === 'tick')
      return { automation, kind: 'tick', firing: firingOfTicks(automation, step), next: step.next };
    const firing = heads.get(automation.id);
    if (firing) return { automation, kind: 'queued', firing };
    const attempt = attempts.get(automation.occurrenceId ?? '');
    return attempt ? { automation, kind: 'retry', attempt } : [];
  });
}

/** Equal for two starts when the run prepared for one will do for the other. */
function keyOf(start: Start): string {
  const { id, revision, runId, previousRunId, nextRunAt } = start.automation;
  const what = start.kind === 'tick' ? nextRunAt : start.kind === 'queued' ? start.firing.id : runId;
  return JSON.stringify([id, revision, previousRunId, what]);
}

/** A refusal becomes the occurrence's failure. Anything else, such as an outage, leaves the batch due. */
function prepare(deps: Deps, start: Start): Promise<PreparedRun | Failure> {
  return deps.runs.prepare(requestOf(deps, start)).catch((error: unknown) => {
    if (error instanceof AppError) return failureOf(error);
    throw error;
  });
}

function requestOf({ keyring }: Deps, start: Start): RunRequest {
  if (start.kind !== 'retry') return firstAttemptOf(start.automation, start.firing);
  const { automation, attempt } = start;
  return {
    ownerId: automation.ownerId,
    source: attempt.source,
    automationId: automation.id,
    occurrenceId: attempt.id,
    rerunOf: automation.runId ?? '',
    fromFailure: true,
    keepVersions: true,
    inputs: attempt.sealedInputs ? (JSON.parse(keyring.open(attempt.sealedInputs)) as JsonObject) : {},
  };
}

function apply(changes: Changes, start: Start, launch: PreparedRun | Failure): Automation {
  const { automation } = start;
  if (start.kind === 'retry') {
    if (!('draft' in launch)) return end(changes, automation, { status: 'FAILED', error: launch });
    const { id, attempts } = start.attempt;
    changes.update({ id, status: 'RUNNING', attempts: attempts + 1, runId: launch.id });
    changes.runs.push(launch);
    return { ...automation, runId: launch.id, retryAt: null };
  }
  const queued =
    start.kind === 'tick'
      ? enqueue(changes, { ...automation, nextRunAt: start.next }, start.firing)
      : automation;
  return begin(changes, { ...queued, runsSpent: automation.runsSpent + 1 }, start.firing.id, launch);
}
