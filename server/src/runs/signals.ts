// Signals are the way to reach a run from outside, since only its holder may write its ledger. A node waits for a key,
// and whatever knows that key can signal it. The sender locks the run's row and adds a row to `run_inbox`. If the run is
// held, its holder hears a hint and reads that row. If it is parked, the same transaction queues a job for it.

import { v7 as uuid } from 'uuid';
import type { Sql } from '../platform/database.ts';
import type { Queue } from '../platform/jobs.ts';
import { parseJson } from '../platform/json.ts';
import type { Platform } from '../platform/platform.ts';
import { TOPICS } from './topics.ts';

export interface Signal<Value extends object = object> {
  runId: string;
  /** Unique in the run, but for `STOP`. The holder stores the value as the checkpoint of this name. */
  key: string;
  value: Value;
}

/** The value as it arrives, with the steady time at which it was sent. One that is later than a timeout is too late. */
export type Sent<Value extends object = object> = Value & { at: number };

/** The key that the run itself waits for. Its value is a `Stop`. */
export const STOP = 'stop';

export interface Signals {
  /**
   * Locks the runs until the transaction ends, and gives those that have not ended. Call it before changing any other
   * row of theirs. Parking takes this lock too, so a run cannot park with a signal unseen.
   */
  lockRuns(tx: Sql, runIds: string[]): Promise<Set<string>>;
  /** To runs that `lockRuns` has given in this transaction. */
  send(tx: Sql, signals: Signal[]): Promise<void>;
  /** Queues a job for those of these locked runs that are parked. */
  wake(tx: Sql, runIds: string[]): Promise<void>;
}

export function createSignals({
  clock,
  feed,
  queue,
}: Platform & { queue: Queue<{ runId: string }> }): Signals {
  async function wake(tx: Sql, runIds: string[]): Promise<void> {
    const woken = await tx.query<{ runId: string; jobId: string }>(
      `UPDATE run SET status = 'QUEUED', job_id = gen_random_uuid(), wake_at = NULL
       WHERE id = ANY($1::text[]) AND status = 'WAITING' RETURNING id AS "runId", job_id AS "jobId"`,
      [runIds],
    );
    await queue.add(
      tx,
      woken.map(({ runId, jobId }) => ({ id: jobId, data: { runId } })),
    );
    feed.publish(tx, TOPICS.runs, ...woken.map(({ runId }) => runId));
  }

  return {
    wake,
    async lockRuns(tx, runIds) {
      const runs = await tx.query<{ id: string; isOver: boolean }>(
        `SELECT id, finished_at IS NOT NULL AS "isOver" FROM run WHERE id = ANY($1::text[])
         ORDER BY id FOR NO KEY UPDATE`,
        [runIds],
      );
      return new Set(runs.flatMap(({ id, isOver }) => (isOver ? [] : id)));
    },
    async send(tx, signals) {
      if (signals.length === 0) return;
      const runIds = signals.map(({ runId }) => runId);
      await tx.query(
        `INSERT INTO run_inbox (run_id, id, key, message)
         SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::text[])`,
        [
          runIds,
          signals.map(() => uuid()),
          signals.map(({ key }) => key),
          signals.map(({ value }) => JSON.stringify({ ...value, at: clock.steady() })),
        ],
      );
      await wake(tx, runIds);
      feed.publish(tx, TOPICS.signals, ...new Set(runIds));
    },
  };
}

/** Oldest first. */
export async function selectSignals(sql: Sql, runIds: string[]): Promise<(Signal<Sent> & { id: string })[]> {
  const rows = await sql.query<{ runId: string; id: string; key: string; message: string }>(
    'SELECT run_id AS "runId", id, key, message FROM run_inbox WHERE run_id = ANY($1::text[]) ORDER BY id',
    [runIds],
  );
  return rows.map(({ message, ...row }) => ({ ...row, value: parseJson<Sent>(message) }));
}
