// 5,000 automations at 10s, of one `set` node each, on one worker.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { QUICK } from '../../server/test/support/automations.ts';
import { saveWorkflow } from '../../server/test/support/runs.ts';
import { startServerProcess } from '../../server/test/support/server-process.ts';
import { startTestApp } from '../../server/test/support/test-app.ts';
import { millis, percentile, whole } from './support/figures.ts';

const COUNT = 5000;
const EVERY_MS = 10_000;
/** The worker first makes up for the ticks that came due while the automations were being made. */
const WARM_UP_MS = 2 * EVERY_MS;

/** Every occurrence due in a window, and how long after its tick a worker began its run. */
async function watch({ spreadMs, windowMs }) {
  const app = await startTestApp({ worker: false });
  let server;
  try {
    const workflowId = await saveWorkflow(app, QUICK);
    const anchor = Date.now();
    await pLimit(8).map(Array(COUNT).keys(), (index) => {
      const startAt = new Date(anchor + (index * spreadMs) / COUNT).toISOString();
      const input = { workflowId, trigger: { interval: { every: '10s', startAt } } };
      return app.automations.create(app.admin, { commandId: randomUUID(), input });
    });
    server = await startServerProcess({ databaseUrl: app.databaseUrl });
    const from = new Date(Date.now() + WARM_UP_MS);
    await sleep(WARM_UP_MS + windowMs + EVERY_MS);
    const rows = await app.db.query(
      `SELECT o.missed_ticks AS missed, extract(epoch FROM r.started_at - o.due_at)::float * 1000 AS late
       FROM occurrence o JOIN run r ON r.id = o.run_id
       WHERE o.due_at >= $1 AND o.due_at < $2 AND o.status = 'SUCCEEDED'`,
      [from, new Date(+from + windowMs)],
    );
    const late = rows.map((row) => row.late);
    const expected = (COUNT * windowMs) / EVERY_MS;
    return {
      ticks: `${whole(rows.length)} of ${whole(expected)} ticks ran`,
      complete: rows.length === expected && rows.every(({ missed }) => missed === 0),
      p99: percentile(late, 0.99),
      lateness: `p50 ${millis(percentile(late, 0.5))}, p99 ${millis(percentile(late, 0.99))}, max ${millis(percentile(late, 1))}`,
    };
  } finally {
    await server?.close();
    await app.close();
  }
}

export async function measure() {
  const spread = await watch({ spreadMs: EVERY_MS, windowMs: 120_000 });
  const unison = await watch({ spreadMs: 0, windowMs: 30_000 });
  return [
    {
      work: '5,000 automations at 10s, evenly spread, for two minutes',
      ours: spread.ticks,
      target: 'none missed',
      met: spread.complete,
    },
    {
      work: 'From a tick to the start of its run',
      ours: spread.lateness,
      target: 'p99 under 1 s',
      met: spread.p99 < 1000,
    },
    {
      work: 'The same, all due at one instant, for 30 s',
      ours: unison.ticks,
      result: unison.lateness,
      target: 'none missed',
      met: unison.complete,
    },
  ];
}
