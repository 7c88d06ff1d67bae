import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import type { Actor } from '../../access/actor.ts';
import { jsonSchemaOf } from '../../agents/executor.ts';
import { failedCall } from '../../agents/transcript.ts';
import type { JsonObject } from '../../platform/json.ts';
import { unauthenticated } from '../context.ts';
import { publicErrorOf } from '../errors.ts';
import { MAX_BODY_BYTES } from '../http.ts';
import type { Route, RouteRequest } from '../route.ts';

/** Stateless: every request is authenticated afresh, and any server can answer it. */
export const mcpRoutes: Route[] = [
  {
    method: 'POST',
    path: '/mcp',
    async handle(incoming) {
      const actor = await incoming.authenticate();
      // A browser's cookie has no mode, so only a token will do.
      if (!actor.token) throw unauthenticated();
      const server = await serverFor(actor, incoming);
      const transport = new StreamableHTTPServerTransport({
        enableJsonResponse: true,
        maxRequestBodySize: MAX_BODY_BYTES,
      });
      incoming.response.on('close', () => void server.close());
      await server.connect(transport);
      await transport.handleRequest(incoming.request, incoming.response);
    },
  },
];

async function serverFor(actor: Actor, { services, url, address }: RouteRequest): Promise<McpServer> {
  const { copilot, access, config, log } = services;
  const tools = copilot.mcp.toolsFor(actor);
  const mcp = new McpServer(
    { name: 'watchbill', version: '1' },
    { capabilities: { tools: {} }, instructions: await copilot.mcp.instructionsFor(actor) },
  );

  // Handlers are set directly, since `registerTool` would validate and refuse calls before the executor saw them.
  mcp.server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: tools.map((tool) => ({
      name: tool.name,
      description: tool.description,
      inputSchema: { ...jsonSchemaOf(tool), type: 'object' as const },
      annotations: { readOnlyHint: tool.readOnly },
    })),
  }));

  mcp.server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
    const call = { id: '', name: params.name, arguments: (params.arguments ?? {}) as JsonObject };
    const tool = tools.find(({ name }) => name === call.name);
    const subject = call.arguments.workflow_id ?? call.arguments.script_id ?? call.arguments.run_id;
    const target = typeof subject === 'string' ? subject : undefined;
    const audited =
      tool && !tool.readOnly ? access.audit({ actor, address, action: `mcp ${tool.name}`, target }) : null;
    const { text, error } = await copilot.mcp
      .call(actor, { ...call, appUrl: config.publicUrl ?? url.origin, signal })
      .catch((fault: unknown) => failedCall(call, publicErrorOf(fault, log)));
    await audited?.(error && { errorCode: error.code });
    return { content: [{ type: 'text', text }], isError: error !== undefined };
  });
  return mcp;
}
