import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { Alarm } from '../../../server/src/platform/background.ts';
import { saveWorkflow } from '../../../server/test/support/runs.ts';
import { startTestApp } from '../../../server/test/support/test-app.ts';
import { timed } from './figures.ts';
import { serveSide } from './side.ts';
import { chainOf, mapOf } from './workflows.ts';

const app = await startTestApp({ databaseUrl: process.argv[2] });
const changed = new Alarm();
app.feed.subscribe('runs', null, changed.ring);

const saved = new Map();
async function idOf(workflow) {
  const key = JSON.stringify(workflow);
  if (!saved.has(key)) saved.set(key, await saveWorkflow(app, workflow));
  return saved.get(key);
}

async function launch(workflowId, inputs = {}) {
  const request = { ownerId: app.admin.id, source: 'API', workflowId, inputs };
  return (await app.runs.launch(app.admin, randomUUID(), request)).result;
}

/** From the first launch until the last run has committed its end, or has parked. */
async function runAll(workflow, count, { inputs = {}, status = 'SUCCEEDED' } = {}) {
  const workflowId = await idOf(workflow);
  let ids;
  const elapsed = await timed(async () => {
    ids = await Promise.all(Array.from({ length: count }, () => launch(workflowId, inputs)));
    const busy = `SELECT 1 FROM run WHERE status IN ('QUEUED', 'RUNNING') AND id >= $1 LIMIT 1`;
    const [first] = ids.toSorted();
    while ((await app.db.query(busy, [first])).length > 0) await changed.sleep(100);
  });
  const check = 'SELECT count(*)::int FROM run WHERE id = ANY($1) AND status = $2';
  assert.deepEqual(await app.db.query(check, [ids, status]), [{ count }]);
  return elapsed;
}

serveSide({
  url: async () => app.url,
  save: idOf,
  chains: (count, length, size) => runAll(chainOf(length, size), count),
  map: (count, concurrency = count) =>
    runAll(mapOf(concurrency), 1, { inputs: { items: [...Array(count).keys()] } }),
  park: (count) =>
    runAll({ nodes: [{ id: 'gate', kind: 'interrupt', message: 'Go?' }] }, count, { status: 'WAITING' }),
  async followedChain(length) {
    const workflowId = await idOf(chainOf(length));
    return timed(async () => {
      const runId = await launch(workflowId);
      const pages = await Array.fromAsync(
        app.runs.follow({ runId, after: 0, logs: true }, new AbortController().signal),
      );
      assert.equal(pages.at(-1).at(-1).data.status, 'SUCCEEDED');
    });
  },
  jobCount: async () =>
    (await app.db.query(`SELECT count(*)::int FROM pgboss.job WHERE name = 'run'`))[0].count,
  peakMegabytes: async () => process.resourceUsage().maxRSS / 1024,
});
