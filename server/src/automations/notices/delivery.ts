import { v7 as uuid } from 'uuid';
import type { Background } from '../../platform/background.ts';
import type { Sql } from '../../platform/database.ts';
import { type Failure, notFound } from '../../platform/errors.ts';
import type { Job } from '../../platform/jobs.ts';
import { storableText } from '../../platform/json.ts';
import { takeTurns } from '../../platform/take-turns.ts';
import { type Delivery, type Deps, timeNow } from '../deps.ts';
import { recipientsOf } from './channels.ts';
import { headsOf, leaveChannel, NOTICES_LOCK, type QueueHead, takeChannel } from './delivery-queue.ts';
import { postNotices } from './post.ts';
import { type Miss, sendMessage } from './sending.ts';

const MINUTE_MS = 60_000;
const FIRST_RETRY_MS = 2000;
const SLOWEST_RETRY_MS = MINUTE_MS;
const LONGEST_RETRY_AFTER_MS = 60 * MINUTE_MS;
const GIVE_UP_AFTER_MS = 24 * 60 * MINUTE_MS;
/** Longer than greylisting and most restarts. */
const TELL_AFTER_MS = 15 * MINUTE_MS;

export function createDelivery(deps: Deps): Background {
  // A channel takes one slot however long its queue is, so silent ones cannot use them up.
  return deps.deliveries.consumer({
    slots: 1000,
    handle: (jobs, stopping) => jobs.map((job) => workOffQueues(deps, job, stopping)),
  });
}

async function workOffQueues(deps: Deps, job: Job<Delivery>, stopping: AbortSignal): Promise<void> {
  if (!(await takeChannel(deps, job))) return;
  const { channelId } = job.data;
  while (!stopping.aborted) {
    const due = (await headsOf(deps.db, channelId)).filter(({ retryAt }) => retryAt === null);
    await job.leaseConfirmed();
    if (!due[0] || job.signal.aborted) break;
    const { noticeId } = due[0];
    const heads = due.filter((head) => head.noticeId === noticeId);
    await deliver(deps, channelId, noticeId, heads);
  }
  await leaveChannel(deps, job);
}

async function deliver(deps: Deps, channelId: string, noticeId: number, heads: QueueHead[]): Promise<void> {
  const { db } = deps;
  const notice = await db.prisma.notice.findUnique({ where: { id: noticeId } });
  const channel = await db.prisma.channel.findUnique({ where: { id: channelId } });
  if (!notice || !channel) return;
  const recipients = heads.map(({ recipient }) => recipient);
  const misses = await sendMessage(deps, channel, recipients, { ...notice, id: String(noticeId) });

  await db.sqlTransaction(async (tx) => {
    await takeTurns(tx, NOTICES_LOCK);
    const now = await timeNow(tx, deps.clock);
    const isStale = +now - +notice.createdAt > GIVE_UP_AFTER_MS;
    for (const { recipient, attempts } of heads) {
      const miss = misses.find((candidate) => candidate.recipient === recipient);
      const head = [channelId, recipient, noticeId];
      if (miss && !miss.final && !isStale) await putOff(tx, head, retryDelayMs(miss, attempts));
      else await tx.query(`DELETE FROM delivery WHERE ${IS_HEAD}`, head);
      // One at a time, a long queue would take many more days to run out.
      if (miss && isStale) await dropOlderThan(tx, channelId, recipient, new Date(+now - GIVE_UP_AFTER_MS));
    }
    const [miss] = misses;
    const since = await recordOutcome(deps, tx, channelId, miss, now);
    const gaveUp = isStale || misses.some(({ final }) => final);
    if (miss && since && (gaveUp || +now - +since >= TELL_AFTER_MS)) {
      await tellOfFailure(deps, tx, channelId, miss, since, now);
    }
  });
}

const IS_HEAD = 'channel_id = $1 AND recipient = $2 AND notice_id = $3';

function retryDelayMs({ retryAfterMs = 0 }: Miss, attempts: number): number {
  const backoff = Math.min(FIRST_RETRY_MS * 2 ** attempts, SLOWEST_RETRY_MS);
  return Math.max(backoff, Math.min(retryAfterMs, LONGEST_RETRY_AFTER_MS));
}

async function putOff(tx: Sql, head: unknown[], delayMs: number): Promise<void> {
  await tx.query(
    `UPDATE delivery SET attempts = attempts + 1, retry_at = clock_timestamp() + $4 * interval '1 ms' WHERE ${IS_HEAD}`,
    [...head, delayMs],
  );
}

async function dropOlderThan(tx: Sql, channelId: string, recipient: string, time: Date): Promise<void> {
  await tx.query(
    `DELETE FROM delivery USING notice
     WHERE channel_id = $1 AND recipient = $2 AND notice.id = notice_id AND created_at < $3`,
    [channelId, recipient, time],
  );
}

/** Puts the outcome on the channel, where admins see it. Gives the time since which the channel has been failing. */
async function recordOutcome(
  { feed, log }: Deps,
  tx: Sql,
  channelId: string,
  miss: Miss | undefined,
  now: Date,
): Promise<Date | undefined> {
  feed.publish(tx, 'settings', 'channels');
  if (miss) {
    log.warn({ channel: channelId, code: miss.code }, 'notice not delivered');
    const [row] = await tx.query<{ since: Date }>(
      `UPDATE channel SET last_error = $2, failing_since = coalesce(failing_since, $3) WHERE id = $1
       RETURNING failing_since AS since`,
      [channelId, storableText(miss.message), now],
    );
    return row?.since;
  }
  await tx.query('UPDATE channel SET last_delivered_at = $2 WHERE id = $1', [channelId, now]);
  if ((await headsOf(tx, channelId)).every(({ attempts }) => attempts === 0)) {
    await tx.query('UPDATE channel SET last_error = NULL, failing_since = NULL WHERE id = $1', [channelId]);
  }
  return undefined;
}

/** Once for each spell of failures, in the inbox and on the other default channels. */
function tellOfFailure(
  deps: Deps,
  tx: Sql,
  channelId: string,
  miss: Miss,
  since: Date,
  now: Date,
): Promise<void> {
  const notice = {
    key: `channel ${channelId} ${since.toISOString()}`,
    kind: 'FAILURE',
    title: `Notices are not reaching the channel "${channelId}"`,
    body: `${miss.message}\n\nThe inbox has every notice. An admin can mend the channel in Settings → Channels.`,
    automationId: null,
    occurrenceId: null,
    runId: null,
    notOn: channelId,
  } as const;
  return postNotices(deps, tx, [notice], now);
}

/** Sends a sample now, past the queue, and gives what went wrong, if anything. */
export async function testChannel(deps: Deps, id: string): Promise<Failure | null> {
  const { db, clock } = deps;
  const channel = await db.prisma.channel.findUnique({ where: { id } });
  if (!channel) throw notFound('channel', id);
  const [miss] = await sendMessage(deps, channel, recipientsOf(channel), {
    id: `test-${uuid()}`,
    kind: 'MESSAGE',
    title: 'Test from Watchbill',
    body: `The channel "${id}" works.`,
    automationId: null,
    occurrenceId: null,
    runId: null,
    createdAt: clock.now(),
  });
  await recordOutcome(deps, db, id, miss, clock.now());
  return miss ?? null;
}
