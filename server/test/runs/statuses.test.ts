import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { createAutomation, noticesOf, runOnce } from '../support/automations.ts';
import { cancelRun, edges, endedRun, parkedRun, runToEnd, saveWorkflow, startRun } from '../support/runs.ts';
import { startTestApp } from '../support/test-app.ts';
import { addProbe, ask, body, fail, probe, statusesOf } from './fixtures.ts';

const app = await startTestApp();
const tool = addProbe(app);
beforeEach(tool.reset);
afterAll(app.close);

const read = async (id, fields) => (await app.graphql(`{ run(id: "${id}") { ${fields} } }`)).run;
const TOLERATED = 'toleratedFailures toleratedOutOf';
const called = (name) => expect.poll(() => tool.calls, { timeout: 30_000 }).toContain(name);
const roll = (items, options = {}) => ({
  id: 'roll',
  kind: 'map',
  items,
  maxFailures: 100,
  body: body(probe('', '{{ item }}')),
  ...options,
});

describe('tolerated failures', () => {
  test('are counted on the node and on the run', async () => {
    tool.broken.add('2').add('7');
    const { id } = await runToEnd(app, { nodes: [roll([1, 2, 3, 4, 5, 6, 7, 8, 9, 10])] });
    const tally = { status: 'SUCCEEDED', toleratedFailures: 2, toleratedOutOf: 10 };
    expect(await read(id, `status ${TOLERATED} nodes { status ${TOLERATED} }`)).toEqual({
      ...tally,
      nodes: [tally],
    });
  });

  test('add up from any depth, across a park, and a failure inside a failure counts once', async () => {
    tool.broken.add('b');
    const inner = await saveWorkflow(app, {
      nodes: [roll(['a', 'b']), fail('soft', { onError: 'continue' })],
    });
    const nodes = [
      roll([1, 2], { body: { kind: 'subgraph', workflow: inner } }),
      roll(['b', 'b'], { id: 'doomed', onError: 'continue' }),
      { id: 'nap', kind: 'tool', tool: 'sleep', args: { duration: '1s' } },
    ];
    const { id } = await runToEnd(app, { nodes, edges: edges('roll nap', 'doomed nap') });
    expect(await read(id, `status ${TOLERATED}`)).toEqual({
      status: 'SUCCEEDED',
      toleratedFailures: 5,
      toleratedOutOf: null,
    });
  });

  test.each([
    ['maxFailures', {}],
    ['onError on its body', { maxFailures: 0, body: body(probe('', '{{ item }}', { onError: 'continue' })) }],
  ])('a node whose every item failed fails, in spite of %s', async (_name, options) => {
    tool.broken.add('1').add('2');
    const run = await runToEnd(app, { nodes: [roll([1, 2], options)] });
    expect([run.status, run.error.message, tool.calls]).toEqual(['FAILED', 'roll[0]: 1 broke', ['1', '2']]);
    expect((await read(run.id, TOLERATED)).toleratedFailures).toBe(0);
  });

  test('are counted by the migration for runs that had ended before it', async () => {
    tool.broken.add('b');
    const nodes = [roll(['a', 'b']), roll(['b', 'b'], { id: 'doomed', onError: 'continue' })];
    const { id } = await runToEnd(app, { nodes });
    await app.db.prisma.run.update({ where: { id }, data: { toleratedFailures: 0 } });
    const migration = readFileSync('prisma/migrations/0012_run_outcomes/migration.sql', 'utf8');
    await app.db.query(migration.slice(migration.indexOf('WITH failed')));
    expect((await read(id, TOLERATED)).toleratedFailures).toBe(2);
  });

  test('an empty list is no failure', async () => {
    expect((await runToEnd(app, { nodes: [roll([])] })).status).toBe('SUCCEEDED');
  });
});

describe('cleaning up', () => {
  const STATE = 'status cleaningUp cancelledBy { name } failedCleanups { path error { code } }';
  const bracket = {
    nodes: [
      probe('work', 'work'),
      probe('tidy', 'tidy', { always: true }),
      probe('tell', 'tell', { always: true }),
    ],
    edges: edges('work tidy', 'tidy tell'),
  };
  const start = async (workflow = bracket) => startRun(app, await saveWorkflow(app, workflow));
  const cancelTaken = (id, count) =>
    expect
      .poll(() => app.db.prisma.runEvent.count({ where: { runId: id, type: 'cancel' } }), { timeout: 30_000 })
      .toBe(count);

  test('is a state that names who cancelled, and a second cancel shows as cleanup that did not finish', async () => {
    const sam = await app.as('operator', { name: 'Sam' });
    tool.hold('work');
    tool.hold('tidy');
    const id = await start();
    await called('work');
    await cancelRun(sam, id);
    await called('tidy');
    const cancelledBy = { name: 'Sam' };
    expect(await read(id, STATE)).toEqual({
      status: 'RUNNING',
      cleaningUp: true,
      cancelledBy,
      failedCleanups: [],
    });
    await cancelRun(app, id);
    await endedRun(app, id);
    expect(await read(id, STATE)).toEqual({
      status: 'CANCELLED',
      cleaningUp: false,
      cancelledBy,
      failedCleanups: [{ path: 'tidy', error: { code: 'cancelled' } }],
    });
    expect(tool.calls).toEqual(['work', 'tidy', 'tell']);
  });

  test('neither a first cancel nor one that asks to spare it stops cleanup in progress', async () => {
    tool.broken.add('work');
    const release = tool.hold('tidy');
    const id = await start();
    await called('tidy');
    await cancelRun(app, id);
    await app.graphql(
      `mutation { cancelRun(commandId: "${randomUUID()}", runId: "${id}", stopCleanup: false) { duplicate } }`,
    );
    await cancelTaken(id, 1);
    release();
    expect(statusesOf(await endedRun(app, id))).toEqual({
      work: 'FAILED',
      tidy: 'SUCCEEDED',
      tell: 'SUCCEEDED',
    });
    await cancelTaken(id, 1);
  });

  test("a first cancel withdraws a cleanup node's open wait", async () => {
    const id = await start({ nodes: [ask('tidy', { always: true })] });
    await parkedRun(app, id);
    await cancelRun(app, id);
    expect(await endedRun(app, id)).toMatchObject({ status: 'CANCELLED', waits: [] });
  });

  test('a cleanup that failed is listed, at any depth', async () => {
    tool.hold('work');
    tool.broken.add('tidy');
    const id = await start({
      nodes: [roll([1], { body: { kind: 'subgraph', workflow: await saveWorkflow(app, bracket) } })],
    });
    await called('work');
    await cancelRun(app, id);
    await endedRun(app, id);
    expect(await read(id, 'status failedCleanups { path error { message } }')).toEqual({
      status: 'CANCELLED',
      failedCleanups: [{ path: 'roll[0]/tidy', error: { message: 'tidy broke' } }],
    });
  });

  test("a cleanup that failed is in the notice of its automation's failure", async () => {
    tool.broken.add('work').add('tidy');
    const id = await createAutomation(app, { workflow: bracket });
    await runOnce(app, id);
    expect(await noticesOf(app, id)).toMatchObject([
      { body: 'work: work broke\nThe cleanup node tidy did not finish: tidy broke' },
    ]);
  });

  test('a cancel without cleanup starts nothing', async () => {
    const id = await start({ ...bracket, nodes: [ask('work'), ...bracket.nodes.slice(1)] });
    await parkedRun(app, id);
    await app.db.sqlTransaction((tx) => app.runs.cancel(tx, id, { withoutCleanup: true }));
    expect(statusesOf(await endedRun(app, id))).toEqual({
      work: 'CANCELLED',
      tidy: 'SKIPPED',
      tell: 'SKIPPED',
    });
  });
});
