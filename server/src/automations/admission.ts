import { type Background, createLoop } from '../platform/background.ts';
import { isDataError, type Sql } from '../platform/database.ts';
import { AppError, failureOf } from '../platform/errors.ts';
import { type JsonObject, parseJson } from '../platform/json.ts';
import type { RunRequest } from '../runs/run-request.ts';
import { lockAutomations, readDue, readNextWake } from './automation-rows.ts';
import { Changes } from './changes.ts';
import { type Deps, timeNow, TOPICS } from './deps.ts';
import { type Attempt, type Firing, readAttempts, readQueueHeads } from './occurrence-rows.ts';
import { begin, end, enqueue, firingOfTicks, firstAttemptOf, type Launch } from './occurrences.ts';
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

/** Starts one batch of what is due, and says how many automations that was. */
export async function admitDue(deps: Deps): Promise<number> {
  const now = await timeNow(deps.db, deps.clock);
  const due = await readDue(deps.db, now, BATCH_SIZE);
  if (due.length > 0) await admitOrIsolate(deps, due, now);
  return due.length;
}

/** Data that cannot be stored would otherwise hold up its whole batch for good. Its own occurrence fails instead. */
async function admitOrIsolate(deps: Deps, due: Automation[], now: Date): Promise<void> {
  try {
    await admit(deps, due, now, (start) => prepare(deps, start));
  } catch (error) {
    if (!(error instanceof RangeError || isDataError(error))) throw error;
    if (due.length === 1) await admit(deps, due, now, async () => failureOf(error));
    else for (const automation of due) await admitOrIsolate(deps, [automation], now);
  }
}

/**
 * Runs must be prepared outside a transaction, so each start is decided twice, and goes ahead only if the decision
 * under the lock is the same.
 */
async function admit(
  deps: Deps,
  due: Automation[],
  now: Date,
  launchOf: (start: Start) => Promise<Launch>,
): Promise<void> {
  const planned = await startsOf(deps.db, due, now);
  const prepared = new Map(
    await Promise.all(
      planned.map(async (start) => [keyOf(start), { start, launch: await launchOf(start) }] as const),
    ),
  );

  await deps.db.sqlTransaction(async (tx) => {
    const changes = new Changes(deps, tx, now);
    const ids = due.map(({ id }) => id);
    const locked: Automation[] = [];
    for (const automation of await lockAutomations(tx, ids))
      locked.push(changes.save(await changes.dropExpired(automation)));
    for (const decided of await startsOf(tx, locked, now)) {
      const ready = prepared.get(keyOf(decided));
      if (ready)
        changes.save(apply(changes, { ...ready.start, automation: decided.automation }, ready.launch));
    }
    await changes.write();
  });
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
function prepare(deps: Deps, start: Start): Promise<Launch> {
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
    inputs: attempt.sealedInputs ? parseJson<JsonObject>(keyring.open(attempt.sealedInputs)) : {},
  };
}

function apply(changes: Changes, start: Start, launch: Launch): Automation {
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
