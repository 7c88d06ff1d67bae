import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { type Logger, pino } from 'pino';
import { createLoop } from './background.ts';
import { AppError, messageOf } from './errors.ts';
import { type Cluster, openCluster } from './postgres-cluster.ts';

export interface RunningPostgres {
  url: string;
  /** Stops Postgres, unless another Watchbill process still uses it. */
  stop(): Promise<void>;
}

interface Lease {
  url: string;
  client: pg.Client;
  isLost: boolean;
}

const POLL_MS = 25;
const RELAUNCH_PAUSE_MS = 500;
/** After a kill -9, the old postmaster's children need a moment to let go of its shared memory. */
const MAX_LAUNCHES = 10;
/** Long enough to replay the log after a crash on a slow disk. */
const PATIENCE_MS = 300_000;
const WRONG_PASSWORD = '28P01';
const USERS_LOCK = `hashtext('watchbill embedded postgres')`;

/**
 * Joins the Postgres that serves this data folder, such as another command's or one left by a kill -9, or else
 * starts it. Each user holds a shared lock in it: that is how they notice its death, and how the last one knows to stop it.
 */
export async function startEmbeddedPostgres(
  dataDir: string,
  { log = pino({ level: 'silent' }), major }: { log?: Logger; major?: number } = {},
): Promise<RunningPostgres> {
  const cluster = await openCluster(dataDir, major);
  let lease = await joinOrLaunch(cluster);
  const { url } = lease;

  const reviving = createLoop({
    name: 'restarting the embedded Postgres',
    log,
    intervalMs: 1000,
    async pass() {
      if (!lease.isLost) return;
      log.warn({ logFile: cluster.logFile }, 'lost the embedded Postgres');
      lease = await joinOrLaunch(cluster);
      if (lease.url !== url) log.error('the embedded Postgres came back on another port; restart Watchbill');
    },
  });
  reviving.start();

  return {
    url,
    async stop() {
      await reviving.stop();
      const postmaster = await cluster.postmaster();
      if (postmaster && (await isLastUser(lease))) {
        process.kill(postmaster.pid, 'SIGINT');
        while ((await cluster.postmaster())?.pid === postmaster.pid) await sleep(POLL_MS);
      }
      await lease.client.end();
    },
  };
}

async function joinOrLaunch(cluster: Cluster): Promise<Lease> {
  const deadline = Date.now() + PATIENCE_MS;
  let launches = 0;
  let isLaunching = false;
  let problem: unknown;

  while (Date.now() < deadline) {
    const postmaster = await cluster.postmaster();
    if (postmaster) {
      try {
        return await takeLease(
          `postgres://postgres:${cluster.password}@127.0.0.1:${postmaster.port}/postgres`,
        );
      } catch (error) {
        // Anything else means that it is still starting, or already stopping.
        problem = error;
        if (error instanceof pg.DatabaseError && error.code === WRONG_PASSWORD) break;
      }
    } else if (!isLaunching) {
      // With no programs to launch, trying again would not help.
      if (problem instanceof AppError) throw problem;
      if (++launches > MAX_LAUNCHES) break;
      isLaunching = true;
      void cluster
        .launch()
        .catch((error: unknown) => (problem = error))
        .then(() => sleep(RELAUNCH_PAUSE_MS, undefined, { ref: false }))
        .then(() => (isLaunching = false));
    }
    await sleep(POLL_MS);
  }

  const logTail = (await readFile(cluster.logFile, 'utf8').catch(() => '')).trimEnd().split('\n').slice(-5);
  const reason = problem ? ` (${messageOf(problem)})` : '';
  throw new AppError(
    'database_unavailable',
    [`The embedded Postgres did not start${reason}. ${cluster.logFile} ends with:`, ...logTail].join('\n'),
  );
}

async function takeLease(url: string): Promise<Lease> {
  const client = new pg.Client({ connectionString: url, ssl: false, connectionTimeoutMillis: 10_000 });
  const lease = { url, client, isLost: false };
  client.on('error', () => (lease.isLost = true));
  try {
    await client.connect();
    await client.query(`SELECT pg_advisory_lock_shared(${USERS_LOCK})`);
    return lease;
  } catch (error) {
    await client.end();
    throw error;
  }
}

/** The exclusive lock also keeps a newcomer out until Postgres is down, and it then starts its own. */
async function isLastUser({ client, isLost }: Lease): Promise<boolean> {
  if (isLost) return false;
  await client.query(`SELECT pg_advisory_unlock_shared(${USERS_LOCK})`);
  const { rows } = await client.query<{ alone: boolean }>(
    `SELECT pg_try_advisory_lock(${USERS_LOCK}) AS alone`,
  );
  return rows[0]?.alone === true;
}
