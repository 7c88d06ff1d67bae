import { toNodeHandler } from '@modelcontextprotocol/node';
import {
  createMcpHandler,
  isLegacyRequest,
  Server,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import type { Actor } from '../../access/actor.ts';
import { jsonSchemaOf } from '../../agents/executor.ts';
import { failedCall } from '../../agents/transcript.ts';
import { AppError } from '../../platform/errors.ts';
import { type Json, type JsonObject, parseJson } from '../../platform/json.ts';
import { unauthenticated } from '../context.ts';
import { publicErrorOf } from '../errors.ts';
import { readBody } from '../http.ts';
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
      const parsedBody = messageIn(await readBody(incoming.request));
      const server = await serverFor(actor, incoming);
      incoming.response.on('close', () => void server.close());
      const handle = toNodeHandler({ fetch: (request) => answer(server, request, parsedBody) });
      await handle(incoming.request, incoming.response, parsedBody);
    },
  },
];

/** The SDK would round long numbers. */
function messageIn(body: Buffer): Json {
  try {
    return parseJson(new TextDecoder().decode(body));
  } catch {
    throw new AppError('invalid_json', 'The body must be a JSON-RPC message.');
  }
}

/** In whichever revision of the protocol it was asked, and as plain JSON: no tool reports progress. */
async function answer(server: Server, request: Request, parsedBody: Json): Promise<Response> {
  if (await isLegacyRequest(request, parsedBody)) {
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
    await server.connect(transport);
    return transport.handleRequest(request, { parsedBody });
  }
  return createMcpHandler(() => server, { legacy: 'reject', maxSubscriptions: 0 }).fetch(request, {
    parsedBody,
  });
}

async function serverFor(actor: Actor, { services, url, address }: RouteRequest): Promise<Server> {
  const { copilot, access, config, log } = services;
  const tools = copilot.mcp.toolsFor(actor);
  const server = new Server(
    { name: 'watchbill', version: '1' },
    { capabilities: { tools: {} }, instructions: await copilot.mcp.instructionsFor(actor) },
  );

  // This is the SDK's plain server, since its `McpServer` would validate and refuse calls before the executor saw them.
  server.setRequestHandler('tools/list', () => ({
    tools: tools.map((tool) => ({
      name: tool.name,
      description: tool.description,
      inputSchema: { ...jsonSchemaOf(tool), type: 'object' as const },
      annotations: { readOnlyHint: tool.readOnly },
    })),
  }));

  server.setRequestHandler('tools/call', async ({ params }, { mcpReq: { signal } }) => {
    const call = { id: '', name: params.name, arguments: (params.arguments ?? {}) as JsonObject };
    const tool = tools.find(({ name }) => name === call.name);
    const subject = call.arguments.workflow_id ?? call.arguments.script_id ?? call.arguments.run_id;
    const target = typeof subject === 'string' ? subject : undefined;
    const trail = access.openTrail({ address, action: `mcp ${call.name}` });
    const { text, error } = await copilot.mcp
      .call({ ...actor, trail }, { ...call, appUrl: config.publicUrl ?? url.origin, signal })
      .catch((fault: unknown) => failedCall(call, publicErrorOf(fault, log)));
    if (tool && !tool.readOnly) await trail.close({ actor, target, errorCode: error?.code });
    return { content: [{ type: 'text', text }], isError: error !== undefined };
  });
  return server;
}
