import { randomBytes } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import {
  createAutomation,
  movableClock,
  QUICK,
  readAutomation,
  revise,
  runOnce,
  tool,
} from '../support/automations.ts';
import { runToEnd, saveWorkflow, startRun, endedRun } from '../support/runs.ts';
import { startTestApp } from '../support/test-app.ts';
import { SYSTEM_ACTOR } from '../../src/access/actor.ts';

const DAY_MS = 86_400_000;
/** Its instruction is JSON for its output, and anything else fails it. */
const ECHO = {
  nodes: [tool('echo', 'set', { value: '{{ inputs.say.it }}' }), { id: 'say', kind: 'input', type: 'json' }],
};

async function start() {
  const clock = movableClock();
  const app = await startTestApp({ clock });
  onTestFinished(app.close);
  const echoing = async (input, ...said) => {
    const id = await createAutomation(app, { workflow: ECHO, retry: { attempts: 1 }, ...input });
    for (const it of said) await runOnce(app, id, { inputs: { say: it === undefined ? {} : { it } } });
    return id;
  };
  const numbersOf = async (id) => (await readAutomation(app, id)).occurrences.map(({ number }) => number);
  return { app, clock, echoing, numbersOf };
}

test('only quiet successes go early, only where that was chosen, and none that is still needed', async () => {
  const { app, clock, echoing, numbersOf } = await start();
  const keepQuietFor = '1d';
  // Quiet, told, quiet, before a failure, failed, recovered, quiet, and `previous`.
  const chosen = await echoing(
    { keepQuietFor },
    'ok',
    { notify: true },
    'ok',
    'ok',
    undefined,
    'ok',
    'ok',
    'ok',
  );
  const unchosen = await echoing({}, 'ok', 'ok');
  const long = 'a word '.repeat(10_000);
  const growing = await echoing({ keepQuietFor, context: 'GROWING' }, long, long, long, 'ok');

  clock.advance(DAY_MS - 1);
  await app.automations.catchUp();
  expect(await numbersOf(chosen)).toHaveLength(8);
  clock.advance(2);
  await app.automations.catchUp();
  expect(await numbersOf(chosen)).toEqual([2, 4, 5, 6, 8]);
  expect(await app.db.prisma.run.count({ where: { automationId: chosen } })).toBe(5);
  expect(await numbersOf(unchosen)).toEqual([1, 2]);
  expect(await numbersOf(growing)).toEqual([2, 3, 4]);
  await expect(revise(app, chosen, { keepQuietFor: '3M' })).rejects.toThrow('1h or more');
});

test('retention removes the plans that no run has, and a plan that is used again comes back', async () => {
  const { app, clock, echoing } = await start();
  await echoing({}, 'kept as previous');
  const workflowId = await saveWorkflow(app, QUICK);
  await endedRun(app, await startRun(app, workflowId));
  clock.advance(3 * DAY_MS);
  await app.access.setRetention(SYSTEM_ACTOR, 1);
  await expect.poll(() => app.db.prisma.runPlan.count()).toBe(1);

  await app.access.setRetention(SYSTEM_ACTOR, null);
  const later = await startTestApp({ databaseUrl: app.databaseUrl, worker: false });
  onTestFinished(later.close);
  expect((await endedRun(later, await startRun(later, workflowId))).status).toBe('SUCCEEDED');
  expect(await app.db.prisma.runPlan.count()).toBe(2);
});

test('storage shows size, growth and the largest automations, and one of them can be emptied', async () => {
  const { app, clock, echoing, numbersOf } = await start();
  const noise = () => randomBytes(100_000).toString('base64');
  const small = await echoing({}, 'ok', 'ok');
  const large = await echoing({}, noise(), noise(), noise(), undefined);
  const apart = await runToEnd(app, QUICK);
  await app.db.query(
    `INSERT INTO database_size VALUES (now() - interval '2 days', pg_database_size(current_database()) - 2e9)`,
  );
  const { storage } = await app.graphql(
    '{ storage { bytes bytesPerDay freeBytes largestAutomations { id bytes } } }',
  );
  expect(storage.bytesPerDay / 1e9).toBeCloseTo(1, 1);
  expect(storage).toMatchObject({ freeBytes: null, largestAutomations: [{ id: large }, { id: small }] });
  expect(storage.largestAutomations[0].bytes).toBeGreaterThan(300_000);

  clock.advance(DAY_MS);
  await app.graphql(`mutation { freeSpace(keepDays: 0, automationId: "${large}") { bytes } }`);
  expect([await numbersOf(large), await numbersOf(small)]).toEqual([
    [3, 4],
    [1, 2],
  ]);
  expect(await app.db.prisma.run.count({ where: { id: apart.id } })).toBe(1);
});
