// What is still to be sent. A channel has one queue, or for email one for each recipient, so that a mailbox that is
// put off holds up nobody else. Only the oldest notice of a queue is ever sent, which keeps the order.
//
// Jobs only wake a channel. The one that is named in `channel.job_id` sends, and any other ends at once. Whoever adds
// to a queue, takes a channel or lets it go first takes turns on NOTICES_LOCK, so no wake-up is lost.
import { v5 as uuidFor } from 'uuid';
import type { Sql } from '../../platform/database.ts';
import type { Job } from '../../platform/jobs.ts';
import { takeTurns } from '../../platform/take-turns.ts';
import type { Delivery, Deps } from '../deps.ts';

export const NOTICES_LOCK = 'watchbill notices';

/** The oldest notice of one queue. */
export interface QueueHead {
  /** Empty unless the channel sends email. */
  recipient: string;
  noticeId: number;
  attempts: number;
  /** Null when it is due. */
  retryAt: Date | null;
}

const RECIPIENTS = `unnest(CASE channel.kind WHEN 'EMAIL' THEN string_to_array(target, ', ') ELSE '{""}' END)`;

/** The caller holds NOTICES_LOCK. */
export async function enqueue(
  deps: Deps,
  tx: Sql,
  wanted: { channelId: string; noticeId: number }[],
): Promise<void> {
  if (wanted.length === 0) return;
  const idle = await tx.query<Delivery>(
    `WITH added AS (
       INSERT INTO delivery (channel_id, recipient, notice_id)
       SELECT channel.id, recipient, wanted.notice_id
       FROM unnest($1::text[], $2::int[]) AS wanted(channel_id, notice_id)
       JOIN channel ON channel.id = wanted.channel_id, ${RECIPIENTS} AS recipient
       ON CONFLICT DO NOTHING
     )
     SELECT id AS "channelId" FROM channel WHERE id = ANY($1::text[]) AND job_id IS NULL`,
    [wanted.map(({ channelId }) => channelId), wanted.map(({ noticeId }) => noticeId)],
  );
  await deps.deliveries.add(
    tx,
    idle.map((data) => ({ data })),
  );
}

/**
 * After an edit, what is pending is due at once, and what removed recipients were owed goes to the added ones, since
 * that is how a mistyped address is mended. The caller holds NOTICES_LOCK.
 */
export async function requeue(deps: Deps, tx: Sql, channelId: string, added: string[]): Promise<void> {
  await tx.query(
    `WITH removed AS (
       DELETE FROM delivery
       WHERE channel_id = $1 AND recipient NOT IN (SELECT ${RECIPIENTS} FROM channel WHERE id = $1)
       RETURNING notice_id
     )
     INSERT INTO delivery (channel_id, recipient, notice_id)
     SELECT $1, recipient, notice_id FROM unnest($2::text[]) AS recipient, removed ON CONFLICT DO NOTHING`,
    [channelId, added],
  );
  await tx.query('UPDATE delivery SET attempts = 0, retry_at = NULL WHERE channel_id = $1 AND attempts > 0', [
    channelId,
  ]);
  await deps.deliveries.add(tx, [{ data: { channelId } }]);
}

/** Oldest notice first. */
export function headsOf(sql: Sql, channelId: string): Promise<QueueHead[]> {
  return sql.query(
    `SELECT head.* FROM channel, ${RECIPIENTS} AS wanted, LATERAL (
       SELECT recipient, notice_id AS "noticeId", attempts, CASE WHEN retry_at > now() THEN retry_at END AS "retryAt"
       FROM delivery WHERE channel_id = channel.id AND recipient = wanted ORDER BY notice_id LIMIT 1
     ) AS head
     WHERE channel.id = $1 ORDER BY "noticeId"`,
    [channelId],
  );
}

/** Makes the job its channel's sender, or ends it when there is one already. */
export function takeChannel({ db, deliveries }: Deps, job: Job<Delivery>): Promise<boolean> {
  return db.sqlTransaction(async (tx) => {
    await takeTurns(tx, NOTICES_LOCK);
    const taken = await tx.query(
      'UPDATE channel SET job_id = $2 WHERE id = $1 AND coalesce(job_id, $2) = $2 RETURNING 1',
      [job.data.channelId, job.id],
    );
    if (taken.length === 0) await deliveries.complete(tx, [job]);
    return taken.length > 0;
  });
}

/** Ends the job, and leaves another for when a queue is next due. */
export function leaveChannel({ db, deliveries }: Deps, job: Job<Delivery>): Promise<void> {
  const { channelId } = job.data;
  return db.sqlTransaction(async (tx) => {
    await takeTurns(tx, NOTICES_LOCK);
    if ((await deliveries.complete(tx, [job])).size === 0) return;
    await tx.query('UPDATE channel SET job_id = NULL WHERE id = $1 AND job_id = $2', [channelId, job.id]);
    const next = Math.min(...(await headsOf(tx, channelId)).map(({ retryAt }) => Number(retryAt)));
    if (next === Infinity) return;
    // Each notice that arrives meanwhile ends here too. With one id for one time, they leave a single job.
    const timer = next > 0 && {
      id: uuidFor(`${channelId} ${next}`, uuidFor.URL),
      startAfter: new Date(next),
    };
    await deliveries.add(tx, [{ data: { channelId }, ...timer }]);
  });
}
