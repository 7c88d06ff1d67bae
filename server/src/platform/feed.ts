import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type pg from 'pg';
import type { Logger } from 'pino';
import { Alarm, type Background, createLoop } from './background.ts';
import type { Config } from './config.ts';
import { connectionTo, withConnection } from './connection.ts';
import type { Database, Sql } from './database.ts';
import { stoppable } from './stoppable.ts';
import type { FeedTopic } from './topics.ts';

/** Hints that something changed. They can be lost, so readers also poll, and always read the truth from the database. */
export interface Feed {
  /** Tells every process, once `tx` has committed. */
  publish(tx: Sql, topic: FeedTopic, ...ids: string[]): void;
  /** With a null id, hears the whole topic. Returns how to unsubscribe. */
  subscribe(topic: FeedTopic, id: string | null, listener: (id: string) => void): () => void;
  /** Yields at once, then after hints with the ids heard meanwhile, and with no ids at each poll interval. */
  watch(topic: FeedTopic, id: string | null, signal: AbortSignal): AsyncGenerator<ReadonlySet<string>>;
  /** Yields all the topics at once and whenever hints may have been missed, and else those that had hints. */
  changes(
    topics: string[],
    isNews: (topic: string, ids: string[]) => Promise<boolean>,
  ): AsyncIterableIterator<string[]>;
}

const CHANNEL = 'watchbill';
const MAX_PAYLOAD_BYTES = 7000;
/** NOTIFY takes a database-wide lock at commit, so a busy process gathers its hints for this long. */
const SEND_SPACING_MS = 10;
/** Each change makes a page read its data again, so a busy topic is reported this often at most. */
const CHANGE_SPACING_MS = 250;
const IDLE_MS = 60_000;
/** A connection that only listens would never find out that its server has gone. */
const PING_INTERVAL_MS = 3000;
const PING_TIMEOUT_MS = 5000;

export function createFeed(config: Config, db: Database, log: Logger): Feed & Background {
  const sender = randomUUID();
  const listeners = new Map<string, Set<(id: string) => void>>();
  const unsent = new Map<string, Set<string>>();
  let listening = false;
  let gaps = 0;

  function deliver(topic: string, ids: string[]): void {
    const everything = listeners.get(topic);
    for (const id of ids) {
      everything?.forEach((listener) => listener(id));
      listeners.get(`${topic} ${id}`)?.forEach((listener) => listener(id));
    }
  }

  const sending = createLoop({
    name: 'sending change hints',
    log,
    intervalMs: IDLE_MS,
    async pass() {
      if (unsent.size === 0) return;
      const payloads = [...unsent].flatMap(([topic, ids]) =>
        inPayloadSizedGroups(ids).map((group) => JSON.stringify([sender, topic, group])),
      );
      unsent.clear();
      await db.query('SELECT pg_notify($1, payload) FROM unnest($2::text[]) AS payload', [CHANNEL, payloads]);
      await sleep(SEND_SPACING_MS);
    },
  });

  const listeningConnection = {
    ...connectionTo(config.databaseUrl),
    application_name: 'watchbill listener',
    query_timeout: PING_TIMEOUT_MS,
  };

  async function listen(client: pg.Client, stopping: AbortSignal): Promise<void> {
    const ended = new AbortController();
    const signal = AbortSignal.any([stopping, ended.signal]);
    client.on('end', () => ended.abort());
    client.on('notification', ({ payload = '[]' }) => {
      if (payload.startsWith(sender, 2)) return;
      const [, topic, ids] = JSON.parse(payload) as [string, string, string[]];
      deliver(topic, ids);
    });
    await client.query(`LISTEN ${CHANNEL}`);
    listening = true;
    gaps++;
    while (await sleep(PING_INTERVAL_MS, true, { signal }).catch(() => false)) await client.query('SELECT 1');
  }

  const receiving = createLoop({
    name: 'listening for change hints',
    log,
    intervalMs: config.pollIntervalMs,
    async pass(signal) {
      try {
        await withConnection(listeningConnection, (client) => listen(client, signal));
      } catch (error) {
        if (!signal.aborted) throw error;
      } finally {
        listening = false;
      }
    },
  });

  const subscribe = (topic: string, id: string | null, listener: (id: string) => void) => {
    const key = id === null ? topic : `${topic} ${id}`;
    const group = listeners.get(key) ?? new Set();
    listeners.set(key, group.add(listener));
    return () => {
      if (group.delete(listener) && group.size === 0) listeners.delete(key);
    };
  };

  async function* gather(subscribeAll: (hear: (id: string) => void) => (() => void)[], signal: AbortSignal) {
    const alarm = new Alarm();
    let heard = new Set<string>();
    const unsubscribers = subscribeAll((id) => {
      heard.add(id);
      alarm.ring();
    });
    signal.addEventListener('abort', alarm.ring);
    try {
      while (!signal.aborted) {
        const ids = heard;
        heard = new Set();
        yield ids;
        await alarm.sleep(config.pollIntervalMs);
      }
    } finally {
      for (const unsubscribe of unsubscribers) unsubscribe();
      signal.removeEventListener('abort', alarm.ring);
    }
  }

  return {
    subscribe,
    publish(tx, topic, ...ids) {
      if (ids.length === 0) return;
      tx.afterCommit(() => {
        deliver(topic, ids);
        if (!config.notifications) return;
        const pending = unsent.get(topic) ?? new Set();
        for (const id of ids) pending.add(id);
        unsent.set(topic, pending);
        sending.wake();
      });
    },
    watch: (topic, id, signal) => gather((hear) => [subscribe(topic, id, hear)], signal),
    changes: (topics, isNews) =>
      stoppable(async function* (signal) {
        let seenGaps = -1;
        const hints = gather(
          (hear) => topics.map((topic) => subscribe(topic, null, (id) => hear(`${topic} ${id}`))),
          signal,
        );
        for await (const heard of hints) {
          if (!listening || seenGaps !== gaps) {
            seenGaps = gaps;
            yield topics;
          } else {
            const news: string[] = [];
            for (const topic of new Set(topics)) {
              const ids = [...heard].flatMap((hint) =>
                hint.startsWith(`${topic} `) ? hint.slice(topic.length + 1) : [],
              );
              if (ids.length > 0 && (await isNews(topic, ids))) news.push(topic);
            }
            if (news.length > 0) yield news;
          }
          await sleep(CHANGE_SPACING_MS);
        }
      }),
    start() {
      if (config.notifications) for (const loop of [sending, receiving]) loop.start();
    },
    async stop() {
      await Promise.all([sending.stop(), receiving.stop()]);
    },
  };
}

function inPayloadSizedGroups(ids: Set<string>): string[][] {
  const groups: string[][] = [];
  let bytes = Infinity;
  for (const id of ids) {
    const size = Buffer.byteLength(JSON.stringify(id)) + 1;
    if (bytes + size > MAX_PAYLOAD_BYTES) {
      groups.push([]);
      bytes = 0;
    }
    groups.at(-1)?.push(id);
    bytes += size;
  }
  return groups;
}
