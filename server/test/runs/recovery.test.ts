import { describe, expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import {
  answerWait,
  cancelRun,
  edges,
  endedRun,
  eventsOf,
  parkedRun,
  readRun,
  runToEnd,
  runWhen,
  saveWorkflow,
  startRun,
} from '../support/runs.ts';
import { startServerProcess } from '../support/server-process.ts';
import { startTestApp } from '../support/test-app.ts';
import { addProbe, ask, probe, set } from './fixtures.ts';

async function open(options = {}) {
  const app = await startTestApp({ logLevel: 'silent', pollIntervalMs: 100, ...options });
  let closing;
  const close = () => (closing ??= app.close());
  onTestFinished(close);
  return { ...app, close, tool: addProbe(app) };
}

test('a wait in a subgraph in a map item survives kill -9 and finishes on another worker', async () => {
  const api = await open({ worker: false });
  const worker = await startServerProcess({ command: 'worker', databaseUrl: api.databaseUrl });
  onTestFinished(worker.close);
  const workflow = await saveWorkflow(api, {
    nodes: [set('before'), ask('gate')],
    edges: edges('before gate'),
  });
  const map = {
    id: 'each',
    kind: 'map',
    items: [1, 2],
    concurrency: 2,
    body: { kind: 'subgraph', workflow },
  };
  const run = await parkedRun(api, await startRun(api, await saveWorkflow(api, { nodes: [map] })));
  await worker.kill('SIGKILL');

  for (const wait of run.waits) await answerWait(api, wait.id, 'RESUME', wait.path);
  api.startWorker();
  expect((await endedRun(api, run.id)).output).toEqual(['each[0]/gate', 'each[1]/gate']);
  const starts = (await eventsOf(api, run.id)).filter(
    (event) => event.path?.endsWith('before') && event.nodeStatus === 'RUNNING',
  );
  expect(starts).toHaveLength(2);
});

describe('a holder that loses its run', () => {
  async function takeOver(options) {
    const first = await open({ workerSlots: 1 });
    const release = first.tool.hold('work');
    const nodes = [probe('work', 'work', options), probe('next', 'next')];
    const id = await startRun(first, await saveWorkflow(first, { nodes, edges: edges('work next') }));
    await expect.poll(() => first.tool.calls).toEqual(['work']);
    // A second worker's claim, as after a lease that ran out while the first was frozen.
    const second = await open({ databaseUrl: first.databaseUrl });
    await second.db.sqlTransaction(async (tx) => {
      const [{ job }] = await tx.query(
        'UPDATE run SET job_id = gen_random_uuid() WHERE id = $1 RETURNING job_id AS job',
        [id],
      );
      await (await second.jobs.queue('run')).add(tx, [{ id: job, data: { runId: id } }]);
    });
    const run = await endedRun(second, id);
    const events = await eventsOf(second, id);
    release();
    await second.close();
    await expect.poll(() => first.db.query(`SELECT 1 FROM pgboss.job WHERE name = 'run'`)).toEqual([]);
    expect(await eventsOf(first, id)).toEqual(events);
    expect(first.tool.calls).toEqual(['work']);
    return { run, secondCalls: second.tool.calls };
  }

  test('writes and starts nothing more, and its node fails as outcome_unknown', async () => {
    expect(await takeOver({})).toMatchObject({
      run: { error: { code: 'outcome_unknown' } },
      secondCalls: [],
    });
  });

  test('has its repeatable node run again', async () => {
    expect(await takeOver({ repeatable: true })).toMatchObject({
      run: { status: 'SUCCEEDED' },
      secondCalls: ['work', 'next'],
    });
  });
});

test('a worker that stops lets its nodes finish, and leaves the rest to another', async () => {
  const api = await open({ worker: false });
  const leaving = await open({ databaseUrl: api.databaseUrl });
  const release = leaving.tool.hold('work');
  const nodes = [probe('work', 'work'), probe('next', 'next')];
  const id = await startRun(api, await saveWorkflow(api, { nodes, edges: edges('work next') }));
  await expect.poll(() => leaving.tool.calls).toEqual(['work']);
  const stopped = Promise.all(leaving.runs.background.map((work) => work.stop()));
  release();
  await stopped;
  expect(await readRun(api, id)).toMatchObject({ status: 'QUEUED', node: { work: { status: 'SUCCEEDED' } } });
  api.startWorker();
  expect((await endedRun(api, id)).status).toBe('SUCCEEDED');
  expect([leaving.tool.calls, api.tool.calls]).toEqual([['work'], ['next']]);
});

test('a run whose job has vanished gets a new one', async () => {
  const app = await open({ worker: false });
  const id = await startRun(app, await saveWorkflow(app, { nodes: [set('a')] }));
  await app.db.query('DELETE FROM pgboss.job');
  app.startWorker();
  expect((await endedRun(app, id)).status).toBe('SUCCEEDED');
});

test('with notifications off, jobs, events and cancel still cross processes', async () => {
  const api = await open({ worker: false, notifications: false });
  const worker = await open({ databaseUrl: api.databaseUrl, notifications: false });
  worker.tool.hold('work');
  const id = await startRun(api, await saveWorkflow(api, { nodes: [probe('work', 'work')] }));
  const events = eventsOf(api, id);
  await runWhen(api, id, (run) => run.node.work.status === 'RUNNING');
  await cancelRun(api, id);
  expect((await events).at(-1).runStatus).toBe('CANCELLED');
});

test('a run rides out the loss of every database connection', async () => {
  const app = await open();
  const release = app.tool.hold('work');
  const nodes = [probe('work', 'work'), probe('next', 'next')];
  const id = await startRun(app, await saveWorkflow(app, { nodes, edges: edges('work next') }));
  const events = eventsOf(app, id);
  await expect.poll(() => app.tool.calls).toEqual(['work']);
  await app.db.query(
    'SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()',
  );
  release();
  expect((await events).at(-1).runStatus).toBe('SUCCEEDED');
  expect(app.tool.calls).toEqual(['work', 'next']);
});

test('a row that the database refuses ends its own run and no other', async () => {
  const app = await open();
  await app.db.query(`ALTER TABLE run_event ADD CHECK (path <> 'poison')`);
  const [bad, good] = await Promise.all(['poison', 'fine'].map((id) => runToEnd(app, { nodes: [set(id)] })));
  expect([bad.error.code, good.status]).toEqual(['internal_error', 'SUCCEEDED']);
});

test('a node that loses the database before its effect starts again, and one in its effect does not', async () => {
  const app = await open();
  const calls = { before: 0, during: 0 };
  for (const name of Object.keys(calls)) {
    app.tools.add({
      name,
      description: 'Loses its database connection on the first call.',
      parameters: z.object({}),
      isRepeatable: () => name === 'before',
      async execute() {
        if (++calls[name] === 1) await app.db.query('SELECT pg_terminate_backend(pg_backend_pid())');
        return name;
      },
    });
  }
  const statusOf = async (tool) => (await runToEnd(app, { nodes: [{ id: 'a', kind: 'tool', tool }] })).status;
  expect([await statusOf('before'), await statusOf('during')]).toEqual(['SUCCEEDED', 'FAILED']);
  expect(calls).toEqual({ before: 2, during: 1 });
});
