import { createHash } from 'node:crypto';
import { z } from 'zod';
import type { McpTool } from '../../platform/generated/prisma/client.ts';
import type { JsonObject } from '../../platform/json.ts';
import { compileJsonSchema, type SchemaProblem } from '../json-schema.ts';
import { defineTool, type Tool } from '../tool.ts';
import { callRemoteTool, type McpEndpoint } from './mcp-client.ts';

/** OpenAI allows only this in a tool's name. */
const MAX_NAME_CHARS = 64;
const FORBIDDEN_IN_NAME = /[^\w-]/g;

/** `server__tool`. A name that has to be altered gets a hash, so that it stays unique. */
export function registryName(server: string, remoteName: string): string {
  const wanted = `${server}__${remoteName}`;
  const allowed = wanted.replaceAll(FORBIDDEN_IN_NAME, '_');
  if (allowed === wanted && wanted.length <= MAX_NAME_CHARS) return wanted;
  const suffix = `_${createHash('sha256').update(remoteName).digest('hex').slice(0, 6)}`;
  return allowed.slice(0, MAX_NAME_CHARS - suffix.length) + suffix;
}

export function mcpTool(row: McpTool, endpoint: () => McpEndpoint): Tool {
  const jsonSchema = JSON.parse(row.inputSchema) as JsonObject;
  return defineTool({
    name: row.name,
    description: row.description,
    mcpServer: row.serverName,
    alwaysAsks: !row.trusted,
    jsonSchema,
    parameters: z.looseObject({}).superRefine((args, issues) => {
      for (const problem of problemsOf(jsonSchema, args)) issues.addIssue({ code: 'custom', ...problem });
    }),
    // A server's own read-only hint is only its claim.
    isRepeatable: () => false,
    beginsOwnEffect: true,
    execute: (args, context) => callRemoteTool(endpoint(), row.remoteName, args as JsonObject, context),
  });
}

function problemsOf(schema: JsonObject, args: unknown): SchemaProblem[] {
  try {
    return compileJsonSchema(schema)(args);
  } catch {
    // A schema that cannot be read here, such as one with a look-ahead pattern, is left to its server to check.
    return [];
  }
}
