// Starts what is due, in batches, and keeps each automation's trouble to itself.
//
// A run must be prepared outside a transaction, so each start is decided twice, and goes ahead only if the decision
// under the lock is the same. A start that is slow to prepare is left out of its batch and joins a later one. One that
// cannot be prepared or stored becomes a failed occurrence. An automation that cannot even have that is set aside.
// Finding that out takes several transactions, so an automation that has spoilt a batch is admitted apart from then on.
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { type Background, createLoop } from '../platform/background.ts';
import type { Sql } from '../platform/database.ts';
import { AppError, type Failure, failureOf } from '../platform/errors.ts';
import { holdSetting } from '../platform/hold.ts';
import { type JsonObject, parseJson } from '../platform/json.ts';
import { isOutage, throughOutages } from '../platform/outage.ts';
import type { RunRequest } from '../runs/run-request.ts';
import { lockAutomations, readDue, readNextWake } from './automation-rows.ts';
import { Changes } from './changes.ts';
import { type Deps, timeNow, TOPICS } from './deps.ts';
import { postNotices } from './notices/post.ts';
import { type OccurrenceTry, type Firing, readAttempts } from './occurrence-rows.ts';
import { begin, end, enqueue, firingOfTicks, firstAttemptOf, type RunOrFailure } from './occurrences.ts';
import { type Automation, nextSteps } from './progress.ts';
import { readFirings, readQueues } from './queue-rows.ts';
import { type Slot, withSlot } from './slots.ts';
import { keepsKeysApart } from './trigger.ts';

type Start = { automation: Automation } & (
  | { kind: 'tick'; firing: Firing; previousRunId: string | null; next: Date | null }
  | { kind: 'queued'; firing: Firing; previousRunId: string | null }
  | { kind: 'retry'; slot: Slot; attempt: OccurrenceTry }
);

/** One start of an automation that is due. There is nothing to start when only its stop time has come. */
interface Due {
  automation: Automation;
  ready?: { start: Start; launch: RunOrFailure };
}

const BATCH_SIZE = 500;
/** With many automations a tick is always near, and this pause lets them gather into batches. */
const MIN_PAUSE_MS = 25;
const BATCH_PATIENCE_MS = 250;
const PREPARE_TIMEOUT_MS = 120_000;
const SET_ASIDE_MS = 60_000;

export function createAdmission(deps: Deps): Background {
  const { db, disk, feed, clock, config, log } = deps;
  /** Those that are being prepared, or admitted apart. */
  const inHand = new Set<string>();
  /** Those that spoilt a batch, and have not been admitted without trouble since. */
  const troubled = new Set<string>();
  const oneAtATime = pLimit(1);
  const late: Due[] = [];

  const loop = createLoop({
    name: 'admitting automations',
    log,
    intervalMs: config.pollIntervalMs,
    wakeOn: (wake) => feed.subscribe(TOPICS.schedule, null, wake),
    async pass(stopping) {
      if (disk.isFull()) return;
      await admit(late.splice(0), stopping);
      const work = await prepareDue(deps, [...inHand], () => !stopping.aborted);
      await admit(await thoseInTime(work), stopping);
      if (work.size === BATCH_SIZE) return 0;
      const wakeAt = await readNextWake(db, [...inHand]);
      if (!wakeAt) return;
      const untilDue = +wakeAt - +(await timeNow(db, clock));
      return Math.min(Math.max(untilDue, MIN_PAUSE_MS), config.pollIntervalMs);
    },
  });

  async function admit(batch: Due[], stopping: AbortSignal): Promise<void> {
    const isTroubled = ({ automation }: Due) => troubled.has(automation.id);
    const known = batch.filter(isTroubled);
    const found = await admitTogether(
      deps,
      batch.filter((due) => !isTroubled(due)),
    );
    for (const due of [...known, ...found]) {
      const { id } = due.automation;
      troubled.add(id);
      inHand.add(id);
      void oneAtATime(async () => !stopping.aborted && (await admitAlone(deps, due)) && troubled.delete(id))
        .catch((err: unknown) => log.error({ err, automation: id }, 'admitting an automation failed'))
        .finally(() => inHand.delete(id));
    }
  }

  async function thoseInTime(work: Map<string, Promise<Due[]>>): Promise<Due[]> {
    if (work.size === 0) return [];
    let batch: Due[] = [];
    const all = work.entries().map(async ([id, prepared]) => {
      inHand.add(id);
      const due = await prepared;
      batch.push(...due);
      inHand.delete(id);
      if (batch === late) loop.wake();
    });
    await Promise.race([Promise.all(all), sleep(BATCH_PATIENCE_MS, undefined, { ref: false })]);
    const inTime = batch;
    batch = late;
    return inTime;
  }

  return loop;
}

/** For how many seconds the automation that has waited longest for a worker has been due. A hold is no lag. */
export async function scheduleLag({ db, clock }: Deps): Promise<number> {
  const wakeAt = await readNextWake(db);
  const lagMs = wakeAt ? +(await timeNow(db, clock)) - +wakeAt : 0;
  return lagMs <= 0 || (await holdSetting.read(db)) ? 0 : lagMs / 1000;
}

/** Starts one batch of what is due, however long that takes. */
export async function admitDue(deps: Deps): Promise<void> {
  const batch = await Promise.all((await prepareDue(deps, [], () => true)).values());
  for (const due of await admitTogether(deps, batch.flat())) await admitAlone(deps, due);
}

/** Gives a promise of its starts, which never rejects, for each automation that is due. */
async function prepareDue(
  deps: Deps,
  except: string[],
  isWanted: () => boolean,
): Promise<Map<string, Promise<Due[]>>> {
  const now = await timeNow(deps.db, deps.clock);
  const due = await readDue(deps.db, now, BATCH_SIZE, except);
  const decidable = due.filter((automation) => canDecide(automation, now));
  const starts = Map.groupBy(await startsOf(deps.db, decidable, now), ({ automation }) => automation);
  const prepared = async (start: Start): Promise<Due> => {
    const launch = await throughOutages(deps.db, isWanted, () => prepare(deps, start)).catch(failureOf);
    return { automation: start.automation, ready: { start, launch } };
  };
  return new Map(
    due.map((automation) => {
      const own = starts.get(automation);
      return [automation.id, own ? Promise.all(own.map(prepared)) : Promise.resolve([{ automation }])];
    }),
  );
}

/** One that cannot, say for a time zone that no longer exists, throws again under its lock and is set aside there. */
function canDecide(automation: Automation, now: Date): boolean {
  try {
    nextSteps(automation, [], now);
    return true;
  } catch {
    return false;
  }
}

/** An outage is nobody's fault, so it is thrown, and leaves the batch due. */
function failureToCommit(deps: Deps, batch: Due[]): Promise<Failure | void> {
  return commit(deps, batch).catch(async (error: unknown) => {
    if (await isOutage(deps.db, error)) throw error;
    return failureOf(error);
  });
}

/** Halves a batch that fails, and gives the starts that failed even alone. */
async function admitTogether(deps: Deps, batch: Due[]): Promise<Due[]> {
  if (batch.length === 0 || !(await failureToCommit(deps, batch))) return [];
  if (batch.length === 1) return batch;
  const half = batch.length >> 1;
  return [
    ...(await admitTogether(deps, batch.slice(0, half))),
    ...(await admitTogether(deps, batch.slice(half))),
  ];
}

/** Says whether it went well. The second try rules out a deadlock or a dropped connection. */
async function admitAlone(deps: Deps, due: Due): Promise<boolean> {
  const failure = (await failureToCommit(deps, [due])) && (await failureToCommit(deps, [due]));
  if (!failure) return true;
  const failed = { ...due, ready: due.ready && { ...due.ready, launch: failure } };
  if (await failureToCommit(deps, [failed])) await setAside(deps, due.automation, failure.message);
  return false;
}

function commit(deps: Deps, batch: Due[]): Promise<void> {
  const prepared = new Map(
    batch.flatMap(({ ready }) => (ready ? [[keyOf(ready.start), ready] as const] : [])),
  );
  const ids = batch.map(({ automation }) => automation.id);
  return deps.db.sqlTransaction(async (tx) => {
    const changes = new Changes(deps, tx, await timeNow(tx, deps.clock));
    const locked = new Map<string, Automation>();
    for (const automation of await lockAutomations(tx, ids))
      locked.set(automation.id, changes.save(await changes.dropExpired(automation)));
    for (const decided of await startsOf(tx, [...locked.values()], changes.now)) {
      const ready = prepared.get(keyOf(decided));
      const automation = locked.get(decided.automation.id) ?? decided.automation;
      // A tick keeps the id that its run was prepared with.
      const start = ready && { ...(decided.kind === 'tick' ? ready.start : decided), automation };
      if (start) locked.set(automation.id, changes.save(apply(changes, start, ready.launch)));
    }
    await changes.write();
  });
}

/** It is tried again every minute, and people are told once a day. */
function setAside(deps: Deps, { id, definition }: Automation, reason: string): Promise<void> {
  deps.log.error({ automation: id, reason }, 'automation set aside');
  return deps.db.sqlTransaction(async (tx) => {
    const now = await timeNow(tx, deps.clock);
    await tx.query('UPDATE automation SET wake_at = $2 WHERE id = $1', [id, new Date(+now + SET_ASIDE_MS)]);
    const notice = {
      key: `set aside ${id} ${now.toISOString().slice(0, 10)}`,
      kind: 'FAILURE',
      title: `${definition.title} cannot start`,
      body: reason,
      automationId: id,
      occurrenceId: null,
      runId: null,
    } as const;
    await postNotices(deps, tx, [notice], now);
  });
}

async function startsOf(sql: Sql, automations: Automation[], now: Date): Promise<Start[]> {
  const queues = await readQueues(sql, automations);
  const steps = automations.flatMap((automation) =>
    nextSteps(automation, queues.get(automation.id) ?? [], now).map((step) => ({ automation, step })),
  );
  const firings = await readFirings(
    sql,
    steps.flatMap(({ step }) => (step.kind === 'queued' ? step.id : [])),
  );
  const attempts = await readAttempts(
    sql,
    steps.flatMap(({ step }) => (step.kind === 'retry' && step.slot.occurrenceId) || []),
  );
  return steps.flatMap(({ automation, step }): Start | [] => {
    const { previousRunId, definition } = automation;
    if (step.kind === 'tick') {
      const firing = firingOfTicks(automation, step);
      return { automation, kind: 'tick', firing, previousRunId, next: step.next };
    }
    if (step.kind === 'retry') {
      const attempt = attempts.get(step.slot.occurrenceId ?? '');
      return attempt ? { automation, ...step, attempt } : [];
    }
    const firing = firings.get(step.id);
    if (!firing) return [];
    const hasOwnPast = firing.key !== null && keepsKeysApart(definition.trigger);
    return {
      automation,
      kind: 'queued',
      firing,
      previousRunId: hasOwnPast ? firing.keyRunId : previousRunId,
    };
  });
}

/** Equal for two starts when the run prepared for one will do for the other. */
function keyOf(start: Start): string {
  const { id, revision, nextRunAt } = start.automation;
  if (start.kind === 'retry') return JSON.stringify([id, revision, start.slot.runId]);
  const what = start.kind === 'tick' ? nextRunAt : start.firing.id;
  return JSON.stringify([id, revision, start.previousRunId, what]);
}

function prepare(deps: Deps, start: Start): Promise<RunOrFailure> {
  const request = requestOf(deps, start);
  const { promise, resolve, reject } = Promise.withResolvers<RunOrFailure>();
  const timer = setTimeout(
    () => reject(new AppError('start_timeout', 'Its run could not be prepared within 2 minutes.')),
    PREPARE_TIMEOUT_MS,
  ).unref();
  deps.runs.prepare('trigger', request).then(resolve, reject);
  return promise.finally(() => clearTimeout(timer));
}

function requestOf({ keyring }: Deps, start: Start): RunRequest {
  if (start.kind !== 'retry')
    return firstAttemptOf({ ...start.automation, previousRunId: start.previousRunId }, start.firing);
  const { automation, slot, attempt } = start;
  return {
    ownerId: automation.ownerId,
    source: attempt.source,
    automationId: automation.id,
    occurrenceId: attempt.id,
    rerunOf: slot.runId ?? '',
    fromFailure: true,
    keepVersions: true,
    inputs: attempt.sealedInputs ? parseJson<JsonObject>(keyring.open(attempt.sealedInputs)) : {},
  };
}

function apply(changes: Changes, start: Start, launch: RunOrFailure): Automation {
  const { automation } = start;
  if (start.kind === 'retry') {
    if (!('draft' in launch))
      return end(changes, automation, start.slot, { status: 'FAILED', error: launch });
    const { id, attempts } = start.attempt;
    changes.update({ id, status: 'RUNNING', attempts: attempts + 1, runId: launch.id });
    changes.runs.push(launch);
    return withSlot(automation, start.slot.runId, { runId: launch.id, retryAt: null });
  }
  const queued =
    start.kind === 'tick'
      ? enqueue(changes, { ...automation, nextRunAt: start.next }, start.firing)
      : automation;
  return begin(changes, { ...queued, runsSpent: automation.runsSpent + 1 }, start.firing, launch);
}
