import { createBatcher } from '../../platform/batcher.ts';
import type { Sql } from '../../platform/database.ts';
import type { Queue } from '../../platform/jobs.ts';
import { throughOutages } from '../../platform/outage.ts';
import type { Platform } from '../../platform/platform.ts';
import type { RunChange, RunListener } from '../run-request.ts';
import { TOPICS } from '../topics.ts';
import { writeResults } from '../visits/visits.ts';
import { hasEnded } from './events.ts';
import type { Followers } from './follow.ts';
import { type Batch, type Hold, RunLostError } from './ledger.ts';
import { appendFenced, endRuns, insertSealedOutputs, parkRuns, updateWaitsAndSignals } from './write-sql.ts';
import { writeLockChanges } from '../locks/granting.ts';

interface FlushDeps extends Platform {
  queue: Queue<{ runId: string }>;
  listeners: RunListener[];
  followers: Followers;
}

/** Many runs with long outputs would otherwise make one statement of gigabytes. */
const MAX_FLUSH_LENGTH = 16 * 1024 * 1024;

const touchesWaits = (batch: Batch) =>
  [batch.openedWaits, batch.withdrawnWaitIds, batch.comments, batch.readSignalIds].some(
    ({ length }) => length > 0,
  );
const touchesLocks = (batch: Batch) => batch.askedLocks.length + batch.releasedLocks.length > 0;
const hasSealedOutputs = (batch: Batch) => batch.sealedOutputs.length > 0;
const runIdOf = (batch: Batch) => batch.ledger.hold.runId;

function changeOf(
  { runId, automationId, occurrenceId, threadId }: Hold,
  status: RunChange['status'],
): RunChange {
  return { runId, status, automationId, occurrenceId, threadId };
}

/** Group-commits the batches of every run that this worker holds. Most flushes are a single statement. */
export function createFlush({
  db,
  disk,
  feed,
  queue,
  listeners,
  followers,
}: FlushDeps): (batch: Batch) => Promise<void> {
  async function writeBesideEvents(tx: Sql, held: Batch[]): Promise<void> {
    const withSecrets = held.filter(hasSealedOutputs);
    if (withSecrets.length > 0) await insertSealedOutputs(tx, withSecrets);
    const withWaits = held.filter(touchesWaits);
    if (withWaits.length > 0) await updateWaitsAndSignals(tx, withWaits);

    const withLocks = held.filter(touchesLocks);
    await writeLockChanges(
      tx,
      withLocks.map((batch) => ({
        runId: runIdOf(batch),
        asked: batch.askedLocks,
        released: batch.releasedLocks,
      })),
    );
    const released = held.flatMap(({ ledger, release }) =>
      release ? [{ hold: ledger.hold, release, lastSeq: ledger.lastSeq }] : [],
    );
    const ended = released.filter(({ release }) => hasEnded(release.status));
    const parked = released.filter(({ release }) => !hasEnded(release.status));
    if (ended.length > 0) await endRuns(tx, ended);
    await writeResults(
      tx,
      ended.map(({ hold, release }) => ({ runId: hold.runId, results: release.visits ?? [] })),
    );
    if (parked.length > 0) await queue.add(tx, await parkRuns(tx, parked));
    await queue.complete(
      tx,
      released.map(({ hold }) => hold.job),
    );

    const changes = [
      ...held
        .filter((batch) => batch.openedWaits.length > 0)
        .map(({ ledger }) => changeOf(ledger.hold, 'WAITING')),
      ...ended.map(({ hold, release }) => changeOf(hold, release.status)),
    ];
    if (changes.length > 0) for (const listener of listeners) await listener.runsChanged?.(tx, changes);
    feed.publish(tx, TOPICS.locks, ...withLocks.map(runIdOf));
    feed.publish(tx, TOPICS.waits, ...withWaits.map(runIdOf));
    feed.publish(tx, TOPICS.runs, ...released.map(({ hold }) => hold.runId));
  }

  function write(batches: Batch[], isRepeat: boolean): Promise<Batch[]> {
    if (
      !batches.some(
        (batch) => batch.release || touchesWaits(batch) || touchesLocks(batch) || hasSealedOutputs(batch),
      )
    )
      return appendFenced(db, batches, isRepeat);
    return db.sqlTransaction(async (tx) => {
      const held = await appendFenced(tx, batches, isRepeat);
      await writeBesideEvents(tx, held);
      return held;
    });
  }

  async function flush(batches: Batch[]): Promise<(Error | undefined)[]> {
    if (disk.isFull()) await disk.untilRoom();
    const wereTried = batches.some((batch) => batch.sealed);
    for (const batch of batches) batch.sealed = true;
    const wanted = () => batches.filter((batch) => !batch.ledger.failure);
    const written = await throughOutages(
      db,
      () => wanted().length > 0,
      (isRepeat) => write(wanted(), isRepeat || wereTried),
    );
    for (const batch of written) followers.offer(runIdOf(batch), batch.events);
    feed.publish(db, TOPICS.ledger, ...written.map(runIdOf));
    const held = new Set(written);
    return batches.map((batch) => (held.has(batch) ? undefined : new RunLostError()));
  }

  // While Postgres commits one lane, this process works on the other's runs. A run keeps to one lane, and so to order.
  const lane = () => createBatcher(flush, undefined, { of: (batch) => batch.length, most: MAX_FLUSH_LENGTH });
  const [even, odd] = [lane(), lane()];
  return (batch) => (parseInt(runIdOf(batch).slice(-1), 16) % 2 === 0 ? even : odd)(batch);
}
