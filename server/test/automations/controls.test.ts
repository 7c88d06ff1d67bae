import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { retention } from '../../src/access/retention.ts';
import {
  afterOccurrences,
  automationWhen,
  control,
  createAutomation,
  finish,
  movableClock,
  noticesOf,
  QUICK,
  readAutomation,
  revise,
  runNow,
  runOnce,
  SLOW,
  tool,
} from '../support/automations.ts';
import { addSshServer } from '../support/sshd.ts';
import { edges, saveWorkflow } from '../support/runs.ts';
import { startTestApp } from '../support/test-app.ts';
import { SYSTEM_ACTOR } from '../../src/access/actor.ts';

const clock = movableClock();
let app;
beforeAll(async () => void (app = await startTestApp({ clock })));
afterAll(() => app.close());

const fromNow = (seconds) => new Date(+clock.now() + seconds * 1000).toISOString();
const refused = (request, code, message = /./) =>
  expect(request).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
async function pass(seconds) {
  clock.advance(seconds * 1000);
  await app.automations.catchUp();
}

describe('commands', () => {
  test('twenty requests with one commandId make one automation', async () => {
    const [workflowId, commandId] = [await saveWorkflow(app, QUICK), randomUUID()];
    const ids = await Promise.all(
      Array.from({ length: 20 }, () => createAutomation(app, { workflowId }, commandId)),
    );
    expect(new Set(ids).size).toBe(1);
    await refused(createAutomation(app, { workflowId, title: 'Other' }, commandId), 'identity_conflict');
    await refused(createAutomation(app, { workflowId, id: ids[0] }), 'already_exists');
  });

  test('a repeated Run now is a duplicate, and of several different ones only one runs', async () => {
    const id = await createAutomation(app, { workflow: SLOW });
    const commandIds = Array.from({ length: 8 }, () => randomUUID());
    const results = await Promise.allSettled(
      commandIds.map((each) => control(app, 'runAutomationNow', id, each)),
    );
    expect(results.flatMap(({ reason }) => reason?.code ?? [])).toEqual(Array(7).fill('automation_busy'));
    const winner = commandIds[results.findIndex(({ value }) => value)];
    expect(await control(app, 'runAutomationNow', id, winner)).toEqual({ duplicate: true });
    const { occurrences } = await automationWhen(app, id, (it) => it.occurrences[0].status === 'WAITING');
    expect(occurrences).toHaveLength(1);
  });

  test('an edit keeps what it leaves out, clears with null, and refuses a stale revision', async () => {
    const trigger = { interval: { every: '1h', startAt: fromNow(600) } };
    const id = await createAutomation(app, { workflow: QUICK, trigger, folder: 'ops/db' });
    await revise(app, id, { title: 'New', trigger: null }, 1);
    expect(await readAutomation(app, id)).toMatchObject({
      title: 'New',
      folder: 'ops/db',
      revision: 2,
      nextRunAt: fromNow(600),
    });
    await refused(revise(app, id, { title: 'Stale' }, 1), 'revision_conflict');
    await app.graphql('mutation { moveFolder(from: "ops", to: "fleet") { __typename } }');
    expect((await readAutomation(app, id)).folder).toBe('fleet/db');
    await revise(app, id, { folder: null });
    expect((await readAutomation(app, id)).folder).toBeNull();
  });

  test('edits that expect no revision all apply, even when sent together', async () => {
    const id = await createAutomation(app, { workflow: QUICK });
    const edits = [{ title: 'Raced' }, { folder: 'raced' }, { trigger: { event: { type: 'raced' } } }];
    await Promise.all(edits.map((edit) => revise(app, id, edit)));
    expect(await readAutomation(app, id)).toMatchObject({
      revision: 4,
      title: 'Raced',
      folder: 'raced',
      cadence: 'On the event raced',
    });
  });

  test('an edit may repeat the agent, but not change it', async () => {
    const input = { prompt: 'Look around.', agentId: 'default' };
    const id = await createAutomation(app, input);
    await revise(app, id, { ...input, prompt: 'Look again.' });
    await refused(revise(app, id, { agentId: 'another' }), 'invalid_input', /in the workflow/);
  });

  test('a workspace is shared only by its owner', async () => {
    const owner = await createAutomation(app, { workflow: QUICK });
    const borrower = await createAutomation(app, { workflow: QUICK, workspace: owner });
    await refused(createAutomation(app, { workflow: QUICK, workspace: borrower }), 'invalid_input', owner);
    await refused(revise(app, owner, { workspace: borrower }), 'invalid_input');
    await refused(revise(app, owner, { workspace: 'missing' }), 'not_found');
  });

  test('Run now leaves the grid, the run limit and a pause alone', async () => {
    const trigger = { interval: { every: '1m', startAt: fromNow(30) } };
    const id = await createAutomation(app, { workflow: QUICK, trigger, maxRuns: 1 });
    expect(await runOnce(app, id)).toMatchObject({ dueAt: null, answer: 'done' });
    expect(await readAutomation(app, id)).toMatchObject({ state: 'ACTIVE', nextRunAt: fromNow(30) });
    await control(app, 'pauseAutomation', id);
    await runOnce(app, id);
    expect((await readAutomation(app, id)).state).toBe('PAUSED');
  });

  test('Run now names its occurrence, also when repeated', async () => {
    const id = await createAutomation(app, { workflow: QUICK });
    const query = `mutation { runAutomationNow(commandId: "again", id: "${id}") { occurrence { number } } }`;
    for (const reply of [await app.graphql(query), await app.graphql(query)])
      expect(reply.runAutomationNow.occurrence.number).toBe(1);
  });

  test('a viewer can read and cannot control', async () => {
    const [id, viewer] = [await createAutomation(app, { workflow: QUICK }), await app.as('viewer')];
    expect((await readAutomation(viewer, id)).cadence).toBe('Only by Run now');
    await refused(control(viewer, 'pauseAutomation', id), 'forbidden');
  });

  test('a subscriber hears of changes', async () => {
    const id = await createAutomation(app, { workflow: QUICK });
    const changes = await app.automations.watch(id, async () => app.db.prisma);
    await control(app, 'pauseAutomation', id);
    expect((await changes.next()).value).toBe(id);
    await changes.return();
  });

  test('the list pages through every automation once', async () => {
    const query = `query ($after: String) {
      automations(first: 2, after: $after) { nodes { id } pageInfo { hasNextPage endCursor } }
    }`;
    for (const folder of ['b', 'a', 'b', null]) await createAutomation(app, { workflow: QUICK, folder });
    const ids = [];
    for (let page; page?.pageInfo.hasNextPage !== false; ids.push(...page.nodes.map(({ id }) => id)))
      page = (await app.graphql(query, { after: page?.pageInfo.endCursor })).automations;
    expect(ids.toSorted((a, b) => a.localeCompare(b))).toEqual(
      (await app.db.prisma.automation.findMany()).map(({ id }) => id).toSorted((a, b) => a.localeCompare(b)),
    );
  });
});

describe('limits', () => {
  test('a once trigger fires late after an outage, completes, and can be given a new time', async () => {
    const once = fromNow(60);
    const id = await createAutomation(app, { workflow: QUICK, trigger: { once } });
    await pass(3600);
    expect(await afterOccurrences(app, id, 1)).toMatchObject({
      state: 'COMPLETED',
      occurrences: [{ dueAt: once }],
    });
    await refused(revise(app, id, { trigger: { once: fromNow(-5) } }), 'invalid_input', /has passed/);
    await revise(app, id, { trigger: { once: fromNow(5) } });
    expect((await readAutomation(app, id)).state).toBe('ACTIVE');
  });

  test('nothing starts from the stop time on', async () => {
    const id = await createAutomation(app, {
      workflow: SLOW,
      trigger: { interval: { every: '10s' } },
      stopAt: fromNow(25),
    });
    await automationWhen(app, id, ({ waiting }) => waiting);
    await pass(30);
    await finish(app, id);
    await pass(30);
    expect(await readAutomation(app, id)).toMatchObject({ state: 'COMPLETED', occurrences: [{ number: 1 }] });
  });

  test('a calendar fires at its time, and counts the days of an outage', async () => {
    const trigger = { calendar: { times: [fromNow(120).slice(11, 16)], timeZone: 'UTC' } };
    const id = await createAutomation(app, { workflow: QUICK, trigger, maxRuns: 1 });
    await pass(3 * 86_400 + 120);
    const { occurrences } = await afterOccurrences(app, id, 1);
    expect(occurrences).toMatchObject([
      { missedTicks: 3, prompt: expect.stringMatching(/Daily at .* 3 missed ticks]$/) },
    ]);
  });

  test('what cannot work is refused on save', async () => {
    const workflow = {
      nodes: [
        { id: 'token', kind: 'input', type: 'password' },
        { id: 'n', kind: 'input', type: 'number' },
      ],
    };
    const workflowId = await saveWorkflow(app, workflow);
    const trigger = { interval: { every: '1h' } };
    const create = (input) => createAutomation(app, { workflowId, ...input });
    await refused(create({ inputs: { token: 'hunter2', n: 1 } }), 'password_not_allowed');
    await refused(create({ trigger, inputs: { n: 1 } }), 'password_required');
    await refused(create({ inputs: { token: '{{ secrets.missing }}' } }), 'not_found');
    await refused(create({ inputs: { n: 'many' } }), 'invalid_input');
    await refused(create({ channels: ['missing'] }), 'not_found');
    await refused(
      create({ trigger: { interval: { every: '*/5 * * * *' } } }),
      'invalid_input',
      /use the cron trigger/,
    );
    await refused(createAutomation(app, { title: 'Nothing to run' }), 'invalid_input');
  });
});

describe('retries', () => {
  /** It fails until the file exists, and counts how often its first node runs. */
  const needsFile = () => ({
    id: `w-${randomUUID()}`,
    nodes: [
      tool('count', 'write_file', { path: 'count', content: 'x', append: true }),
      tool('read', 'read_file', { path: 'ready' }),
    ],
    edges: edges('count read'),
  });
  const retrying = (id, attempt) =>
    automationWhen(
      app,
      id,
      ({ retryAt, occurrences }) => retryAt > fromNow(0) && occurrences[0].attempts === attempt,
    );

  test('wait 30 s then 60 s, keep their versions, go on from the failed node and tell people once', async () => {
    const workflow = needsFile();
    const id = await createAutomation(app, { workflow });
    await runNow(app, id);
    expect((await retrying(id, 1)).retryAt).toBe(fromNow(30));
    await refused(runNow(app, id), 'automation_busy', /retry/);
    await saveWorkflow(app, { ...workflow, ...QUICK, edges: [] });
    await pass(30);
    expect((await retrying(id, 2)).retryAt).toBe(fromNow(60));
    expect(await noticesOf(app, id)).toEqual([]);
    await pass(60);
    const { state, occurrences } = await afterOccurrences(app, id, 1);
    expect(state).toBe('ACTIVE');
    expect(occurrences[0].runs.map(({ status }) => status)).toEqual(['FAILED', 'FAILED', 'FAILED']);
    expect(await app.db.prisma.workspace.findUnique({ where: { id: `automation:${id}` } })).toMatchObject({
      bytes: 1,
    });
    expect(await noticesOf(app, id)).toMatchObject([{ kind: 'FAILURE' }]);
  });

  test('Stop current cancels a pending retry and tells no one', async () => {
    const id = await createAutomation(app, { workflow: needsFile() });
    await runNow(app, id);
    await retrying(id, 1);
    await control(app, 'stopCurrentOccurrence', id);
    await pass(60);
    expect(await readAutomation(app, id)).toMatchObject({
      busy: false,
      occurrences: [{ status: 'CANCELLED', attempts: 1 }],
    });
    expect(await noticesOf(app, id)).toEqual([]);
  });

  test('a script is retried only if it is repeatable, with the password that was typed, which is then erased', async () => {
    const server = await addSshServer(app, { name: 'db-1' });
    const script = { id: 's', kind: 'script', server: 'db-1', env: { P: '{{ inputs.token }}' } };
    const nodes = (fields) => [
      { id: 'token', kind: 'input', type: 'password' },
      { ...script, ...fields },
    ];
    const inputs = { token: 'typed-for-one-run' };
    try {
      const once = await createAutomation(app, { workflow: { nodes: nodes({ run: 'exit 1' }) } });
      expect(await runOnce(app, once, { inputs })).toMatchObject({ status: 'FAILED', attempts: 1 });

      const run = 'test -f tried || { touch tried; exit 1; }; echo ${#P}';
      const id = await createAutomation(app, { workflow: { nodes: nodes({ run, repeatable: true }) } });
      await runNow(app, id, { inputs });
      await retrying(id, 1);
      await pass(30);
      expect((await afterOccurrences(app, id, 1)).occurrences).toMatchObject([
        { answer: '17', attempts: 2, error: null },
      ]);
      expect(
        await app.db.prisma.occurrence.count({ where: { automationId: id, sealedInputs: { not: null } } }),
      ).toBe(0);
    } finally {
      await server.close();
    }
  });
});

describe('versions and history', () => {
  const saying = (id, value) => ({ id, nodes: [tool('say', 'set', { value })] });

  test('it follows the workflow unless pinned, and fails visibly when that needs a new input', async () => {
    const workflowId = await saveWorkflow(app, saying('versioned', 'one'));
    const pinned = await createAutomation(app, { workflowId, workflowVersion: 1 });
    const following = await createAutomation(app, { workflowId, trigger: { once: fromNow(10) } });
    await saveWorkflow(app, saying(workflowId, 'two'));
    expect([(await runOnce(app, pinned)).answer, (await runOnce(app, following)).answer]).toEqual([
      'one',
      'two',
    ]);

    await saveWorkflow(app, { id: workflowId, nodes: [{ id: 'host', kind: 'input' }] });
    await pass(10);
    const { occurrences } = await afterOccurrences(app, following, 2);
    expect(occurrences[1]).toMatchObject({ status: 'FAILED', runs: [], error: { code: 'input_required' } });
    expect(await noticesOf(app, following)).toMatchObject([{ kind: 'FAILURE' }]);
  });

  test.for([
    ['a new required input', { more: {} }, '"more" needs a value'],
    ['a removed input', { host: undefined }, 'has no input "host"'],
    ['another type', { host: { type: 'number' } }, 'must be a number'],
    ['text that became a password', { host: { type: 'password' } }, 'cannot keep the password'],
    ['a password that became text', { token: {} }, 'is not filled in'],
    ['a new input with a default', { more: { default: '' } }, undefined],
  ])('whoever saves a workflow with %s learns which automations it breaks', async ([, edit, message]) => {
    const workflowId = `w-${randomUUID()}`;
    const documentWith = (changed) => {
      const inputs = Object.entries({ host: {}, token: { type: 'password' }, ...changed });
      const nodes = inputs.flatMap(([id, input]) => (input ? { id, kind: 'input', ...input } : []));
      return JSON.stringify({ id: workflowId, name: 'Test', nodes, edges: [] });
    };
    await app.vault.saveSecret(SYSTEM_ACTOR, { name: 'kept', value: 'a kept value' });
    await saveWorkflow(app, documentWith({}));
    const input = {
      workflowId,
      inputs: { host: 'db', token: '{{ secrets.kept }}' },
      trigger: { event: { type: 'never' } },
    };
    const id = await createAutomation(app, input);
    await createAutomation(app, { ...input, workflowVersion: 1 });
    await control(app, 'archiveAutomation', await createAutomation(app, input));

    const broken = { brokenAutomations: message ? [{ id, message: expect.stringContaining(message) }] : [] };
    const ask = (operation, field) =>
      app.graphql(`${operation} ($text: String!) { reply: ${field} { brokenAutomations { id message } } }`, {
        text: documentWith(edit),
      });
    expect(await ask('query', 'validateWorkflow(document: $text)')).toEqual({ reply: broken });
    expect(await ask('query', 'libraryChanges(workflows: [$text])')).toEqual({ reply: [broken] });
    expect(await ask('mutation', 'saveWorkflow(document: $text)')).toEqual({ reply: broken });
  });

  test('what only its pinned version uses cannot be deleted', async () => {
    const child = await saveWorkflow(app, QUICK);
    const workflowId = await saveWorkflow(app, { nodes: [{ id: 'sub', kind: 'subgraph', workflow: child }] });
    const id = await createAutomation(app, { workflowId, workflowVersion: 1 });
    await saveWorkflow(app, saying(workflowId, 'no child'));
    const deleteChild = () => app.db.transaction((tx) => app.library.deleteWorkflow(tx, SYSTEM_ACTOR, child));
    await refused(deleteChild(), 'in_use', id);
    const edit = { kind: 'workflow', id: child, baseVersionId: 'any' };
    expect(await app.copilot.automationsAffectedBy(app.admin, [edit])).toEqual([id]);
    await revise(app, id, { workflowVersion: null });
    await deleteChild();
  });

  test("a person's re-run of a failed occurrence uses the fix, keeps the automation busy and is no occurrence", async () => {
    const workflowId = await saveWorkflow(app, { nodes: [tool('stop', 'fail')] });
    const id = await createAutomation(app, { workflowId, retry: { attempts: 1 } });
    const [failed] = (await runOnce(app, id)).runs;
    await saveWorkflow(app, { id: workflowId, ...SLOW });
    const again = () =>
      app.graphql(`mutation { rerun(commandId: "${randomUUID()}", runId: "${failed.id}") { duplicate } }`);
    await again();
    await refused(again(), 'automation_busy');
    await refused(runNow(app, id), 'automation_busy');
    await finish(app, id);
    expect(await readAutomation(app, id)).toMatchObject({
      busy: false,
      occurrences: [{ status: 'FAILED', runs: [{ id: failed.id }] }],
    });
  });

  test('`previous` is the last successful occurrence', async () => {
    const nodes = [
      {
        id: 'check',
        kind: 'conditional',
        branches: [{ label: 'bad', when: 'trigger.input == 100' }],
        default: 'ok',
      },
      tool('sum', 'set', { value: '{{ previous.output | default: 0 | plus: trigger.input }}' }),
      tool('stop', 'fail', { message: 'Too much' }),
    ];
    const workflow = { nodes, edges: edges('check sum ok', 'check stop bad') };
    const id = await createAutomation(app, { workflow, retry: { attempts: 1 } });
    const answers = [];
    for (const input of ['1', '2', '100', '4'])
      answers.push((await runOnce(app, id, { input })).answer || null);
    expect(answers).toEqual(['1', '3', null, '7']);
  });

  test('occurrences page in both directions, and by failure', async () => {
    const workflow = { nodes: [tool('sum', 'set', { value: '{{ trigger.input | plus: 1 }}' })] };
    const id = await createAutomation(app, { workflow, retry: { attempts: 1 } });
    for (const input of ['1', 'bad', '1', 'bad', '1']) await runOnce(app, id, { input });
    async function page(args) {
      const query = `{ automation(id: "${id}") { occurrences(${args}) { nodes { number } pageInfo { hasNextPage endCursor } } } }`;
      const { nodes, pageInfo } = (await app.graphql(query)).automation.occurrences;
      return { numbers: nodes.map(({ number }) => number), ...pageInfo };
    }
    const first = await page('first: 3');
    expect(first).toMatchObject({ numbers: [5, 4, 3], hasNextPage: true });
    expect(await page(`first: 3, after: "${first.endCursor}"`)).toMatchObject({
      numbers: [2, 1],
      hasNextPage: false,
    });
    expect((await page(`last: 1, before: "${first.endCursor}"`)).numbers).toEqual([4]);
    expect((await page('onlyFailed: true')).numbers).toEqual([4, 2]);
  });

  test('deleting needs an archived automation, and takes its history and frees its workflow', async () => {
    const workflowId = await saveWorkflow(app, {
      nodes: [tool('w', 'write_file', { path: 'f', content: 'x' }), tool('n', 'notify', { title: 'Hi' })],
    });
    const id = await createAutomation(app, { workflowId });
    const deleteWorkflow = () =>
      app.db.transaction((tx) => app.library.deleteWorkflow(tx, SYSTEM_ACTOR, workflowId));
    await runOnce(app, id);
    await refused(deleteWorkflow(), 'in_use');
    await refused(control(app, 'deleteAutomation', id), 'automation_not_archived');
    await control(app, 'archiveAutomation', id);
    expect((await readAutomation(app, id)).occurrences).toHaveLength(1);
    const commandId = randomUUID();
    await control(app, 'deleteAutomation', id, commandId);
    expect(await control(app, 'deleteAutomation', id, commandId)).toEqual({ duplicate: true });
    const { run, occurrence, notice, workspaceFile } = app.db.prisma;
    const left = await Promise.all(
      [run, occurrence, notice].map((table) => table.count({ where: { automationId: id } })),
    );
    expect([...left, await workspaceFile.count({ where: { workspaceId: `automation:${id}` } })]).toEqual([
      0, 0, 0, 0,
    ]);
    await deleteWorkflow();
  });

  test('retention prunes old occurrences and notices, and numbers go on', async () => {
    const id = await createAutomation(app, { workflow: { nodes: [tool('n', 'notify', { title: 'Hi' })] } });
    await runOnce(app, id);
    await pass(10 * 86_400);
    await runOnce(app, id);
    await retention.write(app.db, 5);
    app.feed.publish(app.db, 'settings', 'retention');
    await expect.poll(async () => (await noticesOf(app, id)).length).toBe(1);
    expect((await readAutomation(app, id)).occurrences.map(({ number }) => number)).toEqual([2]);
  });

  test('retention spares the run that `previous` reads', async () => {
    const count = tool('count', 'set', { value: '{{ previous.output | default: 0 | plus: 1 }}' });
    const id = await createAutomation(app, { workflow: { nodes: [count] } });
    await runOnce(app, id);
    const [last] = (await runOnce(app, id)).runs;
    await pass(10 * 86_400);
    await app.access.setRetention(SYSTEM_ACTOR, 5);
    const runs = () => app.db.prisma.run.findMany({ where: { automationId: id }, select: { id: true } });
    await expect.poll(runs, { timeout: 30_000 }).toEqual([{ id: last.id }]);
    await expect
      .poll(async () => (await readAutomation(app, id)).occurrences, { timeout: 30_000 })
      .toEqual([]);
    expect((await runOnce(app, id)).answer).toBe('3');
  });
});
