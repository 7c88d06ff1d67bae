import type { CallToolResult, Tool as SdkTool } from '@modelcontextprotocol/client';
import { z } from 'zod';
import { AppError } from '../../platform/errors.ts';
import type { Json, JsonObject } from '../../platform/json.ts';
import type { ToolContext } from '../tool.ts';
import { inSession, type McpEndpoint } from './mcp-session.ts';

const MAX_TOOLS = 1000;
const LISTING_TIMEOUT_MS = 30_000;
/** The longest that a timer allows. A call ends with its node's timeout, not with the SDK's one minute. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;

/** Only what is used. The SDK's own schema would refuse the whole list for one tool's odd `outputSchema`. */
const remoteTool = z.object({
  name: z.string(),
  title: z.string().nullish().catch(null),
  description: z.string().nullish().catch(null),
  inputSchema: z.record(z.string(), z.unknown()).catch({ type: 'object' }),
});
const toolPage = z.object({ tools: z.array(remoteTool), nextCursor: z.string().nullish() });

type RemoteTool = z.output<typeof remoteTool>;

export function listRemoteTools(endpoint: McpEndpoint): Promise<RemoteTool[]> {
  return inSession(endpoint, AbortSignal.timeout(LISTING_TIMEOUT_MS), async ({ client, signal }) => {
    const tools: RemoteTool[] = [];
    let cursor: string | undefined;
    do {
      const page = await client.request({ method: 'tools/list', params: { cursor } }, toolPage, { signal });
      tools.push(...page.tools);
      if (tools.length > MAX_TOOLS) throw new Error(`It lists more than ${MAX_TOOLS} tools.`);
      cursor = page.nextCursor ?? undefined;
    } while (cursor);
    return tools;
  });
}

/** Gives the tool's structured content, or else its text. */
export function callRemoteTool(
  endpoint: McpEndpoint,
  tool: { name: string; inputSchema: JsonObject },
  args: JsonObject,
  context: Pick<ToolContext, 'signal' | 'journal'>,
): Promise<Json> {
  const { name } = tool;
  return inSession(endpoint, context.signal, async ({ client, masker, signal, exactResult, reasonOf }) => {
    await context.journal.beginEffect();
    const options = { signal, timeout: NO_TIMEOUT_MS, toolDefinition: tool as SdkTool };
    const result = await client.callTool({ name, arguments: args }, options).catch(async (error: unknown) => {
      if (context.signal.aborted || (await isRefusal(error))) throw error;
      throw new AppError(
        'outcome_unknown',
        `The MCP server "${endpoint.name}" gave no result for ${name}, so the call may or may not have taken effect. ` +
          `Check before running it again. ${reasonOf(signal.reason ?? error)}`,
      );
    });
    const text = result.content.map(textOf).join('\n');
    if (result.isError) throw new AppError('tool_failed', masker.text(text) || `${name} reported an error.`);
    return masker.value(exactResult()?.structuredContent ?? text);
  });
}

/** The server said no. A 5xx may instead come from a proxy whose server died halfway. */
async function isRefusal(error: unknown): Promise<boolean> {
  const { ProtocolError, SdkHttpError, UnauthorizedError } = await import('@modelcontextprotocol/client');
  if (error instanceof SdkHttpError) return error.status < 500;
  return error instanceof ProtocolError || error instanceof UnauthorizedError;
}

function textOf(part: CallToolResult['content'][number]): string {
  if (part.type === 'text') return part.text;
  if (part.type === 'resource_link') return part.uri;
  if (part.type === 'resource' && 'text' in part.resource) return part.resource.text;
  return `[${part.type} left out]`;
}
