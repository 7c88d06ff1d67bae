// What is still to be sent. A channel has one queue, or for email one for each recipient, so that a mailbox that is
// put off holds up nobody else. Only the oldest notice of a queue is ever sent, which keeps the order. In a storm,
// notices are held out of the queue until their digest is due, and only waits go past them.
//
// Jobs only wake a channel. The one that is named in `channel.job_id` sends, and any other ends at once. Whoever adds
// to a queue, takes a channel or lets it go first takes turns on NOTICES_LOCK, so no wake-up is lost.
import { v5 as uuidFor } from 'uuid';
import type { Sql } from '../../platform/database.ts';
import type { Notice } from '../../platform/generated/prisma/client.ts';
import type { Job } from '../../platform/jobs.ts';
import { takeTurns } from '../../platform/take-turns.ts';
import { type Delivery, type Deps, timeNow } from '../deps.ts';
import { kindOf } from './kinds/registry.ts';
import { countNotice, type Window, WINDOW_MS } from './storms.ts';

export const NOTICES_LOCK = 'watchbill notices';

interface Tried {
  attempts: number;
  /** Null when it is due. */
  retryAt: Date | null;
}

/** The oldest notice of one queue. */
export interface QueueHead extends Tried {
  /** Empty unless the channel sends email. */
  recipient: string;
  noticeId: number;
  /** The notices of a queue that have the same one are sent as one message. */
  digestAt: Date | null;
}

/** An alert of a pager whose incidents are all over. */
export interface EndedAlert extends Tried {
  alert: string;
}

export interface Outgoing extends Pick<Notice, 'id' | 'kind'> {
  /** Null for the default ones. */
  channels: string[] | null;
  /** A channel that it must not be sent to. */
  notOn?: string;
}

/** The second case is a clock that was set back. */
const IS_DIGEST_DUE = `is_held AND (digest_at <= $1 OR digest_at > $1 + interval '${2 * WINDOW_MS} ms')`;

/** The caller holds NOTICES_LOCK. */
export async function enqueue(deps: Deps, tx: Sql, notices: Outgoing[], now: Date): Promise<void> {
  if (notices.length === 0) return;
  const channels = await tx.query<Window & { id: string; kind: string; isDefault: boolean }>(
    `SELECT id, kind, is_default AS "isDefault", window_ends_at AS "windowEndsAt", window_count AS "windowCount",
       is_storm AS "isStorm"
     FROM channel WHERE is_default OR id = ANY($1::text[])`,
    [notices.flatMap((notice) => notice.channels ?? [])],
  );
  const wanted: { channelId: string; noticeId: number; digestAt: Date | null }[] = [];
  for (const channel of channels) {
    const isPager = Boolean(kindOf(channel).resolve);
    for (const { id, kind, channels: named, notOn } of notices) {
      if (!(named?.includes(channel.id) ?? channel.isDefault) || notOn === channel.id) continue;
      if (isPager && kind === 'RECOVERY') continue;
      const counted = kind === 'WAIT' ? undefined : countNotice(channel, now);
      Object.assign(channel, counted);
      wanted.push({ channelId: channel.id, noticeId: id, digestAt: counted?.digestAt ?? null });
    }
  }
  if (wanted.length === 0) return;
  await tx.query(
    `WITH counted AS (
       UPDATE channel SET window_ends_at = n."windowEndsAt", window_count = n."windowCount", is_storm = n."isStorm"
       FROM json_to_recordset($2::text::json)
         AS n(id text, "windowEndsAt" timestamptz, "windowCount" int, "isStorm" boolean)
       WHERE channel.id = n.id
     )
     INSERT INTO delivery (channel_id, recipient, notice_id, digest_at, is_held)
     SELECT channel.id, unnest(recipients), "noticeId", "digestAt", "digestAt" IS NOT NULL
     FROM json_to_recordset($1::text::json) AS wanted("channelId" text, "noticeId" int, "digestAt" timestamptz)
     JOIN channel ON channel.id = "channelId" ON CONFLICT DO NOTHING`,
    [JSON.stringify(wanted), JSON.stringify(channels)],
  );
  const atOnce = wanted.flatMap(({ channelId, digestAt }) => (digestAt ? [] : channelId));
  // A digest that is overdue, as after a restart, must not be overtaken.
  await wakeChannels(deps, tx, [...(await release(tx, now)), ...atOnce]);
}

export async function releaseDigests(deps: Deps): Promise<void> {
  const { db, clock } = deps;
  const now = await timeNow(db, clock);
  if ((await db.query(`SELECT 1 FROM delivery WHERE ${IS_DIGEST_DUE} LIMIT 1`, [now])).length === 0) return;
  await db.sqlTransaction(async (tx) => {
    await takeTurns(tx, NOTICES_LOCK);
    await wakeChannels(deps, tx, await release(tx, now));
  });
}

/** Gives the channels whose digests have become due. */
async function release(tx: Sql, now: Date): Promise<string[]> {
  const rows = await tx.query<{ id: string }>(
    `WITH released AS (UPDATE delivery SET is_held = false WHERE ${IS_DIGEST_DUE} RETURNING channel_id)
     SELECT DISTINCT channel_id AS id FROM released`,
    [now],
  );
  return rows.map(({ id }) => id);
}

/** The caller holds NOTICES_LOCK. */
export async function wakeChannels({ deliveries }: Deps, tx: Sql, channelIds: string[]): Promise<void> {
  if (channelIds.length === 0) return;
  const idle = await tx.query<Delivery>(
    'SELECT id AS "channelId" FROM channel WHERE id = ANY($1::text[]) AND job_id IS NULL',
    [[...new Set(channelIds)]],
  );
  await deliveries.add(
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
       WHERE channel_id = $1 AND recipient NOT IN (SELECT unnest(recipients) FROM channel WHERE id = $1)
       RETURNING notice_id, digest_at, is_held
     )
     INSERT INTO delivery (channel_id, recipient, notice_id, digest_at, is_held)
     SELECT $1, recipient, removed.* FROM unnest($2::text[]) AS recipient, removed ON CONFLICT DO NOTHING`,
    [channelId, added],
  );
  for (const table of ['delivery', 'page']) {
    await tx.query(
      `UPDATE ${table} SET attempts = 0, retry_at = NULL WHERE channel_id = $1 AND attempts > 0`,
      [channelId],
    );
  }
  await deps.deliveries.add(tx, [{ data: { channelId } }]);
}

const TRIED = 'attempts, CASE WHEN retry_at > now() THEN retry_at END AS "retryAt"';

/** What a channel has next to send: the head of each queue, oldest first, and then one alert to resolve. */
export async function headsOf(sql: Sql, channelId: string): Promise<(QueueHead | EndedAlert)[]> {
  const heads = await sql.query<QueueHead>(
    `SELECT head.* FROM channel, unnest(recipients) AS wanted, LATERAL (
       SELECT recipient, notice_id AS "noticeId", digest_at AS "digestAt", ${TRIED}
       FROM delivery WHERE channel_id = channel.id AND recipient = wanted AND NOT is_held ORDER BY notice_id LIMIT 1
     ) AS head
     WHERE channel.id = $1 ORDER BY "noticeId"`,
    [channelId],
  );
  // The one that is being retried comes first, so an outage costs one request for each pause.
  const alerts = await sql.query<EndedAlert>(
    `SELECT alert, ${TRIED} FROM (
       SELECT alert, max(attempts) AS attempts, max(retry_at) AS retry_at
       FROM page LEFT JOIN incident ON incident.key = page.incident
       WHERE channel_id = $1 GROUP BY alert HAVING count(incident.key) = 0
     ) AS ended ORDER BY attempts DESC LIMIT 1`,
    [channelId],
  );
  return [...heads, ...alerts];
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
