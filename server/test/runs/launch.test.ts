import { randomUUID } from 'node:crypto';
import { afterAll, expect, test } from 'vitest';
import { apiClient } from '../support/api-client.ts';
import {
  answerWait,
  cancelRun,
  edges,
  endedRun,
  eventsOf,
  followRun,
  parkedRun,
  runToEnd,
  saveWorkflow,
  startRun,
} from '../support/runs.ts';
import { startTestApp } from '../support/test-app.ts';
import { ask, set } from './fixtures.ts';
import { SYSTEM_ACTOR } from '../../src/access/actor.ts';

const app = await startTestApp();
afterAll(app.close);

const RUN = `mutation ($commandId: ID!, $workflowId: ID!, $input: String) {
  runWorkflow(commandId: $commandId, workflowId: $workflowId, input: $input) { duplicate run { id source } }
}`;
const countRuns = (workflowId) => app.db.prisma.run.count({ where: { workflowId } });

test('twenty simultaneous requests with one commandId, through two servers, make one run', async () => {
  const other = await startTestApp({ databaseUrl: app.databaseUrl });
  const variables = { commandId: randomUUID(), workflowId: await saveWorkflow(app, { nodes: [set('a')] }) };
  const replies = await Promise.all(
    Array.from({ length: 20 }, (_, i) => (i % 2 ? app : other).graphql(RUN, variables)),
  );
  await other.close();
  expect(new Set(replies.map((reply) => reply.runWorkflow.run.id)).size).toBe(1);
  expect(replies.filter((reply) => !reply.runWorkflow.duplicate)).toHaveLength(1);
  expect(await countRuns(variables.workflowId)).toBe(1);
  await expect(app.graphql(RUN, { ...variables, input: 'else' })).rejects.toMatchObject({
    code: 'identity_conflict',
  });
});

test('a repeat gets its first result even when the request would now be refused', async () => {
  const variables = {
    commandId: randomUUID(),
    workflowId: await saveWorkflow(app, { id: 'later', nodes: [set('a')] }),
  };
  const { run } = (await app.graphql(RUN, variables)).runWorkflow;
  await saveWorkflow(app, { id: 'later', nodes: [{ id: 'needed', kind: 'input' }, set('a')] });
  expect((await app.graphql(RUN, variables)).runWorkflow).toEqual({ duplicate: true, run });
});

test('one bad launch does not fail those committed with it', async () => {
  const workflowId = await saveWorkflow(app, { nodes: [set('a')] });
  const request = { ownerId: app.admin.id, source: 'API', workflowId };
  const results = await Promise.allSettled(
    ['a', '\0', 'b'].map((commandId) => app.runs.launch(app.admin, commandId, request)),
  );
  expect(results.map((result) => result.reason?.code)).toEqual([undefined, 'invalid_input', undefined]);
});

test('a request with no token gets nothing', async () => {
  const workflowId = await saveWorkflow(app, { nodes: [set('a')] });
  const nobody = apiClient(app.url, null);
  await expect(startRun(nobody, workflowId)).rejects.toMatchObject({ code: 'unauthenticated' });
  await expect(nobody.graphql('{ runs { nodes { id } } }')).rejects.toMatchObject({
    code: 'unauthenticated',
  });
  expect(await countRuns(workflowId)).toBe(0);
});

test.each([
  [{}, 'input_required'],
  [{ n: 'ten' }, 'invalid_input'],
  [{ n: '' }, 'invalid_input'],
  [{ n: 1, m: 2 }, 'unknown_input'],
])('inputs %j are refused with %s, as the preview says', async (inputs, code) => {
  const workflowId = await saveWorkflow(app, {
    nodes: [{ id: 'n', kind: 'input', type: 'number' }, set('a')],
  });
  await expect(startRun(app, workflowId, { inputs })).rejects.toMatchObject({ code });
  const { previewRun } = await app.graphql(
    `query ($workflowId: ID!, $inputs: JSON) { previewRun(workflowId: $workflowId, inputs: $inputs) { ready blockers { code } } }`,
    { workflowId, inputs },
  );
  expect(previewRun).toEqual({ ready: false, blockers: [{ code }] });
  expect(await countRuns(workflowId)).toBe(0);
});

test('a password from the copilot is dropped, and one from the secure form is not', async () => {
  const workflowId = await saveWorkflow(app, {
    nodes: [{ id: 'token', kind: 'input', type: 'password' }, set('a')],
  });
  const request = { ownerId: app.admin.id, source: 'COPILOT', workflowId, inputs: { token: 'guessed' } };
  await expect(app.runs.prepare(SYSTEM_ACTOR, request)).rejects.toMatchObject({ code: 'password_required' });
  expect(
    await app.runs.preview(SYSTEM_ACTOR, { ...request, secureInputs: { token: 'typed' } }),
  ).toMatchObject({
    ready: true,
    inputs: { token: '*****' },
  });
});

test('a run keeps the versions that it was created with', async () => {
  await saveWorkflow(app, { id: 'child', nodes: [set('a', 'old')] });
  const nodes = [ask('gate'), { id: 'sub', kind: 'subgraph', workflow: 'child' }];
  const run = await parkedRun(
    app,
    await startRun(app, await saveWorkflow(app, { nodes, edges: edges('gate sub') })),
  );
  await saveWorkflow(app, { id: 'child', nodes: [set('a', 'new')] });
  await answerWait(app, run.waits[0].id, 'RESUME');
  expect((await endedRun(app, run.id)).output).toBe('old');
});

test('a preview can be of an earlier version', async () => {
  for (const id of ['old', 'new']) await saveWorkflow(app, { id: 'pinned', nodes: [{ id, kind: 'input' }] });
  const { previewRun } = await app.graphql(
    '{ previewRun(workflowId: "pinned", version: 1) { fields { id } } }',
  );
  expect(previewRun.fields).toEqual([{ id: 'old' }]);
});

test('a subscriber gets each event once and in order from any seq, and then the end', async () => {
  const run = await runToEnd(app, { nodes: [set('a'), set('b')], edges: edges('a b') });
  const events = await eventsOf(app, run.id);
  expect(
    events.map((event) => `${event.seq} ${event.path ?? 'run'} ${event.nodeStatus ?? event.runStatus}`),
  ).toEqual([
    '1 run RUNNING',
    '2 a RUNNING',
    '3 a SUCCEEDED',
    '4 b RUNNING',
    '5 b SUCCEEDED',
    '6 run SUCCEEDED',
  ]);
  for (const after of [4, 6, 99]) {
    const resumed = await Array.fromAsync(followRun(app, run.id, after));
    expect(resumed.map((data) => data.runEvents)).toEqual(events.slice(after));
  }
  await expect(eventsOf(app, 'nothing')).rejects.toMatchObject({ code: 'not_found' });
});

test('a run cancelled in the queue starts nothing, not even cleanup', async () => {
  const idle = await startTestApp({ worker: false });
  const id = await startRun(idle, await saveWorkflow(idle, { nodes: [set('a', 1, { always: true })] }));
  await cancelRun(idle, id);
  idle.startWorker();
  expect(await endedRun(idle, id)).toMatchObject({ status: 'CANCELLED', node: { a: { status: 'PENDING' } } });
  await idle.close();
});

test('history is paged newest first, and can be filtered and searched', async () => {
  const workflowId = await saveWorkflow(app, { name: '100% nightly', nodes: [set('a')] });
  const ids = [];
  for (let count = 0; count < 3; count++)
    ids.unshift((await endedRun(app, await startRun(app, workflowId))).id);
  const list = async (filter) =>
    (await app.graphql(`{ runs(${filter}) { nodes { id } pageInfo { endCursor } } }`)).runs;
  const first = await list(`first: 2, workflowId: "${workflowId}"`);
  const second = await list(`first: 2, workflowId: "${workflowId}", after: "${first.pageInfo.endCursor}"`);
  expect([...first.nodes, ...second.nodes].map((run) => run.id)).toEqual(ids);
  expect((await list('search: "0% NIGHT"')).nodes).toHaveLength(3);
  expect((await list(`workflowId: "${workflowId}", status: FAILED`)).nodes).toEqual([]);
});
