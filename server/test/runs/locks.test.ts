import * as fc from 'fast-check';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { rule } from '../../src/runs/locks/rules.ts';
import {
  answerWait,
  cancelRun,
  chain,
  edges,
  endedRun,
  parkedRun,
  readRun,
  runToEnd,
  runWhen,
  saveWorkflow,
  startRun,
} from '../support/runs.ts';
import { addSshServer } from '../support/sshd.ts';
import { startTestApp } from '../support/test-app.ts';
import { addProbe, ask, body, fail, probe, set } from './fixtures.ts';

const app = await startTestApp();
const second = await startTestApp({ databaseUrl: app.databaseUrl });
const tool = addProbe(app);
second.tools.add(await app.tools.get('probe'));
afterAll(() => second.close().then(app.close));
beforeEach(() => tool.reset());

const start = async (workflow) => startRun(app, await saveWorkflow(app, workflow));
const sub = async (id, lock, workflow) => ({
  id,
  kind: 'subgraph',
  lock,
  workflow: await saveWorkflow(app, workflow),
});
const locks = async () =>
  (await app.graphql('{ locks { name holder { path run { id } } queue { run { id } } } }')).locks;
const asked = (id) => runWhen(app, id, ({ status, waits }) => status === 'WAITING' && waits.length > 0);
const answer = async (id) => answerWait(app, (await asked(id)).waits[0].id, 'RESUME');

test('a lock outlives a park, and is given in the order of asking to nodes that hold no worker', async () => {
  const holder = await start({ nodes: [ask('hold', { lock: 'DB' })] });
  await asked(holder);
  const waiters = [];
  for (const name of ['a', 'b', 'c'])
    waiters.push(
      (await parkedRun(app, await start({ nodes: [probe('work', name, { lock: ' {{ "db" }} ' })] }))).id,
    );
  expect(await locks()).toEqual([
    {
      name: 'db',
      holder: { path: 'hold', run: { id: holder } },
      queue: waiters.map((id) => ({ run: { id } })),
    },
  ]);
  const { run } = await app.graphql(
    `{ run(id: "${waiters[0]}") { nodes { waitingFor } awaitedLocks { holder { run { id } } } } }`,
  );
  expect(run).toEqual({
    nodes: [{ waitingFor: 'the lock "db"' }],
    awaitedLocks: [{ holder: { run: { id: holder } } }],
  });
  await cancelRun(app, waiters[1]);
  await endedRun(app, waiters[1]);
  await answer(holder);
  await endedRun(app, waiters[2]);
  expect([tool.calls, await locks()]).toEqual([['a', 'c'], []]);
});

test('it is released after the cleanup inside its node, however that ends', async () => {
  const release = tool.hold('cleanup');
  const holder = await start({
    nodes: [await sub('all', 'one', chain(ask('gate'), probe('tidy', 'cleanup', { always: true })))],
  });
  await asked(holder);
  const next = await start({ nodes: [probe('work', 'next', { lock: 'one' })] });
  await cancelRun(app, holder);
  await expect.poll(() => tool.calls).toEqual(['cleanup']);
  expect((await parkedRun(app, next)).status).toBe('WAITING');
  release();
  expect((await endedRun(app, next)).status).toBe('SUCCEEDED');
  await runToEnd(app, { nodes: [fail('broken', { lock: 'one', retries: 1, retryDelay: '1ms' })] });
  expect(await locks()).toEqual([]);
});

test('a timeout counts the wait, and nothing is undone for a node that never had its lock', async () => {
  const holder = await start({ nodes: [ask('hold', { lock: 'busy' })] });
  await asked(holder);
  const run = await runToEnd(
    app,
    chain(
      probe('drain', 'drain', { lock: 'busy', timeout: '1s' }),
      probe('undrain', 'undrain', { undoes: 'drain' }),
    ),
  );
  expect([run.error, tool.calls]).toEqual([
    { code: 'timeout', message: 'drain: It did not get the lock "busy" within 1s.' },
    [],
  ]);
  await answer(holder);
});

test('nodes inside the holder take it again, one at a time', async () => {
  const release = tool.hold('0');
  const each = {
    id: 'each',
    kind: 'map',
    items: [0, 1],
    concurrency: 2,
    body: body(probe('', '{{ item }}', { lock: 'outer' })),
  };
  const id = await start({ nodes: [await sub('all', 'outer', { nodes: [each] })] });
  await expect.poll(async () => [tool.calls, (await locks())[0]?.queue.length]).toEqual([['0'], 1]);
  release();
  expect([(await endedRun(app, id)).status, tool.calls]).toEqual(['SUCCEEDED', ['0', '1']]);
});

test('a deadlock fails one party, and names the circle', async () => {
  const taking = async (outer, inner) =>
    start({ nodes: [await sub('outer', outer, chain(ask('gate'), set('inner', 1, { lock: inner })))] });
  const ids = [await taking('left', 'right'), await taking('right', 'left')];
  await Promise.all(ids.map(asked));
  await answer(ids[0]);
  await expect.poll(async () => (await locks()).flatMap(({ queue }) => queue)).toHaveLength(1);
  await answer(ids[1]);
  const [first, last] = await Promise.all(ids.map((id) => endedRun(app, id)));
  expect([first.status, last.error.code]).toEqual(['SUCCEEDED', 'deadlock']);
  expect(last.error.message).toContain('the lock "left", whose holder waits for "right"');
});

test('two rolls on two workers never work on one server together', async () => {
  const sshd = await addSshServer(app, { name: 'web-0', tags: ['web'] });
  for (let n = 1; n < 6; n++) await sshd.register(app, { name: `web-${n}`, tags: ['web'] });
  const work = { kind: 'script', env: { S: '{{ server.name }}' }, run: 'mkdir "$S"; sleep 0.05; rmdir "$S"' };
  const workflows = [
    { nodes: [{ id: 'roll', ...work, tag: 'web', lock: 'server:{{ server.name }}', concurrency: 6 }] },
    {
      nodes: [
        {
          id: 'roll',
          kind: 'map',
          tag: 'web',
          batches: [1, '50%'],
          body: { ...work, server: '{{ item }}', withinTag: 'web', lock: 'server:{{ item }}' },
        },
      ],
    },
  ];
  const runs = await Promise.all(
    [...workflows, ...workflows, ...workflows].map((workflow) => runToEnd(app, workflow)),
  );
  expect(runs.map(({ error }) => error)).toEqual(runs.map(() => null));
  await sshd.close();
});

test('a lock whose name does not read the server is held by the whole node', async () => {
  const holder = await start({ nodes: [ask('hold', { lock: 'server:all' })] });
  await asked(holder);
  const id = await start({
    nodes: [{ id: 'roll', kind: 'script', tag: 'web', lock: 'server:all', run: 'true' }, set('other')],
    edges: edges(),
  });
  await parkedRun(app, id);
  expect([(await locks())[0].queue.length, (await readRun(app, id)).node.other.status]).toEqual([
    1,
    'SUCCEEDED',
  ]);
  await Promise.all([cancelRun(app, id), answer(holder)]);
});

test('whatever the order of nested locks, nobody shares one and everyone ends', async () => {
  const parties = fc.array(fc.array(fc.constantFrom('a', 'b', 'c'), { minLength: 1, maxLength: 3 }), {
    minLength: 2,
    maxLength: 5,
  });
  await fc.assert(
    fc.asyncProperty(
      parties,
      fc.array(fc.nat(), { minLength: 40, maxLength: 40 }),
      async (wants, choices) => {
        let claims = [];
        let active = wants.map((names, runId) => ({ runId: String(runId), names, depth: 0 }));
        const end = (runId) => {
          claims = claims.filter((claim) => claim.runId !== runId);
          active = active.filter((party) => party.runId !== runId);
        };
        while (active.length > 0) {
          const able = active.filter(({ runId }) =>
            claims.every((claim) => claim.runId !== runId || claim.isHeld),
          );
          const party = able[(choices.pop() ?? 0) % able.length];
          if (party?.depth === party?.names.length && party) end(party.runId);
          else if (party)
            claims.push({
              runId: party.runId,
              name: party.names[party.depth++],
              path: Array(party.depth).fill('n').join('/'),
              isHeld: false,
            });
          const { granted, deadlocked } = rule(claims);
          expect(able.length + granted.length + deadlocked.length).toBeGreaterThan(0);
          for (const claim of granted) claim.isHeld = true;
          for (const { claim, circle } of deadlocked) {
            expect(new Set(circle).size).toBeGreaterThan(1);
            end(claim.runId);
          }
          for (const held of Map.groupBy(
            claims.filter(({ isHeld }) => isHeld),
            ({ name }) => name,
          ).values())
            expect(new Set(held.map(({ runId }) => runId)).size).toBe(1);
        }
      },
    ),
    { seed: 18, numRuns: 1000 },
  );
});
