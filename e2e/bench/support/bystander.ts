// A real `serve` with an automation on a short interval, to show what a heavy load does to the work beside it.
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { openCluster } from '../../../server/src/platform/postgres-cluster.ts';
import { createAutomation, QUICK } from '../../../server/test/support/automations.ts';
import { startServerProcess } from '../../../server/test/support/server-process.ts';
import { whole } from './figures.ts';
import { forgetPeakOf, megabytesOf } from './process-memory.ts';

const EVERY_MS = 2000;
const MOST_MEGABYTES = 1024;

async function embeddedUrl(dataDir) {
  const cluster = await openCluster(dataDir);
  return `postgres://postgres:${cluster.password}@127.0.0.1:${(await cluster.postmaster()).port}/postgres`;
}

/** Takes the options of `startServerProcess`, and gives that server with `beside` added. */
export async function startWithBystander(options = {}) {
  const server = await startServerProcess(options);
  const startAt = Date.now();
  const bystanderId = await createAutomation(server, {
    workflow: QUICK,
    trigger: { interval: { every: `${EVERY_MS / 1000}s`, startAt: new Date(startAt).toISOString() } },
  });
  const nextTick = () => startAt + Math.ceil((Date.now() - startAt) / EVERY_MS) * EVERY_MS;

  async function ticksRun(from, until) {
    const db = new pg.Client(server.databaseUrl ?? (await embeddedUrl(server.dataDir)));
    await db.connect();
    const { rowCount } = await db
      .query(
        `SELECT FROM occurrence WHERE automation_id = $1 AND due_at BETWEEN $2 AND $3 AND status = 'SUCCEEDED'`,
        [bystanderId, new Date(from), new Date(until)],
      )
      .finally(() => db.end());
    return rowCount;
  }

  /** Runs `load`. Gives its `value`, the server's `peakMb`, and `rows` for the missed ticks and that peak. */
  async function beside(work, load) {
    forgetPeakOf(server.pid);
    const from = nextTick();
    const value = await load();
    const until = nextTick();
    await sleep(until + EVERY_MS - Date.now());
    const due = (until - from) / EVERY_MS + 1;
    const missed = due - (await ticksRun(from, until));
    const peakMb = megabytesOf(server.pid, 'VmHWM');
    const rows = [
      {
        work: `${work}: ticks missed beside it`,
        ours: `${missed} of ${due}`,
        target: 'none',
        met: missed === 0,
      },
      {
        work: `${work}: peak memory`,
        ours: `${whole(peakMb)} MB`,
        target: 'under 1 GB',
        met: peakMb < MOST_MEGABYTES,
      },
    ];
    return { value, missed, peakMb, rows };
  }

  return Object.assign(server, { bystanderId, beside, [Symbol.asyncDispose]: () => server.close() });
}
