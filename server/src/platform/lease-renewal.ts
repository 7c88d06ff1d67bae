import type { Sql } from './database.ts';
import type { LeasedJob } from './leased-job.ts';

/** Each fetch raises a job's `retry_count`, so that says whose it is. */
const STILL_HELD = `name = $1 AND id = ANY($2::uuid[]) AND state = 'active' AND retry_count = ($3::jsonb -> id::text)::int`;

/**
 * Stamps the jobs that this process still holds, and tells the others that they are lost. A job that a transaction is
 * completing is passed over. pg-boss's own `touch` would wait for that transaction, which may itself be waiting for a dead
 * worker's locks, and meanwhile no lease would be renewed or watched.
 */
export async function renewLeases(sql: Sql, queue: string, jobs: LeasedJob<unknown>[]): Promise<void> {
  if (jobs.length === 0) return;
  const retryCounts = Object.fromEntries(jobs.map(({ id, retryCount }) => [id, retryCount]));
  const askedAt = performance.now();
  const held = await sql.query<{ id: string; retryCount: number; isStamped: boolean }>(
    `WITH stamped AS (
       UPDATE pgboss.job SET heartbeat_on = now()
       WHERE name = $1 AND id = ANY(ARRAY(SELECT id FROM pgboss.job WHERE ${STILL_HELD} FOR NO KEY UPDATE SKIP LOCKED))
       RETURNING id
     )
     SELECT id, retry_count AS "retryCount", id IN (SELECT id FROM stamped) AS "isStamped"
     FROM pgboss.job WHERE ${STILL_HELD}`,
    [queue, jobs.map(({ id }) => id), JSON.stringify(retryCounts)],
  );
  const byId = new Map(held.map((row) => [row.id, row]));
  for (const job of jobs) {
    const row = byId.get(job.id);
    if (row?.retryCount !== job.retryCount) job.loseLease();
    else if (row.isStamped) job.renewLease(askedAt);
  }
}
