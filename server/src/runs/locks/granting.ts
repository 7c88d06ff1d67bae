import { TOPICS } from '../topics.ts';
import { rule, type Claim } from './rules.ts';
import { createLoop, type Background } from '../../platform/background.ts';
import type { Signals } from '../signals.ts';
import type { Sql } from '../../platform/database.ts';
import { takeTurns } from '../../platform/take-turns.ts';
import type { Platform } from '../../platform/platform.ts';

// How a lock passes from one node to the next.
//
// A run's holder writes only its own rows of `run_lock`, in its fenced commits: one is added when a node asks, and deleted
// with that node's ending. So a claim outlives a crash or a park exactly as its node does. Deciding is left to this loop,
// which workers take turns at. It marks who holds, and signals them. No run's commit ever waits for another run's row.

export interface LockSignal {
  /** Set when the node is refused, to end a deadlock. */
  circle?: string[];
}

export interface LockRequest {
  path: string;
  name: string;
  signalKey: string;
}

interface Row extends Claim {
  place: string;
  signalKey: string | null;
  isOver: boolean;
}

/** A retry asks again, and keeps the hold or the place that it has. */
export async function writeLockChanges(
  tx: Sql,
  runs: { runId: string; asked: LockRequest[]; released: string[] }[],
): Promise<void> {
  const asked = runs.flatMap(({ runId, asked: requests }) =>
    requests.map((request) => ({ runId, ...request })),
  );
  const released = runs.flatMap(({ runId, released: paths }) => paths.map((path) => ({ runId, path })));
  if (asked.length > 0) {
    await tx.query(
      `INSERT INTO run_lock (run_id, path, name, signal_key)
       SELECT * FROM json_to_recordset($1::text::json) AS asked("runId" text, path text, name text, "signalKey" text)
       ON CONFLICT (run_id, path) DO UPDATE SET signal_key = excluded.signal_key`,
      [JSON.stringify(asked)],
    );
  }
  if (released.length > 0) {
    await tx.query(
      'DELETE FROM run_lock WHERE (run_id, path) IN (SELECT * FROM unnest($1::text[], $2::text[]))',
      [released.map(({ runId }) => runId), released.map(({ path }) => path)],
    );
  }
}

export function createGranting({
  db,
  feed,
  config,
  log,
  signals,
}: Platform & { signals: Signals }): Background {
  async function grant(tx: Sql): Promise<void> {
    await takeTurns(tx, 'run locks');
    const rows = await tx.query<Row>(
      `SELECT run_id AS "runId", path, run_lock.name, place::text, signal_key AS "signalKey", held_at IS NOT NULL AS "isHeld",
         (SELECT finished_at IS NOT NULL FROM run WHERE id = run_id) AS "isOver"
       FROM run_lock ORDER BY run_lock.place`,
    );
    // A run that was given up on ends without its nodes.
    const orphans = rows.filter(({ isOver }) => isOver);
    const { granted, deadlocked } = rule(rows.filter(({ isOver }) => !isOver));
    const toTell = [
      ...granted,
      ...rows.filter(({ isHeld, signalKey, isOver }) => isHeld && signalKey !== null && !isOver),
    ];
    const toDelete = [...orphans, ...deadlocked.map(({ claim }) => claim)];
    const runIds = [...new Set([...toTell, ...toDelete].map(({ runId }) => runId))];
    if (runIds.length === 0) return;

    // With their runs locked, these rows stand still. One that has changed since it was read is left to the next pass.
    const live = await signals.lockRuns(tx, runIds);
    const AS_READ = `(run_id, path, place, coalesce(signal_key, '')) IN (SELECT * FROM unnest($1::text[], $2::text[], $3::bigint[], $4::text[])) RETURNING place::text`;
    async function change(statement: string, claims: Row[]): Promise<(claim: Row) => boolean> {
      const columns = (['runId', 'path', 'place', 'signalKey'] as const).map((column) =>
        claims.map((claim) => claim[column] ?? ''),
      );
      const changed =
        claims.length > 0 ? await tx.query<{ place: string }>(`${statement} WHERE ${AS_READ}`, columns) : [];
      const places = new Set(changed.map(({ place }) => place));
      return ({ place, runId }) => places.has(place) && live.has(runId);
    }
    const holds = await change(
      'UPDATE run_lock SET held_at = coalesce(held_at, now()), signal_key = NULL',
      toTell,
    );
    const isRefused = await change('DELETE FROM run_lock', toDelete);
    const signal = ({ runId, signalKey }: Row, value: LockSignal) => ({ runId, key: signalKey ?? '', value });
    await signals.send(tx, [
      ...toTell.filter(holds).map((claim) => signal(claim, {})),
      ...deadlocked.flatMap(({ claim, circle }) => (isRefused(claim) ? signal(claim, { circle }) : [])),
    ]);
    feed.publish(tx, TOPICS.locks, ...runIds);
  }

  return createLoop({
    name: 'granting locks',
    log,
    intervalMs: config.pollIntervalMs,
    wakeOn: (wake) => feed.subscribe(TOPICS.locks, null, wake),
    async pass() {
      if ((await db.query('SELECT FROM run_lock LIMIT 1')).length > 0) await db.sqlTransaction(grant);
    },
  });
}
