import { afterAll, beforeAll, expect, test } from 'vitest';
import { createAutomation, runNow, tool } from '../support/automations.ts';
import { answerWait, chain, endedRun, parkedRun, rerun, saveWorkflow, startRun } from '../support/runs.ts';
import { startTestApp } from '../support/test-app.ts';

let app;
const saveServer = (name, tags, more = {}) =>
  app.graphql(`mutation ($input: ServerInput!) { saveServer(input: $input) { name } }`, {
    input: { name, host: '127.0.0.1', tags, ...more },
  });

beforeAll(async () => {
  app = await startTestApp();
  await saveServer('web-10', ['web']);
  await saveServer('web-2', ['web'], { aliases: ['web-2.example.com'] });
  await saveServer('web-canary', ['web', 'canary']);
  await saveServer('payroll', ['db']);
});
afterAll(() => app.close());

const echo = (rules) => ({
  nodes: [{ id: 'x', kind: 'input', ...rules }, tool('out', 'set', { value: '{{ inputs.x }}' })],
});
const WEB = { type: 'server', withinTag: 'web & !canary' };
const refusal = (promise) =>
  promise.then(
    () => 'accepted',
    ({ message }) => message,
  );
const outputOf = async (workflowId, x) =>
  (await endedRun(app, await startRun(app, workflowId, { inputs: { x } }))).output;

test.each([
  [{ options: ['eu', 'us'] }, ' EU ', 'eu'],
  [{ options: ['a', 'A'] }, 'A', 'A'],
  [{ options: [1, 2] }, 2, '2'],
  [{ type: 'number', options: [1, 5] }, '5.0', 5],
  [{ pattern: 'a|ab' }, 'ab', 'ab'],
  [{ type: 'number', min: 0, max: 5 }, '0', 0],
  [{ type: 'number', min: 0, max: 5 }, 5, 5],
  [WEB, 'WEB-2.example.com', 'web-2'],
  [WEB, ' default/web-10', 'web-10'],
])('%j takes %j as %j', async (rules, given, value) => {
  expect(await outputOf(await saveWorkflow(app, echo(rules)), given)).toBe(value);
});

test.each([
  [{ options: ['eu', 'us'] }, '', 'one of eu, us, not ""'],
  [{ options: ['ab', 'AB'] }, 'Ab', 'one of ab, AB, not "Ab"'],
  [{ options: ['1'] }, '01', 'one of 1, not "01"'],
  [{ pattern: '[a-z]+' }, 'ok; rm', 'text that matches [a-z]+, not "ok; rm"'],
  [{ pattern: '^[a-z]+$' }, 'ok\n', 'text that matches ^[a-z]+$, not "ok\\n"'],
  [{ pattern: '(a+)+' }, `${'a'.repeat(5000)}!`, 'text that matches (a+)+, not a long text'],
  [{ pattern: 'a+' }, 'a'.repeat(10_001), 'at most 10,000 characters long, not a long text'],
  [{ type: 'number', min: 0 }, '-1e-400', 'a number of 0 or more, not "-1e-400"'],
  [
    { type: 'number', min: 1, max: 5 },
    '5.00000000000000001',
    'a number from 1 to 5, not "5.00000000000000001"',
  ],
  [WEB, 'web-canary', 'one of web-2, web-10, not "web-canary"'],
  [WEB, 'payroll', 'one of web-2, web-10, not "payroll"'],
  [WEB, 'no-such\0', 'one of web-2, web-10, not "no-such\\u0000"'],
  [WEB, ['web-2'], `a server's name, not ["web-2"]`],
  [{ type: 'server', withinTag: 'mail' }, 'web-2', 'a server within "mail" (there is none), not "web-2"'],
])('%j refuses a value and says what it allows', async (rules, given, message) => {
  expect(await refusal(outputOf(await saveWorkflow(app, echo(rules)), given))).toBe(
    `The input "x" must be ${message}.`,
  );
});

test.each([
  [{ min: 1 }, 'min: `min` applies only to number inputs.'],
  [{ type: 'password', pattern: 'a' }, 'pattern: `pattern` applies only to text inputs.'],
  [{ options: ['a'], pattern: 'a' }, 'pattern: Give either `options` or `pattern`.'],
  [{ type: 'number', min: 2, max: 1 }, 'max: `max` is less than `min`.'],
  [{ type: 'number', min: 'few' }, 'min: This must be a number.'],
  [{ type: 'number', options: [1, 'two'] }, 'options[1]: This must be a number.'],
  [{ options: ['a', 'a'] }, 'options[1]: "a" is listed twice.'],
  [{ pattern: '(?=a)', default: 'a' }, 'no look-around'],
  [{ type: 'server' }, 'withinTag: Say with `withinTag`'],
  [{ type: 'server', withinTag: 'web &', default: 'web-2' }, 'withinTag: The selector'],
  [{ options: ['a'], default: 'b' }, 'default: This must be one of a.'],
  [{ ...WEB, default: 'payroll' }, 'default: This must be one of web-2, web-10.'],
])('%j cannot be saved', async (rules, message) => {
  expect(await refusal(saveWorkflow(app, echo(rules)))).toContain(message);
});

test('a test for a value that is no option cannot be saved', async () => {
  const branches = [{ label: 'yes', when: 'inputs.x == "EU"' }];
  const nodes = [...echo({ options: ['eu'] }).nodes, { id: 'if', kind: 'conditional', branches }];
  expect(await refusal(saveWorkflow(app, { nodes }))).toContain('is never "EU"');
});

test.each([
  [{ options: ['eu'] }, 'eu', 'one of eu'],
  [WEB, 'web-2', 'one of web-2, web-10'],
])('%j holds for re-runs, automations and subgraphs', async (rules, good, allowed) => {
  const workflowId = await saveWorkflow(app, echo(rules));
  const inputs = { x: 'payroll' };
  const { id: runId } = await endedRun(app, await startRun(app, workflowId, { inputs: { x: good } }));
  const automation = await createAutomation(app, { workflowId, inputs: { x: good } });
  const calling = (x) => ({ id: 'child', kind: 'subgraph', workflow: workflowId, inputs: { x } });
  const parent = await saveWorkflow(app, { nodes: [{ id: 'x', kind: 'input' }, calling('{{ inputs.x }}')] });

  for (const attempt of [
    () => rerun(app, runId, { inputs }),
    () => createAutomation(app, { workflowId, inputs }),
    () => runNow(app, automation, { inputs }),
    () => saveWorkflow(app, { nodes: [calling('payroll')] }),
    () => saveWorkflow(app, { ...echo(rules), automationDefaults: { inputs } }),
  ])
    expect(await refusal(attempt())).toContain(`must be ${allowed}`);
  expect(await outputOf(parent, good)).toBe(good);
  const { error } = await endedRun(app, await startRun(app, parent, { inputs }));
  expect(error).toMatchObject({ code: 'invalid_input', message: expect.stringContaining(allowed) });
});

test('a server that loses its tag stops new runs on it, but not a subgraph that has begun', async () => {
  await saveServer('old', ['retiring']);
  await saveServer('new', ['retiring']);
  const [input, out] = echo({ type: 'server', withinTag: 'retiring', default: 'old' }).nodes;
  const gate = { id: 'gate', kind: 'interrupt', approval: true, message: 'Go on?' };
  const child = await saveWorkflow(app, chain(input, gate, out));
  const parent = await saveWorkflow(app, { nodes: [{ id: 'child', kind: 'subgraph', workflow: child }] });
  const parked = await parkedRun(app, await startRun(app, parent));

  await saveServer('old', []);
  await answerWait(app, parked.waits[0].id, 'RESUME');
  expect(await endedRun(app, parked.id)).toMatchObject({ status: 'SUCCEEDED', output: 'old' });
  expect(await refusal(startRun(app, child))).toContain('must be one of new, not "old"');
  expect(await refusal(startRun(app, child, { inputs: { x: 'new' } }))).toBe('accepted');
});

test('a workflow and its preview give a form the choices', async () => {
  const id = await saveWorkflow(app, echo({ ...WEB, description: 'Where.' }));
  const data = await app.graphql(
    `query ($id: ID!) {
      workflow(id: $id) { inputs { description options } }
      previewRun(workflowId: $id, inputs: { x: "payroll" }) { ready fields { description options problem } }
    }`,
    { id },
  );
  const field = { description: 'Where.', options: ['web-2', 'web-10'] };
  expect(data).toEqual({
    workflow: { inputs: [field] },
    previewRun: { ready: false, fields: [{ ...field, problem: expect.stringContaining('one of web-2') }] },
  });
});
