import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll, afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { CallQueue } from '../../src/runs/calls/call-queue.ts';
import { readIn } from '../ssh/helpers.ts';
import { cancelRun, endedRun, runToEnd, saveWorkflow, startRun } from '../support/runs.ts';
import { startModelServer } from '../support/model-server.ts';
import { startSshd } from '../support/sshd.ts';
import { startTestApp } from '../support/test-app.ts';
import { addProbe, body, probe, set, sleep, statusesOf } from './fixtures.ts';

/** `/held` is answered only by `release`. */
const held = [];
let mostHeld = 0;
const site = createServer((request, response) => {
  if (request.url === '/held') mostHeld = Math.max(mostHeld, held.push(response));
  else response.end('quick');
});
await once(site.listen(0, '127.0.0.1'), 'listening');
const host = `127.0.0.1:${site.address().port}`;
const release = (count = Infinity) => held.splice(0, count).forEach((response) => response.end('late'));
const request = (id, path, options = {}, args = {}) => ({
  id,
  kind: 'tool',
  tool: 'http_request',
  args: { url: `http://${host}${path}`, ...args },
  ...options,
});
const flood = (count, each = request('', '/held')) => ({
  nodes: [
    {
      id: 'each',
      kind: 'map',
      items: Array.from({ length: count }, () => 0),
      concurrency: count,
      body: body(each),
    },
  ],
});
const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 });

afterEach(() => {
  release();
  mostHeld = 0;
});
afterAll(() => site.close());

async function appWith(config) {
  const app = await startTestApp({ allowHosts: [host], ...config });
  onTestFinished(app.close);
  const start = async (workflow) => startRun(app, await saveWorkflow(app, workflow));
  const nodeAt = async (id, path) =>
    (await app.graphql(`{ run(id: "${id}") { node(path: "${path}") { status waitingFor } } }`)).run.node;
  return { app, start, nodeAt };
}

async function releasingUntilEnded(app, id) {
  const releasing = setInterval(release, 10);
  return endedRun(app, id).finally(() => clearInterval(releasing));
}

describe("a worker's outside calls", () => {
  const QUEUED = { status: 'WAITING', waitingFor: 'room for another call on its worker' };

  test('are bounded, say that they wait, and leave room for a short call of another workflow', async () => {
    const { app, start, nodeAt } = await appWith({ workerCalls: 10 });
    const id = await start(flood(40));
    await eventually(async () => expect([held.length, await nodeAt(id, 'each[39]')]).toEqual([9, QUEUED]));
    expect((await runToEnd(app, { nodes: [request('short', '/quick')] })).status).toBe('SUCCEEDED');
    expect([(await releasingUntilEnded(app, id)).status, mostHeld]).toEqual(['SUCCEEDED', 9]);
  });

  test('start their timeouts when they do, also after their run gave up its slot', async () => {
    const { app, start, nodeAt } = await appWith({ workerCalls: 1, workerSlots: 2 });
    const blocker = await start({ nodes: [request('long', '/held')] });
    await eventually(() => expect(held).toHaveLength(1));
    const id = await start({ nodes: [request('late', '/quick', { timeout: '3s' }, { timeout: '3s' })] });
    await eventually(async () => expect(await nodeAt(id, 'late')).toEqual(QUEUED));
    // This needs the slot too, and outlasts both timeouts.
    expect((await runToEnd(app, { nodes: [sleep('nap', '3s')] })).status).toBe('SUCCEEDED');
    release();
    await endedRun(app, blocker);
    expect((await endedRun(app, id)).status).toBe('SUCCEEDED');
  });

  test('still time out once they have started', async () => {
    const { app, start, nodeAt } = await appWith({ workerCalls: 1 });
    await start({ nodes: [request('long', '/held')] });
    await eventually(() => expect(held).toHaveLength(1));
    const id = await start({ nodes: [request('late', '/held', { timeout: '1s' })] });
    await eventually(async () => expect(await nodeAt(id, 'late')).toEqual(QUEUED));
    release(1);
    expect((await endedRun(app, id)).error.code).toBe('timeout');
  });

  test('are withdrawn from the queue by a cancel, or by a failure beside them', async () => {
    const { app, start, nodeAt } = await appWith({ workerCalls: 1 });
    const tool = addProbe(app);
    const breakIt = tool.hold('beside');
    tool.broken.add('beside');
    await start({ nodes: [request('long', '/held')] });
    await eventually(() => expect(held).toHaveLength(1));
    const cancelled = await start({ nodes: [request('late', '/held')] });
    const failed = await start({ nodes: [request('late', '/held'), probe('beside', 'beside')] });
    for (const id of [cancelled, failed])
      await eventually(async () => expect(await nodeAt(id, 'late')).toEqual(QUEUED));
    await cancelRun(app, cancelled);
    breakIt();
    expect(statusesOf(await endedRun(app, cancelled))).toEqual({ late: 'CANCELLED' });
    expect(statusesOf(await endedRun(app, failed))).toEqual({ late: 'CANCELLED', beside: 'FAILED' });
    release();
    expect((await runToEnd(app, { nodes: [request('next', '/quick')] })).status).toBe('SUCCEEDED');
  });

  test('find a server as it is when their turn comes', async () => {
    const { app, start, nodeAt } = await appWith({ workerCalls: 1 });
    const sshd = await startSshd();
    onTestFinished(() => sshd.close());
    await sshd.register(app, { name: 'web-1', tags: ['web'] });
    await start({ nodes: [request('long', '/held')] });
    await eventually(() => expect(held).toHaveLength(1));
    const id = await start({
      nodes: [{ id: 's', kind: 'script', server: 'web-1', withinTag: 'web', run: 'true' }],
    });
    await eventually(async () => expect(await nodeAt(id, 's')).toEqual(QUEUED));
    await sshd.register(app, { name: 'web-1', tags: ['retired'] });
    release();
    expect((await endedRun(app, id)).error.code).toBe('server_outside_tag');
  });

  test('include those to a model', async () => {
    const { app, start, nodeAt } = await appWith({ workerCalls: 1 });
    const model = await startModelServer();
    onTestFinished(() => model.close());
    await model.saveKey(app, { shared: true });
    await start({ nodes: [request('long', '/held')] });
    await eventually(() => expect(held).toHaveLength(1));
    const id = await start({ nodes: [{ id: 'ask', kind: 'agent', prompt: 'Go.' }] });
    await eventually(async () => expect(await nodeAt(id, 'ask')).toEqual(QUEUED));
    await cancelRun(app, id);
    release();
  });

  test('do not make a map start all of its items at once', async () => {
    const { app, start, nodeAt } = await appWith({ workerCalls: 10 });
    const id = await start(flood(2500));
    await eventually(async () => expect(await nodeAt(id, 'each[1900]')).toEqual(QUEUED));
    expect((await nodeAt(id, 'each[2499]')).status).toBe('PENDING');
    await cancelRun(app, id);
    expect((await endedRun(app, id)).status).toBe('CANCELLED');
  });
});

test('runs that wait for a session on one server say so, and leave slots for other work', async () => {
  const { app, start, nodeAt } = await appWith({ workerSlots: 4 });
  const sshd = await startSshd({ settings: { MaxSessions: 1 } });
  onTestFinished(() => sshd.close());
  await sshd.register(app, { name: 'busy' });
  // One session on each of its 32 connections is all that this server gives.
  const script = {
    id: 's',
    kind: 'script',
    server: 'busy',
    run: 'echo >> began; while [ ! -e go ]; do sleep 0.5; done',
  };
  const filler = await start(flood(32, script));
  await eventually(() => expect(readIn(sshd, 'began')).toHaveLength(32));
  const workflow = await saveWorkflow(app, { nodes: [script] });
  const ids = await Promise.all(Array.from({ length: 8 }, () => startRun(app, workflow)));
  for (const id of ids) {
    await eventually(async () =>
      expect(await nodeAt(id, 's')).toEqual({ status: 'WAITING', waitingFor: 'a free session on busy' }),
    );
  }
  expect((await runToEnd(app, { nodes: [set('bystander')] })).status).toBe('SUCCEEDED');
  writeFileSync(join(sshd.home, 'go'), '');
  for (const id of [filler, ...ids]) expect((await endedRun(app, id)).status).toBe('SUCCEEDED');
  expect(readIn(sshd, 'began')).toHaveLength(40);
});

test('a queue never passes its size, wastes no place, and serves the run that holds fewest', async () => {
  const SIZE = 10;
  const step = fc.oneof(
    {
      weight: 3,
      arbitrary: fc.record({ run: fc.constantFrom('a', 'b', 'c'), node: fc.constantFrom('x', 'y') }),
    },
    { weight: 2, arbitrary: fc.nat() },
  );
  const property = fc.asyncProperty(fc.array(step, { minLength: 40, maxLength: 120 }), async (steps) => {
    const queue = new CallQueue(SIZE);
    const calls = [];
    const holding = (like = () => true) => calls.filter((call) => call.holds && like(call)).length;
    const mayStart = ({ node }) => holding() < (holding((call) => call.node === node) > 0 ? SIZE - 1 : SIZE);
    const heldBy = ({ run }) => holding((call) => call.run === run);
    for (const next of steps) {
      if (typeof next === 'number') calls.splice(next % (calls.length || 1), 1)[0]?.turn.end();
      else {
        const call = { ...next, turn: queue.join(next) };
        call.holds = !call.turn.waiting;
        void call.turn.waiting?.then(() => (call.wasAdmitted = true));
        calls.push(call);
      }
      await Promise.resolve();
      const rivals = calls.filter((call) => !call.holds && mayStart(call));
      const served = calls.filter((call) => call.wasAdmitted && !call.holds);
      if (served.length === 1) expect(heldBy(served[0])).toBe(Math.min(...rivals.map(heldBy)));
      for (const call of served) call.holds = true;
      expect(holding()).toBeLessThanOrEqual(SIZE);
      expect(calls.filter((call) => !call.holds && mayStart(call))).toEqual([]);
    }
  });
  await fc.assert(property, { seed: 15, numRuns: 100 });
});
