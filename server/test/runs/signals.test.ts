import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { movableClock } from '../support/clock.ts';
import {
  answerWait,
  cancelRun,
  chain,
  edges,
  endedRun,
  parkedRun,
  readRun,
  runWhen,
  saveWorkflow,
  startRun,
} from '../support/runs.ts';
import { startTestApp } from '../support/test-app.ts';
import { addProbe, ask, fail, probe, set, sleep, statusesOf } from './fixtures.ts';

const HOUR = 3_600_000;
const clock = movableClock();
let app;
let probes;

beforeAll(async () => {
  app = await startTestApp({ clock, pollIntervalMs: 50 });
  probes = addProbe(app);
});
afterAll(() => app.close());
beforeEach(() => probes.reset());

const start = async (workflow) => startRun(app, await saveWorkflow(app, workflow));
const resolve = (id) => app.db.sqlTransaction((tx) => app.runs.resolve(tx, id));
const rowOf = (id) => app.db.prisma.run.findUnique({ where: { id } });
const called = (name) => expect.poll(() => probes.calls).toContain(name);
const heard = (runId) => expect.poll(() => app.db.prisma.runInbox.count({ where: { runId } })).toBe(0);

test('sleeps, timeouts and retry delays of parked runs go by the clock, and leave no job behind', async () => {
  const nap = await start(chain(sleep('nap', '2h'), set('after')));
  const gate = await start(chain(ask('gate', { timeout: '3h' })));
  const retried = await start(chain(fail('flaky', { retries: 1, retryDelay: '1h' })));
  for (const id of [nap, gate, retried]) await parkedRun(app, id);
  expect(await app.db.query(`SELECT FROM pgboss.job WHERE name = 'run'`)).toEqual([]);

  clock.advance(2 * HOUR - 1);
  expect((await endedRun(app, retried)).status).toBe('FAILED');
  expect((await readRun(app, nap)).status).toBe('WAITING');
  clock.advance(1);
  expect((await endedRun(app, nap)).output).toBe('after');
  expect((await readRun(app, gate)).status).toBe('WAITING');
  clock.advance(HOUR);
  expect((await endedRun(app, gate)).error.message).toBe('gate: Nobody answered within 3h.');
});

test('a node that works for an hour times out, however long it waited before', async () => {
  probes.hold('slow');
  const id = await start(chain(probe('slow', 'slow')));
  await called('slow');
  clock.advance(HOUR);
  expect((await endedRun(app, id)).error.code).toBe('timeout');
});

test('a resolve withdraws waits, lets work in progress finish, and starts only cleanup', async () => {
  const finish = probes.hold('busy');
  const id = await start({
    nodes: [
      probe('busy', 'busy'),
      probe('next', 'next'),
      ask('gate'),
      sleep('nap', '1h'),
      probe('restart', 'restart'),
      probe('undo', 'undo', { undoes: 'busy' }),
    ],
    edges: edges('busy next', 'gate restart', 'next undo'),
  });
  await called('busy');
  const { waits } = await runWhen(app, id, (run) => run.waits.length === 1);
  await resolve(id);
  await expect(answerWait(app, waits[0].id, 'RESUME')).rejects.toMatchObject({ code: 'wait_closed' });
  await runWhen(app, id, (run) => run.node.gate.status === 'CANCELLED');
  finish();

  const run = await endedRun(app, id);
  expect(statusesOf(run)).toEqual({
    busy: 'SUCCEEDED',
    next: 'SKIPPED',
    gate: 'CANCELLED',
    nap: 'CANCELLED',
    restart: 'SKIPPED',
    undo: 'SUCCEEDED',
  });
  expect(await rowOf(id)).toMatchObject({
    status: 'CANCELLED',
    resolvedAt: expect.any(Date),
    cancelledAt: null,
  });
});

test('a resolved run stays so through a park, and a cancel then spares its cleanup', async () => {
  const id = await start(
    chain(ask('gate'), probe('restart', 'restart'), sleep('settle', '1h', { always: true }), set('after')),
  );
  await parkedRun(app, id);
  await resolve(id);
  await runWhen(app, id, (run) => run.status === 'WAITING' && run.node.settle.status === 'WAITING');
  await cancelRun(app, id);
  await heard(id);
  clock.advance(HOUR);
  expect(statusesOf(await endedRun(app, id))).toMatchObject({ settle: 'SUCCEEDED', after: 'SKIPPED' });
  expect(probes.calls).toEqual([]);
});

test('work that fails after a resolve fails the run, which is not to be retried', async () => {
  const finish = probes.hold('busy');
  probes.broken.add('busy');
  const id = await start(chain(probe('busy', 'busy', { repeatable: true })));
  await called('busy');
  await resolve(id);
  await heard(id);
  finish();
  await endedRun(app, id);
  expect(await rowOf(id)).toMatchObject({ status: 'FAILED', repeatable: false });
});
