import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { setImmediate } from 'node:timers/promises';
import { NodeStreamableHTTPServerTransport } from '@modelcontextprotocol/node';
import { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';

export async function saveAgent(api, input) {
  const query = `mutation ($input: AgentInput!) { saveAgent(input: $input) { id } }`;
  return (await api.graphql(query, { input })).saveAgent.id;
}

export const agentWorkflow = (agent, fields = {}) => ({
  nodes: [{ id: 'ask', kind: 'agent', agent, prompt: 'Go.', ...fields }],
});

export const toolWorkflow = (tool, args, ...before) => ({
  nodes: [...before, { id: 'call', kind: 'tool', tool, args }],
});

export function saveAllowList(api, hosts) {
  return api.graphql(`mutation ($hosts: [String!]!) { saveAllowList(hosts: $hosts) { hosts } }`, { hosts });
}

async function listen(handle) {
  const server = createServer((request, response) => {
    handle(request, response).catch((error) => response.destroy(error));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  return {
    port,
    host: `127.0.0.1:${port}`,
    url: `http://127.0.0.1:${port}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}

async function* endless() {
  for (;;) yield await setImmediate(Buffer.alloc(1 << 18, 'x'));
}

/**
 * A loopback site that records its requests and echoes them. `/redirect?to=&status=` redirects, `/status/<n>`
 * answers with that status, `/endless` never stops sending, and `/hang` never answers.
 */
export async function startSite() {
  const hits = [];
  const site = await listen(async (request, response) => {
    const { pathname: path, searchParams } = new URL(request.url, 'http://site');
    const hit = { method: request.method, path, headers: request.headers, body: await text(request) };
    hits.push(hit);
    if (path === '/hang') return;
    if (path === '/redirect') {
      const location = searchParams.get('to') ?? '/redirect';
      response.writeHead(Number(searchParams.get('status') ?? 302), { location }).end();
    } else if (path === '/endless') {
      await pipeline(endless, response);
    } else {
      const status = Number(/^\/status\/(\d+)/.exec(path)?.[1] ?? 200);
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(hit));
    }
  });
  return { ...site, hits };
}

export const MCP_TOKEN = 'mcp-token-0123456789';

/** An MCP server built on the SDK, which wants MCP_TOKEN. Push a name to `extraTools` to have it listed. */
export async function startMcpServer() {
  const calls = [];
  const extraTools = [];
  const said = (words) => ({ content: [{ type: 'text', text: words }] });

  function build() {
    const server = new McpServer({ name: 'tickets', version: '1' });
    const open = {
      description: 'Opens a ticket.',
      inputSchema: z.object({ title: z.string(), priority: z.int().optional() }),
    };
    server.registerTool('open', open, (args) => {
      calls.push(args);
      return said(`Opened "${args.title}".`);
    });
    const count = { description: 'Counts tickets.', outputSchema: z.object({ open: z.int() }) };
    server.registerTool('count', count, () => ({ content: [], structuredContent: { open: calls.length } }));
    server.registerTool('explode', { description: 'Always fails.' }, () => ({
      ...said(`The tracker is down for ${MCP_TOKEN}.`),
      isError: true,
    }));
    for (const name of extraTools) server.registerTool(name, {}, () => said(name));
    return server;
  }

  const site = await listen(async (request, response) => {
    if (request.headers.authorization !== `Bearer ${MCP_TOKEN}`) return void response.writeHead(401).end();
    const transport = new NodeStreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await build().connect(transport);
    await transport.handleRequest(request, response);
  });
  return { ...site, url: `${site.url}/mcp`, calls, extraTools };
}
