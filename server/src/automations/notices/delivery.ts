// Works a channel's queues off: sends, retries, gives up, and says so when notices do not arrive.
import { v7 as uuid } from 'uuid';
import { type Background, createLoop } from '../../platform/background.ts';
import type { Sql } from '../../platform/database.ts';
import { type Failure, notFound } from '../../platform/errors.ts';
import type { Channel, Notice } from '../../platform/generated/prisma/client.ts';
import type { Job } from '../../platform/jobs.ts';
import { storableText } from '../../platform/json.ts';
import { takeTurns } from '../../platform/take-turns.ts';
import { type Delivery, type Deps, timeNow } from '../deps.ts';
import type { Miss } from './channel-kind.ts';
import {
  type EndedAlert,
  headsOf,
  leaveChannel,
  NOTICES_LOCK,
  type QueueHead,
  releaseDigests,
  takeChannel,
} from './delivery-queue.ts';
import { endClosedWaits, endIncidents, outageOf, recordPages } from './incidents.ts';
import { kindOf } from './kinds/registry.ts';
import { digestOf, messageOf, NO_SUBJECT } from './message.ts';
import { postNotices } from './post.ts';
import { resolveAlert, sendMessage } from './sending.ts';

const MINUTE_MS = 60_000;
const FIRST_RETRY_MS = 2000;
const SLOWEST_RETRY_MS = MINUTE_MS;
const LONGEST_RETRY_AFTER_MS = 60 * MINUTE_MS;
const GIVE_UP_AFTER_MS = 24 * 60 * MINUTE_MS;
/** Longer than greylisting and most restarts. */
const TELL_AFTER_MS = 15 * MINUTE_MS;
/** Keeps a webhook's digest, which lists them all, within what receivers take. */
const MAX_IN_DIGEST = 500;

export function createDelivery(deps: Deps): Background[] {
  return [
    // A channel takes one slot however long its queue is, so silent ones cannot use them up.
    deps.deliveries.consumer({
      slots: 1000,
      handle: (jobs, stopping) => jobs.map((job) => workOffQueues(deps, job, stopping)),
    }),
    createLoop({
      name: 'looking for due digests and resolves',
      log: deps.log,
      intervalMs: deps.config.pollIntervalMs,
      pass: () => wakeDueChannels(deps),
    }),
  ];
}

export async function wakeDueChannels(deps: Deps): Promise<void> {
  await releaseDigests(deps);
  await endClosedWaits(deps);
}

async function workOffQueues(deps: Deps, job: Job<Delivery>, stopping: AbortSignal): Promise<void> {
  if (!(await takeChannel(deps, job))) return;
  const { channelId } = job.data;
  while (!stopping.aborted) {
    const due = (await headsOf(deps.db, channelId)).filter(({ retryAt }) => retryAt === null);
    const [first] = due;
    const channel = first && (await deps.db.prisma.channel.findUnique({ where: { id: channelId } }));
    await job.leaseConfirmed();
    if (!first || !channel || job.signal.aborted) break;
    if ('alert' in first) await resolve(deps, channel, first);
    else {
      const heads = due.filter(
        (head): head is QueueHead => 'noticeId' in head && head.noticeId === first.noticeId,
      );
      await deliver(deps, channel, await noticesAt(deps, channelId, first), heads);
    }
  }
  await leaveChannel(deps, job);
}

/** The notice at the head of a queue, with the others of its digest. */
async function noticesAt({ db }: Deps, channelId: string, head: QueueHead): Promise<Notice[]> {
  const { recipient, noticeId, digestAt } = head;
  const where = digestAt ? { deliveries: { some: { channelId, recipient, digestAt } } } : { id: noticeId };
  return db.prisma.notice.findMany({ where, orderBy: { id: 'asc' }, take: MAX_IN_DIGEST });
}

async function deliver(deps: Deps, channel: Channel, notices: Notice[], heads: QueueHead[]): Promise<void> {
  const { db, config } = deps;
  const messages = notices.map((notice) => messageOf(config, notice));
  const message = messages.length > 1 ? digestOf(config, messages) : messages[0];
  if (!message) return;
  if (kindOf(channel).resolve) {
    const incidents = notices.flatMap(({ incident }) => incident ?? []);
    await recordPages(db, channel.id, message.alert, incidents);
  }
  const recipients = heads.map(({ recipient }) => recipient);
  const misses = await sendMessage(deps, channel, message, recipients);

  await db.sqlTransaction(async (tx) => {
    await takeTurns(tx, NOTICES_LOCK);
    const now = await timeNow(tx, deps.clock);
    const isStale = +now - +message.createdAt > GIVE_UP_AFTER_MS;
    for (const { recipient, attempts } of heads) {
      const miss = misses.find((candidate) => candidate.recipient === recipient);
      const rows = {
        table: 'delivery',
        where: 'channel_id = $1 AND recipient = $2 AND notice_id = ANY($3::int[])',
        values: [channel.id, recipient, notices.map(({ id }) => id)],
      };
      await putOffOrDrop(tx, rows, attempts, isStale ? undefined : miss);
      // One at a time, a long queue would take many more days to run out.
      if (miss && isStale) await dropOlderThan(tx, channel.id, recipient, new Date(+now - GIVE_UP_AFTER_MS));
    }
    await reportOutcome(deps, tx, channel.id, misses, now, isStale);
  });
}

/** Unlike a notice, a resolve never goes stale. */
async function resolve(deps: Deps, channel: Channel, { alert, attempts }: EndedAlert): Promise<void> {
  const misses = await resolveAlert(deps, channel, alert);
  await deps.db.sqlTransaction(async (tx) => {
    await takeTurns(tx, NOTICES_LOCK);
    const rows = { table: 'page', where: 'channel_id = $1 AND alert = $2', values: [channel.id, alert] };
    await putOffOrDrop(tx, rows, attempts, misses[0]);
    await reportOutcome(deps, tx, channel.id, misses, await timeNow(tx, deps.clock));
  });
}

async function putOffOrDrop(
  tx: Sql,
  { table, where, values }: { table: string; where: string; values: unknown[] },
  attempts: number,
  miss: Miss | undefined,
): Promise<void> {
  if (!miss || miss.final) {
    await tx.query(`DELETE FROM ${table} WHERE ${where}`, values);
    return;
  }
  const backoff = Math.min(FIRST_RETRY_MS * 2 ** attempts, SLOWEST_RETRY_MS);
  const delayMs = Math.max(backoff, Math.min(miss.retryAfterMs ?? 0, LONGEST_RETRY_AFTER_MS));
  await tx.query(
    `UPDATE ${table} SET attempts = attempts + 1, retry_at = clock_timestamp() + $${values.length + 1} * interval '1 ms'
     WHERE ${where}`,
    [...values, delayMs],
  );
}

async function dropOlderThan(tx: Sql, channelId: string, recipient: string, time: Date): Promise<void> {
  await tx.query(
    `DELETE FROM delivery USING notice
     WHERE channel_id = $1 AND recipient = $2 AND notice.id = notice_id AND created_at < $3`,
    [channelId, recipient, time],
  );
}

/** Tells of each spell of failures once, in the inbox and on the other default channels. */
async function reportOutcome(
  deps: Deps,
  tx: Sql,
  channelId: string,
  misses: Miss[],
  now: Date,
  isStale = false,
): Promise<void> {
  const [miss] = misses;
  const since = await recordOutcome(deps, tx, channelId, miss, now);
  const gaveUp = isStale || misses.some(({ final }) => final);
  if (!miss || !since || (!gaveUp && +now - +since < TELL_AFTER_MS)) return;
  const notice = {
    ...NO_SUBJECT,
    key: `channel ${channelId} ${since.toISOString()}`,
    kind: 'FAILURE',
    title: `Notices are not reaching the channel "${channelId}"`,
    body: `${miss.message}\n\nThe inbox has every notice. An admin can mend the channel in Settings → Channels.`,
    incident: outageOf(channelId),
    notOn: channelId,
  } as const;
  await postNotices(deps, tx, [notice], now);
}

/** Puts the outcome on the channel, where admins see it. Gives the time since which the channel has been failing. */
async function recordOutcome(
  deps: Deps,
  tx: Sql,
  channelId: string,
  miss: Miss | undefined,
  now: Date,
): Promise<Date | undefined> {
  deps.feed.publish(tx, 'settings', 'channels');
  if (miss) {
    deps.log.warn({ channel: channelId, code: miss.code }, 'notice not delivered');
    const [row] = await tx.query<{ since: Date }>(
      `UPDATE channel SET last_error = $2, failing_since = coalesce(failing_since, $3) WHERE id = $1
       RETURNING failing_since AS since`,
      [channelId, storableText(miss.message), now],
    );
    return row?.since;
  }
  const failing = await tx.query<{ since: Date | null }>(
    'UPDATE channel SET last_delivered_at = $2 WHERE id = $1 RETURNING failing_since AS since',
    [channelId, now],
  );
  if (failing[0]?.since && (await headsOf(tx, channelId)).every(({ attempts }) => attempts === 0)) {
    await tx.query('UPDATE channel SET last_error = NULL, failing_since = NULL WHERE id = $1', [channelId]);
    await endIncidents(deps, tx, [outageOf(channelId)]);
  }
  return undefined;
}

/** Sends a sample now, past the queue, and gives what went wrong, if anything. A pager's is then resolved. */
export async function testChannel(deps: Deps, id: string): Promise<Failure | null> {
  const { db, clock, config } = deps;
  const channel = await db.prisma.channel.findUnique({ where: { id } });
  if (!channel) throw notFound('channel', id);
  const sampleId = `test-${uuid()}`;
  const sample = messageOf(config, {
    ...NO_SUBJECT,
    id: sampleId,
    kind: 'MESSAGE',
    title: 'Test from Watchbill',
    body: `The channel "${id}" works.`,
    servers: [],
    incident: sampleId,
    createdAt: clock.now(),
  });
  const [unsent] = await sendMessage(deps, channel, sample);
  const miss = unsent ?? (await resolveAlert(deps, channel, sample.alert))[0];
  await db.sqlTransaction(async (tx) => {
    await takeTurns(tx, NOTICES_LOCK);
    await recordOutcome(deps, tx, id, miss, clock.now());
  });
  return miss ?? null;
}
