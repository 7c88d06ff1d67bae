import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { ADMIN_TOKEN } from '../support/api-client.ts';
import { numberFrom } from '../../src/platform/json.ts';
import { control, createAutomation, tool } from '../support/automations.ts';
import { runToEnd, saveWorkflow } from '../support/runs.ts';
import { startTestApp } from '../support/test-app.ts';
import { agentWorkflow, saveAgent, toolWorkflow } from './helpers.ts';

const app = await startTestApp({ pollIntervalMs: 100 });

const OPEN = { name: 'open', inputSchema: { type: 'object', properties: { id: {} } } };
let tools;
/** Answers a call, given the response and the request's id and text. */
let onCall;

/** A server of the 2025 revisions, written by hand so that it can misbehave. */
async function serve(request, response) {
  if (request.method !== 'POST') return void response.writeHead(405).end();
  const body = await text(request);
  const { id, method } = JSON.parse(body);
  const reply = (message) =>
    response
      .writeHead(200, { 'content-type': 'application/json' })
      .end(JSON.stringify({ jsonrpc: '2.0', id, ...message }));
  const serverInfo = { name: 'tickets', version: '1' };
  if (id === undefined) response.writeHead(202).end();
  else if (method === 'initialize')
    reply({ result: { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo } });
  else if (method === 'tools/list') reply({ result: { tools } });
  else if (method === 'tools/call') onCall(response, id, body);
  else reply({ error: { code: -32601, message: 'Method not found' } });
}

const site = createServer((request, response) => void serve(request, response));
await once(site.listen(0, '127.0.0.1'), 'listening');
afterAll(() => {
  site.close();
  return app.close();
});

const save = (input, force = null) =>
  app.graphql(
    'mutation ($input: McpServerInput!, $force: Boolean) { saveMcpServer(input: $input, force: $force) { tools { name } } }',
    { input: { name: 'tickets', url: `http://127.0.0.1:${site.address().port}/mcp`, ...input }, force },
  );

beforeEach(async () => {
  tools = [OPEN];
  await save({}, true);
  await app.graphql('mutation { setMcpToolTrusted(name: "tickets__open", trusted: true) { name } }');
});

test('a refresh first names the live automations that it would break', async () => {
  const refresh = (force = null) =>
    app.graphql('mutation ($force: Boolean) { refreshMcpServer(name: "tickets", force: $force) { name } }', {
      force,
    });
  await saveAgent(app, { id: 'filer', tools: ['tickets__open'] });
  await createAutomation(app, { title: 'Nightly', workflow: agentWorkflow('filer') });
  await control(
    app,
    'archiveAutomation',
    await createAutomation(app, { title: 'Old', workflow: agentWorkflow('filer') }),
  );
  const naming = (words) => ({
    code: 'would_break',
    message: expect.stringMatching(`\\nNightly: The tool tickets__open ${words}.*$`),
  });

  await expect(save({ url: `http://127.0.0.1:${site.address().port}/v2` })).rejects.toMatchObject(
    naming('is no longer trusted'),
  );
  tools = [OPEN, { ...OPEN, name: 'close' }];
  await refresh();
  tools = [{ name: 'open', inputSchema: { ...OPEN.inputSchema, required: ['team'] } }];
  await expect(refresh()).rejects.toMatchObject(naming('now needs the argument "team"'));
  tools = [];
  await expect(refresh()).rejects.toMatchObject(naming('is gone'));
  expect(await app.tools.find('tickets__open')).toBeDefined();
  await refresh(true);
  expect(await app.tools.find('tickets__open')).toBeUndefined();
});

const callOpen = (args = {}) => runToEnd(app, toolWorkflow('tickets__open', args));
const openStream = (response) => response.writeHead(200, { 'content-type': 'text/event-stream' });

test.each([
  ['before it answers', (response) => response.destroy()],
  ['in its stream', (response) => openStream(response).write(': working\n\n', () => response.destroy())],
  ['and its stream ends cleanly', (response) => openStream(response).end()],
  [
    'and cannot be resumed',
    (response) => openStream(response).write('id: 1\nretry: 10\ndata:\n\n', () => response.destroy()),
  ],
  ['behind a proxy', (response) => response.writeHead(502).end()],
])('a server that dies in mid-call %s leaves the outcome unknown', async (_how, die) => {
  onCall = die;
  expect((await callOpen()).error.code).toBe('outcome_unknown');
});

test('a call that the server refuses is an ordinary failure', async () => {
  onCall = (response, id) =>
    openStream(response).end(
      `data: ${JSON.stringify({ jsonrpc: '2.0', id, error: { code: -32602, message: 'No.' } })}\n\n`,
    );
  expect((await callOpen()).error).toEqual({ code: 'mcp_failed', message: expect.stringContaining('No.') });
});

test.each([
  { type: 'array' },
  { type: 'object', properties: { a: { $ref: '#/$defs/missing' } } },
  { type: 'object', properties: { a: { type: 'text', pattern: '(' } } },
  null,
])('the output schema %j spoils neither its server nor its tool', async (outputSchema) => {
  tools = [{ ...OPEN, outputSchema }, { name: 'bare' }];
  expect((await save()).saveMcpServer.tools).toHaveLength(2);
  onCall = (response, id) =>
    openStream(response).end(
      `data: ${JSON.stringify({ jsonrpc: '2.0', id, result: { content: [{ type: 'text', text: 'Done.' }] } })}\n\n`,
    );
  expect((await callOpen()).output).toBe('Done.');
});

test.each(['application/json', 'text/event-stream'])(
  'a long number goes out and comes back whole in %s',
  async (type) => {
    onCall = (response, id, body) => {
      const [digits] = /\d{19}/.exec(body);
      const reply = `{"jsonrpc":"2.0","id":${id},"result":{"content":[],"structuredContent":{"id":${digits}}}}`;
      response
        .writeHead(200, { 'content-type': type })
        .end(type === 'application/json' ? reply : `data: ${reply}\n\n`);
    };
    const [call] = toolWorkflow('tickets__open', { id: numberFrom('7301234567890123457') }).nodes;
    const nodes = [call, tool('say', 'set', { value: 'Ticket {{ nodes.call.output.id }}' })];
    const { output } = await runToEnd(app, { nodes, edges: [{ from: 'call', to: 'say' }] });
    expect(output).toBe('Ticket 7301234567890123457');
  },
);

test.each([
  [{ pin: '2026-07-28' }, '2026-07-28'],
  ['legacy', '2025-11-25'],
])('/mcp serves a client in mode %j', async (mode, revision) => {
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
  const requestInit = { headers: { authorization: `Bearer ${ADMIN_TOKEN}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', app.url), { requestInit }));
  expect(client.getNegotiatedProtocolVersion()).toBe(revision);
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain('run_workflow');
  const workflow_id = await saveWorkflow(app, { nodes: [{ id: 'n', kind: 'input', type: 'number' }] });
  const inputs = { n: numberFrom('7301234567890123457') };
  const { content } = await client.callTool({ name: 'run_workflow', arguments: { workflow_id, inputs } });
  const run = await app.db.prisma.run.findUnique({ where: { id: JSON.parse(content[0].text).run_id } });
  expect(run.inputs).toBe('{"n":7301234567890123457}');
  await client.close();
});

test('a server of the 2026-07-28 revision can be used', async () => {
  await save({ name: 'self', url: new URL('/mcp', app.url).href, apiKey: ADMIN_TOKEN });
  await app.graphql('mutation { setMcpToolTrusted(name: "self__list_scripts", trusted: true) { name } }');
  expect((await runToEnd(app, toolWorkflow('self__list_scripts', {}))).output).toBe('{"items":[]}');
});
