import { type CommandResponse, PgBoss } from 'pg-boss';
import { type Background, createLoop } from './background.ts';
import { inTransaction, type Sql } from './database.ts';
import { renewLeases } from './lease-renewal.ts';
import { createLeaseWatch } from './lease-watch.ts';
import { LeasedJob } from './leased-job.ts';
import { throughOutages } from './outage.ts';
import type { Platform } from './platform.ts';

interface NewJob<Data> {
  /** A UUID. pg-boss silently drops a job whose id is in the table. */
  id?: string;
  /** Ids only. */
  data: Data;
  /** A time on the database's clock, or a number of seconds from now. */
  startAfter?: Date | number;
}

export type Job<Data> = LeasedJob<Data>;

interface ConsumerOptions<Data> {
  /** How many jobs this process holds at once. */
  slots: number;
  /**
   * Takes the jobs of one fetch, and returns a promise for each. A job's slot is free once its promise settles.
   * The handler calls `complete`; a job whose promise rejects is retried with backoff.
   */
  handle(jobs: Job<Data>[], stopping: AbortSignal): Promise<unknown>[];
}

export interface Queue<Data> {
  name: string;
  add(tx: Sql, jobs: NewJob<Data>[]): Promise<void>;
  /** Removes jobs in the transaction of their effect. Returns the ids that this worker still held. */
  complete(tx: Sql, jobs: Job<Data>[]): Promise<Set<string>>;
  consumer(options: ConsumerOptions<Data>): Background;
}

export interface Jobs {
  queue<Data extends object>(name: string): Promise<Queue<Data>>;
  close(): Promise<void>;
}

const TOUCH_INTERVAL_MS = 1000;
const QUEUE_OPTIONS = { retryLimit: 1_000_000 };
const MAX_FETCH = 500;
const MAX_RETRY_DELAY_MS = 60_000;
const REINDEX_INTERVAL_MS = 24 * 3600 * 1000;
const TOPIC = 'jobs';

type JobsDeps = Pick<Platform, 'config' | 'db' | 'feed' | 'log' | 'clock'>;

export async function openJobs({ config, db, feed, log, clock }: JobsDeps): Promise<Jobs> {
  const boss = new PgBoss({
    db: { executeSql: (text, values) => db.pool.query(text, values) },
    schedule: false,
    // Its supervisor ends leases by the time of day. lease-watch.ts says why that will not do.
    supervise: false,
    registerInstance: false,
  });
  boss.on('error', (err) => log.error({ err }, 'job queue failed'));
  // pg-boss's own lock does not stop processes that start together from each trying to make its schema.
  await inTransaction(db.pool, async (client) => {
    await client.query('SET LOCAL idle_in_transaction_session_timeout = 0');
    await client.query(`SELECT pg_advisory_xact_lock(hashtext('watchbill migrate'))`);
    await boss.start();
  }).catch(async (error: unknown) => {
    // Its timers would keep alive a process that has failed to start, so nothing would restart it.
    await boss.stop({ close: false });
    throw error;
  });

  const within = (tx: Sql) => ({
    db: { executeSql: async (text: string, values?: unknown[]) => ({ rows: await tx.query(text, values) }) },
  });
  const idsOf = ({ settled }: CommandResponse) => new Set(settled);

  async function queue<Data extends object>(name: string): Promise<Queue<Data>> {
    await boss.createQueue(name, QUEUE_OPTIONS);
    // Loads the queue's settings now, so that no transaction needs a second connection for them.
    await boss.touch(name, '00000000-0000-0000-0000-000000000000');

    const add: Queue<Data>['add'] = async (tx, jobs) => {
      if (jobs.length === 0) return;
      await boss.insert(name, jobs, within(tx));
      feed.publish(tx, TOPIC, name);
    };
    const complete: Queue<Data>['complete'] = async (tx, jobs) =>
      jobs.length === 0 ? new Set() : idsOf(await boss.deleteJob(name, jobs, within(tx)));

    function consumer({ slots, handle }: ConsumerOptions<Data>): Background {
      const held = new Map<Job<Data>, Promise<void>>();

      // pg-boss's own retry delay would also hold back the jobs of a dead worker.
      async function retryLater(job: Job<Data>, err: unknown, stopping: AbortSignal): Promise<void> {
        log.error({ err, queue: name, job: job.id }, 'job failed');
        const delayMs = Math.min(250 * 2 ** job.retryCount, MAX_RETRY_DELAY_MS);
        const putBack = async (tx: Sql) => {
          if (!idsOf(await boss.fail(name, job, undefined, within(tx))).has(job.id)) return;
          await boss.update(name, undefined, { id: job.id, startAfter: delayMs / 1000, ...within(tx) });
        };
        // The usual cause is an outage. Left alone, the job would wait a whole lease after the end of that.
        await throughOutages(
          db,
          () => !stopping.aborted,
          () => db.sqlTransaction(putBack),
        ).catch((err: unknown) => log.warn({ err, queue: name }, 'job returns when its lease ends'));
      }

      const fetching = createLoop({
        name: `fetching ${name} jobs`,
        log,
        intervalMs: config.pollIntervalMs,
        wakeOn: (wake) => feed.subscribe(TOPIC, name, wake),
        async pass(stopping) {
          const batchSize = Math.min(slots - held.size, MAX_FETCH);
          if (batchSize === 0) return;
          // The size is part of the SQL text, so only the usual one is worth preparing.
          const connection = batchSize === Math.min(slots, MAX_FETCH) ? within(db) : {};
          const askedAt = performance.now();
          const fetched = await boss.fetch<Data>(name, { batchSize, ...connection });
          if (fetched.length === 0) return;
          const taken = fetched.map((job) => new LeasedJob(job, askedAt));
          const handled = handle(taken, stopping);
          taken.forEach((job, index) => {
            const done = Promise.resolve(handled[index])
              .catch((error: unknown) => retryLater(job, error, stopping))
              .then(() => {
                if (held.size >= slots) fetching.wake();
                held.delete(job);
              });
            held.set(job, done);
          });
          return fetched.length === batchSize ? 0 : undefined;
        },
      });

      const touching = createLoop({
        name: `renewing ${name} leases`,
        log,
        intervalMs: TOUCH_INTERVAL_MS,
        pass: () => renewLeases(db.vital, name, [...held.keys()]),
      });

      return {
        start() {
          fetching.start();
          touching.start();
        },
        async stop() {
          await fetching.stop();
          await Promise.all(held.values());
          await touching.stop();
        },
      };
    }

    return { name, add, complete, consumer };
  }

  // After a step forward jobs come early, which does no harm: each checks what is due.
  clock.onStep(async (tx, { ms }) => {
    if (ms > 0) return;
    await tx.query(
      `UPDATE pgboss.job SET start_after = start_after + $1 * interval '1 ms' WHERE state < 'active'`,
      [ms],
    );
  });

  async function rebuildBloatedIndexes(): Promise<void> {
    for (const command of await boss.getReindexCommands()) await db.pool.query(command);
  }
  const reindexing = setInterval(() => {
    rebuildBloatedIndexes().catch((err: unknown) => log.warn({ err }, 'job indexes not rebuilt'));
  }, REINDEX_INTERVAL_MS);

  const leases = createLeaseWatch(db.vital, log, (queues) => feed.publish(db, TOPIC, ...queues));
  leases.start();
  return {
    queue,
    async close() {
      clearInterval(reindexing);
      await Promise.all([leases.stop(), boss.stop({ close: false })]);
    },
  };
}
