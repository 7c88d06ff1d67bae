import { v7 as uuid } from 'uuid';
import { refuseIfBreaking } from '../../platform/breakage.ts';
import type { Store } from '../../platform/database.ts';
import type { Credential, Server } from '../../platform/generated/prisma/client.ts';
import { parseOrRefuse } from '../../platform/parse.ts';
import { ensureVault, findEntry, qualifiedName, vaultNameSchema } from '../names.ts';
import { DEFAULT_PORT, recordServerUsage, serverSchema } from '../servers.ts';
import { harmsOfSharing, soleBearers } from '../shared-names.ts';
import { readAnsibleInventory } from './ansible.ts';
import { resolveJumpHosts, type RoutedServer } from './jump-hosts.ts';
import { unreadableListing } from './listing.ts';
import { tidyTags, warnOfSharedAddresses } from './review.ts';
import { readSshConfig } from './ssh-config.ts';

export interface ImportRequest {
  /** An OpenSSH config, or the JSON of `ansible-inventory --list`. */
  text: string;
  vault?: string | null;
  /** For servers whose user has no credential of its own in the vault. */
  credential?: string | null;
}

export interface ImportedServer {
  name: string;
  host: string;
  port: number | null;
  user: string | null;
  tags: string[];
  jumpHost: string | null;
  /** `vault/name`. */
  credential: string | null;
  action: 'ADD' | 'KEEP' | 'SKIP';
  note: string | null;
}

export interface ServerImport {
  format: 'OPENSSH' | 'ANSIBLE';
  servers: ImportedServer[];
  warnings: string[];
}

/** What an import would do. It only ever adds: a server that the vault already has is kept as it is. */
export async function previewImport(store: Store, request: ImportRequest): Promise<ServerImport> {
  return (await plan(store, request)).result;
}

export async function importServers(
  tx: Store,
  request: ImportRequest,
  force?: boolean | null,
): Promise<ServerImport> {
  const { result, added, vault, existing, credentials } = await plan(tx, request);
  await refuseIfBreaking(
    tx,
    await harmsOfSharing(
      tx,
      'server',
      vault,
      added.map(({ name }) => name),
    ),
    force,
  );
  const ids = new Map(
    [...existing.values(), ...added.map(({ name }) => ({ name, id: uuid() }))].map(({ name, id }) => [
      name,
      id,
    ]),
  );
  const rows = added.map(({ name, host, port, tags, credential, jumpHost }) => ({
    id: ids.get(name) as string,
    name,
    host,
    port,
    tags,
    credential_id: credentials.get(credential ?? '')?.id,
    jump_host_id: ids.get(jumpHost ?? ''),
  }));

  await ensureVault(tx, vault);
  await tx.query(
    `INSERT INTO server (vault, updated_at, id, name, host, port, tags, credential_id, jump_host_id)
     SELECT $1, now(), * FROM json_to_recordset($2::text::json)
       AS r(id text, name text, host text, port int, tags text[], credential_id text, jump_host_id text)`,
    [vault, JSON.stringify(rows)],
  );
  await recordServerUsage(
    tx,
    rows.map(({ id }) => id),
  );
  return result;
}

async function plan(store: Store, request: ImportRequest) {
  const vault = parseOrRefuse(vaultNameSchema, request.vault);
  const format = request.text.trimStart().startsWith('{') ? 'ANSIBLE' : 'OPENSSH';
  const listing = format === 'ANSIBLE' ? readAnsibleInventory(request.text) : readSshConfig(request.text);
  if (listing.servers.length === 0) {
    const problem = 'It names no server. A pattern such as "Host web-*" names none by itself.';
    throw unreadableListing([problem, ...listing.warnings].join(' '));
  }

  const warnings = [...listing.warnings, ...tidyTags(listing.servers)];

  const fallbackId =
    request.credential && (await findEntry(store, 'credential', request.credential, vault)).id;
  const credentials = await store.prisma.credential.findMany({
    where: { OR: [{ vault }, { id: fallbackId || '' }] },
  });
  const fallback = credentials.find(({ id }) => id === fallbackId);
  const existing = new Map(
    (await store.prisma.server.findMany({ where: { vault } })).map((row) => [row.name, row]),
  );

  const servers = new Map<string, ImportedServer>();
  for (const server of resolveJumpHosts(listing)) {
    const jumpHost = servers.get(server.jumpHost ?? '');
    if (server.jumpHost && (!jumpHost || jumpHost.action === 'SKIP')) {
      server.problem ??= `Its jump host ${server.jumpHost} cannot be imported.`;
    }
    servers.set(
      server.name,
      judge(server, existing.get(server.name), credentialFor(server.user, credentials, fallback)),
    );
  }
  const added = [...servers.values()].filter(({ action }) => action === 'ADD');
  warnings.push(...(await warnOfSharedAddresses(store, vault, added)));
  for (const bearer of await soleBearers(
    store,
    'server',
    vault,
    added.map(({ name }) => name),
  )) {
    const server = servers.get(bearer.name);
    if (server)
      server.note = noteOf(
        server.note,
        `The vault ${bearer.vault} has this name too, so workflows must write the vault.`,
      );
  }
  const result: ServerImport = { format, servers: [...servers.values()], warnings };
  return {
    result,
    added,
    vault,
    existing,
    credentials: new Map(credentials.map((row) => [qualifiedName(row), row])),
  };
}

function credentialFor(
  user: string | undefined,
  all: Credential[],
  fallback?: Credential,
): Credential | undefined {
  const matches = all.filter(({ username }) => username === user);
  return matches.length === 1 ? matches[0] : fallback;
}

function judge(
  listed: RoutedServer,
  existing: Server | undefined,
  credential: Credential | undefined,
): ImportedServer {
  const { name, host, tags, jumpHost, user = null, port: portText = String(DEFAULT_PORT) } = listed;
  const port = /^\d{1,5}$/.test(portText) ? Number(portText) : null;
  const server = { name, host, port, user, tags, jumpHost, credential: null };
  if (existing) {
    const moved = existing.host.toLowerCase() !== host || existing.port !== port;
    const note = `Already in the vault${moved ? `, at ${existing.host} port ${existing.port}` : ''}.`;
    return { ...server, action: 'KEEP', note };
  }

  const checked = serverSchema.safeParse({ name, host, tags, port: port ?? 0 });
  if (listed.problem || !checked.success) {
    const issue = checked.error?.issues[0];
    return {
      ...server,
      action: 'SKIP',
      note: listed.problem ?? `${String(issue?.path[0])}: ${issue?.message}`,
    };
  }
  let note: string | null = null;
  if (!credential) note = `No credential yet${user ? ` for ${user}` : ''}.`;
  else if (user && credential.username !== user) note = `Signs in as ${credential.username}, not ${user}.`;
  return {
    ...server,
    name: checked.data.name,
    host: checked.data.host,
    tags: checked.data.tags ?? [],
    credential: credential ? qualifiedName(credential) : null,
    action: 'ADD',
    note: noteOf(
      listed.aliases?.length ? `Also written ${listed.aliases.join(', ')}.` : null,
      listed.note,
      note,
    ),
  };
}

function noteOf(...sentences: (string | null | undefined)[]): string | null {
  return sentences.filter(Boolean).join(' ') || null;
}
