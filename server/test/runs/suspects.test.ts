import { afterAll, expect, test } from 'vitest';
import { createSuspects } from '../../src/runs/worker/suspects.ts';
import { saveWorkflow, startRun } from '../support/runs.ts';
import { startTestApp } from '../support/test-app.ts';

const api = await startTestApp({ worker: false });
afterAll(() => api.close());
const workflowId = await saveWorkflow(api, {
  nodes: [{ id: 'a', kind: 'tool', tool: 'set', args: { value: 1 } }],
});
const HOUR = 3_600_000;

/** Runs that have been through `deaths` deaths, as the claim after the last would find them. */
async function abandoned(count, deaths) {
  const ids = await Promise.all(Array.from({ length: count }, () => startRun(api, workflowId)));
  const record = JSON.stringify({ deaths: deaths - 1, strikes: 0, stage: 'running', seq: 0 });
  await api.db.query(`INSERT INTO run_checkpoint SELECT unnest($1::text[]), 'suspicion', $2`, [ids, record]);
  return ids.map((id) => ({ id, epoch: 0, wasAbandoned: true }));
}

const recordsOf = async (runs) =>
  (
    await api.db.query(`SELECT value FROM run_checkpoint WHERE run_id = ANY($1)`, [runs.map(({ id }) => id)])
  ).map(({ value }) => JSON.parse(value));

test.for([
  { count: 5, deaths: 2, together: 1 },
  { count: 40, deaths: 2, together: 5 },
  { count: 40, deaths: 3, together: 1 },
])(
  'of $count suspects of $deaths deaths, $together are tried at once',
  async ({ count, deaths, together }) => {
    const runs = await abandoned(count, deaths);
    const trials = await createSuspects(api.db, HOUR).lineUp(runs);
    const end = Promise.withResolvers();
    const done = [...trials.values()].map((trial) => trial(() => end.promise));
    const stages = async () =>
      (await recordsOf(runs)).map(({ stage }) => stage).sort((a, b) => a.localeCompare(b));
    await expect
      .poll(stages)
      .toEqual([...Array(together).fill('on trial'), ...Array(count - together).fill('waiting')]);
    end.resolve();
    await Promise.all(done);
    expect(await recordsOf(runs)).toEqual([]);
  },
);

test('a worker that has lost a run cannot change its record', async () => {
  const runs = await abandoned(1, 2);
  const [trial] = (await createSuspects(api.db, HOUR).lineUp(runs)).values();
  await api.db.query('UPDATE run SET epoch = 1 WHERE id = $1', [runs[0].id]);
  await expect(trial(() => Promise.reject(new Error('lost')))).rejects.toThrow('lost');
  expect(await recordsOf(runs)).toMatchObject([{ deaths: 1, stage: 'running' }]);
});
