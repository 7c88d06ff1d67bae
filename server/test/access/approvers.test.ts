import { afterAll, expect, test } from 'vitest';
import { automationWhen, createAutomation, runNow, tool } from '../support/automations.ts';
import { chain, endedRun, parkedRun, runWhen, saveWorkflow, startRun } from '../support/runs.ts';
import { memberWith, mutate, outcomeOf, saveGroup } from '../support/teams.ts';
import { startTestApp } from '../support/test-app.ts';

const app = await startTestApp({ publicUrl: 'https://watchbill.example.com' });
afterAll(app.close);
const [first, second, outsider] = [
  await app.as('MEMBER', { name: 'First' }),
  await app.as('MEMBER', { name: 'Second' }),
  await app.as('ADMIN'),
];
const starter = await memberWith(app, { changes: 'RUN' });
await saveGroup(app, 'DBAs', [first, second, starter]);

const guarded = (rules, value = 'done') => ({
  folder: 'changes',
  ...chain(
    { id: 'ask', kind: 'interrupt', approval: true, message: 'Go?', ...rules },
    tool('after', 'set', { value }),
  ),
});
const park = async (rules, value) =>
  parkedRun(app, await startRun(starter, await saveWorkflow(app, guarded(rules, value))));
const answer = (person, { waits: [{ id }] }, decision = 'RESUME', comment = '') =>
  outcomeOf(
    mutate(
      person,
      `answerWait($c, waitId: "${id}", decision: ${decision}, comment: "${comment}") { duplicate }`,
    ),
  );

test('two of the group must agree, and neither the starter nor an admin counts', async () => {
  const run = await park(
    { approvers: ['dbas'], notStarter: true, required: 2 },
    { run: '{{ run }}', answers: '{{ nodes.ask.answers }}' },
  );
  expect([await answer(starter, run), await answer(outsider, run)]).toEqual(['forbidden', 'forbidden']);
  expect([await answer(first, run, 'RESUME', 'Backup checked'), await answer(first, run)]).toEqual([
    'ok',
    'already_answered',
  ]);
  expect((await parkedRun(app, run.id)).waits).toHaveLength(1);
  expect(await answer(second, run)).toBe('ok');
  expect((await endedRun(app, run.id)).output).toMatchObject({
    run: {
      id: run.id,
      url: `https://watchbill.example.com/runs/${run.id}`,
      startedBy: starter.email,
    },
    answers: [
      { name: 'First', email: first.email, comment: 'Backup checked' },
      { name: 'Second', comment: null },
    ],
  });
});

test('one rejection ends it, and of answers at once no more count than are needed', async () => {
  const rejected = await park({ approvers: 'DBAs', required: 2 });
  await answer(first, rejected);
  await answer(second, rejected, 'REJECT', 'Not today');
  expect((await endedRun(app, rejected.id)).error).toEqual({
    code: 'rejected',
    message: 'ask: Rejected by Second: Not today',
  });
  const raced = await park({ approvers: 'DBAs', required: 2 });
  expect(
    (await Promise.all([first, second, starter].map((person) => answer(person, raced)))).sort((a, b) =>
      a.localeCompare(b),
    ),
  ).toEqual(['ok', 'ok', 'wait_closed']);
});

test('being named shows the wait and not its run, and only those who can answer are asked', async () => {
  const named = await app.as('MEMBER');
  const id = await createAutomation(app, {
    folder: 'changes',
    workflow: guarded({ approvers: [named.email.toUpperCase(), starter.email], notStarter: true }),
  });
  for (const person of [starter, outsider]) await mutate(person, 'markNotificationsSeen');
  await runNow(starter, id);
  await automationWhen(app, id, ({ waiting }) => waiting);
  const asked = (person) =>
    person.graphql(
      '{ unseenNotificationCount waits(answerable: true) { nodes { title run { id } startedBy { id } } } }',
    );
  await expect
    .poll(() => asked(named))
    .toEqual({
      unseenNotificationCount: 1,
      waits: { nodes: [{ title: 'Test', run: null, startedBy: { id: starter.actor.id } }] },
    });
  for (const person of [starter, outsider])
    expect(await asked(person)).toEqual({ unseenNotificationCount: 0, waits: { nodes: [] } });
});

test('the answer of someone who has left the group no longer counts', async () => {
  const leaver = await app.as('MEMBER');
  await saveGroup(app, 'Network', [leaver, first, second]);
  const run = await park({ approvers: 'Network', required: 2 });
  await answer(leaver, run);
  await saveGroup(app, 'Network', [first, second]);
  await answer(first, run);
  expect((await runWhen(app, run.id, ({ status }) => status === 'WAITING')).waits).toHaveLength(1);
  await answer(second, run);
  expect((await endedRun(app, run.id)).status).toBe('SUCCEEDED');
});

test.for([[{ approvers: 'nobody@example.com' }], [{ approvers: 'DBAs', notStarter: true, required: 3 }]])(
  'a wait that too few could answer fails at once: %j',
  async ([rules]) => {
    expect((await park(rules)).error.code).toBe('too_few_approvers');
  },
);
