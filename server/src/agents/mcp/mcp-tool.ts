import { createHash } from 'node:crypto';
import { z } from 'zod';
import type { Harm } from '../../platform/breakage.ts';
import type { McpTool } from '../../platform/generated/prisma/client.ts';
import { asText, type JsonObject } from '../../platform/json.ts';
import { compileJsonSchema, type SchemaProblem } from '../json-schema.ts';
import { defineTool, type Tool } from '../tool.ts';
import { callRemoteTool } from './mcp-client.ts';
import type { McpEndpoint } from './mcp-session.ts';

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
    execute: (args, context) =>
      context.journal.call(() =>
        callRemoteTool(
          endpoint(),
          { name: row.remoteName, inputSchema: jsonSchema },
          args as JsonObject,
          context,
        ),
      ),
  });
}

/** The ways in which a call that works with the tools as they were may not work with them as they are. */
export function harmsOfRelisting(before: McpTool[], after: McpTool[]): Harm[] {
  const listed = new Map(after.map((tool) => [tool.name, tool]));
  return before.flatMap((old) => {
    const change = harmfulChange(old, listed.get(old.name));
    return change ? { resource: { kind: 'tool', id: old.name }, why: `The tool ${old.name} ${change}.` } : [];
  });
}

function harmfulChange(old: McpTool, now: McpTool | undefined): string | undefined {
  if (!now) return 'is gone';
  const [was, is] = [argumentsOf(old), argumentsOf(now)];
  const needed = is.required.find((name) => !was.required.includes(name));
  if (needed) return `now needs the argument "${needed}"`;
  const dropped = was.names.find((name) => !is.names.includes(name));
  if (dropped) return `no longer takes "${dropped}"`;
  return old.trusted && !now.trusted
    ? 'is no longer trusted, so each call will wait for a person'
    : undefined;
}

function argumentsOf({ inputSchema }: McpTool): { names: string[]; required: string[] } {
  const { properties, required } = JSON.parse(inputSchema) as JsonObject;
  return {
    names: Object.keys(properties ?? {}),
    required: Array.isArray(required) ? required.map(asText) : [],
  };
}

function problemsOf(schema: JsonObject, args: unknown): SchemaProblem[] {
  try {
    return compileJsonSchema(schema)(args);
  } catch {
    // A schema that cannot be read here, such as one with a look-ahead pattern, is left to its server to check.
    return [];
  }
}
