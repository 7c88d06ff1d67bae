import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { control, createAutomation } from '../support/automations.ts';
import { startTestApp } from '../support/test-app.ts';
import { agentWorkflow, saveAgent } from './helpers.ts';

const app = await startTestApp({ pollIntervalMs: 100 });

const OPEN = { name: 'open', inputSchema: { type: 'object', properties: { id: {} } } };
let tools;
/** Answers a call, given the response and the request's id and text. */
let onCall = () => {};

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
