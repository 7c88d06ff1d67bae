import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { apiClient } from '../support/api-client.ts';
import { endedRun, saveWorkflow } from '../support/runs.ts';
import {
  applyProposal,
  refusedWith,
  setNode,
  setQuotas,
  submitIntent,
  tablesHolding,
  threadAt,
  useCopilot,
} from './support.ts';

const world = useCopilot();

beforeAll(async () => {
  await saveWorkflow(world.app, { id: 'hello', nodes: [setNode('a', 'hi')] });
  await saveWorkflow(world.app, {
    id: 'broken',
    nodes: [{ id: 'a', kind: 'tool', tool: 'fail', args: { message: 'no' } }],
  });
  await saveWorkflow(world.app, {
    id: 'locked',
    nodes: [{ id: 'token', kind: 'input', type: 'password' }, setNode('a', 1)],
  });
});

async function clientWith(token) {
  const client = new Client({ name: 'test', version: '1' });
  const requestInit = { headers: token ? { authorization: `Bearer ${token}` } : {} };
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', world.app.url), { requestInit }));
  onTestFinished(() => client.close());
  return client;
}

async function connect(mode, role = 'operator') {
  const person = await world.person({ role, mode, ownKey: false });
  const client = await clientWith(person.token);
  const { secret } = await world.app.access.createToken(person.actor, { name: 'App', mode: 'EXECUTION' });
  const inApp = apiClient(world.app.url, secret);
  return {
    person,
    client,
    names: async () => (await client.listTools()).tools.map(({ name }) => name),
    async call(name, args = {}) {
      const { content, isError } = await client.callTool({ name, arguments: args });
      const result = JSON.parse(content[0].text);
      expect(isError).toBe('error' in result);
      return result;
    },
    /** The thread that a link leads to, as its owner sees it. */
    follow: (link) => threadAt(inApp, link.replace(`${world.app.url}/chat/`, '')),
  };
}

test('nothing is served without a valid token', async () => {
  for (const token of [null, 'wrong']) await expect(clientWith(token)).rejects.toMatchObject({ status: 401 });
});

test.each([
  ['RESEARCH', 'operator', 15],
  ['GENERATION', 'operator', 21],
  ['EXECUTION', 'viewer', 15],
])('a %s token held by any %s cannot go past its mode', async (mode, role, count) => {
  const mcp = await connect(mode, role);
  expect(await mcp.names()).toHaveLength(count);
  expect((await mcp.call('read_workflow', { workflow_id: 'hello' })).version).toBe(1);
  expect((await mcp.call('run_workflow', { workflow_id: 'hello' })).error.code).toBe('tool_not_allowed');
  expect((await mcp.call('list_runs')).error).toBeUndefined();
  expect(await world.runsOf(mcp.person)).toEqual([]);
  expect(await world.app.db.prisma.thread.count({ where: { ownerId: mcp.person.actor.id } })).toBe(0);
});

test('what a client writes is a proposal with a link, which its own token cannot apply', async () => {
  const mcp = await connect('GENERATION');
  expect(mcp.client.getInstructions()).toContain('# Workflow documents');
  expect((await mcp.call('create_script', { script_id: 'x' })).error.code).toBe('invalid_arguments');
  const { link } = await mcp.call('create_script', { script_id: 'by-mcp', source: 'true' });
  const exists = async () => (await world.app.graphql('{ script(id: "by-mcp") { id } }')).script !== null;
  const thread = mcp.follow(link);
  const { pendingProposal } = await thread.read();
  await refusedWith(applyProposal(mcp.person, pendingProposal.id), 'forbidden');
  expect(await exists()).toBe(false);
  await applyProposal(thread.api, pendingProposal.id);
  expect(await exists()).toBe(true);
});

test('each call is a turn; a launch is counted and audited, and its failure asks no model', async () => {
  await setQuotas(world.app, { launches: 1 });
  onTestFinished(() => setQuotas(world.app));
  const mcp = await connect('EXECUTION');
  expect(await mcp.names()).toHaveLength(27);
  expect((await mcp.call('preview_workflow', { workflow_id: 'broken' })).ready).toBe(true);
  const { run_id } = await mcp.call('run_workflow', { workflow_id: 'broken' });
  expect(await endedRun(world.app, run_id)).toMatchObject({ status: 'FAILED', source: 'COPILOT' });
  expect((await mcp.call('get_workflow_run', { run_id })).failed_node.node_id).toBe('a');
  expect((await mcp.call('rerun_workflow', { run_id })).error.code).toBe('quota_exceeded');

  const { prisma } = world.app.db;
  const audit = await prisma.auditEntry.findMany({
    where: { personId: mcp.person.actor.id, action: { startsWith: 'mcp' } },
    orderBy: { id: 'asc' },
  });
  expect(audit).toMatchObject([
    { action: 'mcp run_workflow', target: 'broken', errorCode: null },
    { action: 'mcp rerun_workflow', errorCode: 'quota_exceeded' },
  ]);
  await expect.poll(() => prisma.threadLaunch.count({ where: { runId: run_id, settled: true } })).toBe(1);
  expect(await prisma.turn.count()).toBe(0);
});

test('a password from a client is dropped, and the link leads to the secure form', async () => {
  const mcp = await connect('EXECUTION');
  const result = await mcp.call('run_workflow', {
    workflow_id: 'locked',
    inputs: { token: 'from-the-client' },
  });
  expect(result.status).toBe('needs_password');
  expect(await world.runsOf(mcp.person)).toEqual([]);
  expect(await tablesHolding(world.app, 'from-the-client')).toEqual([]);

  const thread = mcp.follow(result.link);
  const { run } = await submitIntent(thread.api, (await thread.read()).pendingIntent.id, { token: 'typed' });
  expect((await endedRun(world.app, run.id)).status).toBe('SUCCEEDED');
});

test('a launch with a value that its input does not allow is refused, with the allowed ones', async () => {
  const nodes = [{ id: 'region', kind: 'input', options: ['eu', 'us'] }, setNode('a', 1)];
  const { call } = await connect('EXECUTION');
  const workflow_id = await saveWorkflow(world.app, { nodes });
  expect((await call('run_workflow', { workflow_id, inputs: { region: 'mars' } })).error).toMatchObject({
    code: 'invalid_input',
    message: expect.stringContaining('one of eu, us'),
  });
});
