import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { CallToolResult, Tool as RemoteTool } from '@modelcontextprotocol/sdk/types.js';
import { AppError } from '../../platform/errors.ts';
import type { Json, JsonObject } from '../../platform/json.ts';
import { Masker } from '../../vault/masker.ts';
import { reasonOf } from '../outgoing/causes.ts';
import type { Fetch } from '../outgoing/http.ts';
import type { ToolContext } from '../tool.ts';

export interface McpEndpoint {
  name: string;
  url: string;
  token: string | null;
  fetch: Fetch;
}

const MAX_TOOLS = 1000;
const MAX_REASON_CHARS = 1000;
const LISTING_TIMEOUT_MS = 30_000;
const GOODBYE_TIMEOUT_MS = 2000;
/** The longest that a timer allows. A call ends with its node's timeout, not with the SDK's one minute. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;

export function listRemoteTools(endpoint: McpEndpoint): Promise<RemoteTool[]> {
  const signal = AbortSignal.timeout(LISTING_TIMEOUT_MS);
  return inSession(endpoint, signal, async (client) => {
    const tools: RemoteTool[] = [];
    let cursor: string | undefined;
    do {
      const page = await client.listTools({ cursor }, { signal });
      tools.push(...page.tools);
      if (tools.length > MAX_TOOLS) throw new Error(`It lists more than ${MAX_TOOLS} tools.`);
      cursor = page.nextCursor;
    } while (cursor);
    return tools;
  });
}

/** Gives the tool's structured content, or else its text. */
export function callRemoteTool(
  endpoint: McpEndpoint,
  name: string,
  args: JsonObject,
  { signal, journal }: Pick<ToolContext, 'signal' | 'journal'>,
): Promise<Json> {
  return inSession(endpoint, signal, async (client, masker) => {
    await journal.beginEffect();
    const options = { signal, timeout: NO_TIMEOUT_MS };
    const result = (await client.callTool({ name, arguments: args }, undefined, options)) as CallToolResult;
    const text = result.content.map(textOf).join('\n');
    if (result.isError) throw new AppError('tool_failed', masker.text(text) || `${name} reported an error.`);
    return masker.value((result.structuredContent as Json | undefined) ?? text);
  });
}

function textOf(part: CallToolResult['content'][number]): string {
  if (part.type === 'text') return part.text;
  if (part.type === 'resource_link') return part.uri;
  if (part.type === 'resource' && 'text' in part.resource) return part.resource.text;
  return `[${part.type} left out]`;
}

/** Each use has a session of its own, so runs share no state and any worker can make any call. */
async function inSession<T>(
  { name, url, token, fetch }: McpEndpoint,
  signal: AbortSignal,
  work: (client: Client, masker: Masker) => Promise<T>,
): Promise<T> {
  const [{ Client }, { StreamableHTTPClientTransport }] = await Promise.all([
    import('@modelcontextprotocol/sdk/client/index.js'),
    import('@modelcontextprotocol/sdk/client/streamableHttp.js'),
  ]);
  const masker = new Masker();
  masker.add(token ?? '');
  const client = new Client({ name: 'watchbill', version: '1' });
  const transport = new StreamableHTTPClientTransport(new URL(url), {
    fetch,
    requestInit: { headers: token ? { authorization: `Bearer ${token}` } : {} },
  });
  try {
    await client.connect(transport, { signal });
    return await work(client, masker);
  } catch (error) {
    if (error instanceof AppError) throw error;
    const reason = masker.text(reasonOf(error)).slice(0, MAX_REASON_CHARS);
    const { code } = error as { code?: unknown };
    const advice = code === 401 || code === 403 ? ' Check its token in Settings → MCP servers.' : '';
    throw new AppError('mcp_failed', `The MCP server "${name}" failed.${advice} ${reason}`);
  } finally {
    // Closing aborts a goodbye that hangs. The call's result stands either way.
    const giveUp = setTimeout(() => void client.close(), GOODBYE_TIMEOUT_MS);
    await transport.terminateSession().catch(() => {});
    clearTimeout(giveUp);
    await client.close();
  }
}
