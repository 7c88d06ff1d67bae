import { z } from 'zod';
import { refuseIfBreaking } from '../../platform/breakage.ts';
import type { Store } from '../../platform/database.ts';
import { notFound } from '../../platform/errors.ts';
import { type Precondition, refuseIfChanged } from '../../platform/etag.ts';
import type { McpServer, McpTool } from '../../platform/generated/prisma/client.ts';
import { storableText } from '../../platform/json.ts';
import { parseOrRefuse } from '../../platform/parse.ts';
import type { Platform } from '../../platform/platform.ts';
import { takeTurns } from '../../platform/take-turns.ts';
import { refuseIfUsed } from '../../platform/usage.ts';
import type { Keyring } from '../../vault/keyring.ts';
import { endpointField, sameOrigin, sealEdit, tokenField } from '../fields.ts';
import type { OutgoingHttp } from '../outgoing/http.ts';
import type { Tool, ToolSource } from '../tool.ts';
import { listRemoteTools } from './mcp-client.ts';
import type { McpEndpoint } from './mcp-session.ts';
import { harmsOfRelisting, mcpTool, registryName } from './mcp-tool.ts';
import { listChanges } from '../../access/deeds.ts';
import type { Actor } from '../../access/actor.ts';
import { demand } from '../../access/policy.ts';
import { audit } from '../../access/audit.ts';

const serverInput = z.object({
  name: z
    .string()
    .trim()
    .regex(/^[a-z][a-z0-9-]{0,23}$/i, 'Use up to 24 letters, digits and dashes, starting with a letter.'),
  url: endpointField,
  apiKey: tokenField.nullish(),
});

type SavedServer = Omit<McpServer, 'refreshedAt' | 'etag'>;

/** Without `force`, a list of tools that would break a live automation is refused. */
type Forced = { force?: boolean | null };

export interface McpServers {
  /** Saves a server only if its tools can be listed. */
  save(actor: Actor, input: z.input<typeof serverInput>, options?: Precondition & Forced): Promise<McpServer>;
  /** Lists its tools again. */
  refresh(actor: Actor, name: string, options?: Forced): Promise<McpServer>;
  remove(actor: Actor, name: string): Promise<void>;
  setTrusted(actor: Actor, toolName: string, trusted: boolean): Promise<McpTool>;
  /** Reads the database each time, so every process sees a change at once. */
  source: ToolSource;
}

export function createMcpServers({
  db,
  feed,
  clock,
  keyring,
  http,
}: Platform & { keyring: Keyring; http: OutgoingHttp }): McpServers {
  function endpointOf({ name, url, sealedToken }: SavedServer): McpEndpoint {
    const token = sealedToken && keyring.open(sealedToken);
    return {
      name,
      url,
      token,
      fetch: http.fetcher({ trusted: true, carriesSecrets: true, keepsMethod: true }),
    };
  }

  const toolOf = (row: McpTool & { server: McpServer }): Tool => mcpTool(row, () => endpointOf(row.server));

  async function get({ prisma }: Store, name: string): Promise<McpServer> {
    const server = await prisma.mcpServer.findUnique({ where: { name } });
    if (!server) throw notFound('MCP server', name);
    return server;
  }

  async function storeWithTools(
    actor: Actor,
    { name: serverName, url, sealedToken }: SavedServer,
    { keepTrust, force, ...precondition }: { keepTrust: boolean } & Precondition & Forced,
  ): Promise<McpServer> {
    demand(actor, 'administer');
    const server = { name: serverName, url, sealedToken };
    const listed = (await listRemoteTools(endpointOf(server))).map((remote) => {
      const { $schema: _dialect, ...schema } = remote.inputSchema;
      return {
        name: registryName(serverName, remote.name),
        serverName,
        remoteName: storableText(remote.name),
        description: storableText(remote.description ?? remote.title ?? ''),
        inputSchema: JSON.stringify(schema),
      };
    });
    return db.transaction(async (tx) => {
      await takeTurns(tx, 'mcp servers');
      const where = { name: serverName };
      const old = await tx.prisma.mcpServer.findUnique({ where });
      refuseIfChanged(`MCP server "${serverName}"`, old?.etag, precondition);
      const row = { ...server, refreshedAt: clock.now() };
      const saved = await tx.prisma.mcpServer.upsert({ where, create: row, update: row });
      const before = await tx.prisma.mcpTool.findMany({ where: { serverName } });
      const trusted = new Set(before.flatMap((tool) => (keepTrust && tool.trusted ? tool.name : [])));
      const after = listed.map((tool) => ({ ...tool, trusted: trusted.has(tool.name) }));
      await refuseIfBreaking(tx, harmsOfRelisting(before, after), force);
      await tx.prisma.mcpTool.deleteMany({ where: { serverName } });
      await tx.prisma.mcpTool.createMany({ data: after, skipDuplicates: true });
      feed.publish(tx, 'agents', serverName);
      const [had, has] = [before, after].map((tools) => tools.map(({ name }) => name));
      await audit(tx, actor, {
        verb: old ? 'changed' : 'added',
        kind: 'MCP server',
        target: serverName,
        detail: [url !== old?.url && `at ${new URL(url).host}`, ...listChanges('tools', had, has)],
      });
      return saved;
    });
  }

  return {
    async save(actor, input, options) {
      const { name, url, apiKey } = parseOrRefuse(serverInput, input);
      const old = await db.prisma.mcpServer.findUnique({ where: { name } });
      const moved = !sameOrigin(url, old?.url ?? url);
      const sealedToken = sealEdit(keyring, {
        what: 'token',
        typed: apiKey,
        stored: old?.sealedToken,
        moved,
      });
      // Trust was given to the tools at the old address.
      return storeWithTools(actor, { name, url, sealedToken }, { ...options, keepTrust: url === old?.url });
    },

    async refresh(actor, name, options) {
      const server = await get(db, name);
      // Listing takes a while, and must not bring back an address that was edited or deleted meanwhile.
      return storeWithTools(actor, server, { ...options, keepTrust: true, expectedEtag: server.etag });
    },

    remove: (actor, name) =>
      db.transaction(async (tx) => {
        demand(actor, 'administer');
        await takeTurns(tx, 'mcp servers');
        await get(tx, name);
        for (const tool of await tx.prisma.mcpTool.findMany({ where: { serverName: name } })) {
          await refuseIfUsed(tx, { kind: 'tool', id: tool.name });
        }
        await tx.prisma.mcpServer.deleteMany({ where: { name } });
        feed.publish(tx, 'agents', name);
        await audit(tx, actor, { verb: 'deleted', kind: 'MCP server', target: name });
      }),

    setTrusted: (actor, name, trusted) =>
      db.transaction(async (tx) => {
        demand(actor, 'administer');
        const [tool] = await tx.prisma.mcpTool.updateManyAndReturn({ where: { name }, data: { trusted } });
        if (!tool) throw notFound('MCP tool', name);
        feed.publish(tx, 'agents', tool.serverName);
        await audit(tx, actor, {
          verb: trusted ? 'trusted' : 'stopped trusting',
          kind: 'MCP tool',
          target: name,
        });
        return tool;
      }),

    source: {
      list: async () =>
        (await db.prisma.mcpTool.findMany({ include: { server: true }, orderBy: { name: 'asc' } })).map(
          toolOf,
        ),
      async find(name, store = db) {
        const row = await store.prisma.mcpTool.findUnique({ where: { name }, include: { server: true } });
        return row ? toolOf(row) : undefined;
      },
    },
  };
}
