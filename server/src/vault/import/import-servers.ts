// An import compares a file with a vault, and then saves. It adds the servers that are new. Those that differ, and
// those that an earlier import brought and the file no longer has, are changed or deleted only when they are ticked.
import { hash } from 'node:crypto';
import type { Store } from '../../platform/database.ts';
import { AppError } from '../../platform/errors.ts';
import type { Credential, Server } from '../../platform/generated/prisma/client.ts';
import { type JsonObject, parseJson } from '../../platform/json.ts';
import { parseOrRefuse } from '../../platform/parse.ts';
import { deleteServers } from '../bulk.ts';
import { bearersOf, findEntry, qualifiedName, vaultNameSchema } from '../names.ts';
import { DEFAULT_PORT, saveServers, serverSchema, type ServerInput } from '../servers.ts';
import { soleBearers } from '../shared-names.ts';
import { readAnsibleInventory } from './ansible.ts';
import {
  type Brought,
  broughtBy,
  broughtTo,
  changesBetween,
  type FieldChange,
  type Fields,
  type ImportFormat,
  inputFor,
  merged,
  movesServer,
} from './compare.ts';
import { resolveJumpHosts, type RoutedServer } from './jump-hosts.ts';
import { unreadableListing } from './listing.ts';
import { tidyAliases, tidyTags, warnOfSharedAddresses } from './review.ts';
import { readSshConfig } from './ssh-config.ts';

export interface ImportRequest {
  /** An OpenSSH config, or the JSON of `ansible-inventory --list`. */
  text: string;
  vault?: string | null;
  /** For servers whose user has no credential of its own in the vault. */
  credential?: string | null;
  /** The names of the servers whose changes are to be applied. */
  change?: string[] | null;
  /** The names of the gone servers that are to be deleted. */
  remove?: string[] | null;
}

export interface ImportedServer extends Fields {
  name: string;
  user: string | null;
  action: 'ADD' | 'CHANGE' | 'KEEP' | 'SKIP';
  /** How it differs from the vault's server. */
  changes: FieldChange[];
  losesTrust: boolean;
  note: string | null;
}

export interface GoneServer {
  name: string;
  host: string;
  isRemoved: boolean;
}

export interface ServerImport {
  format: ImportFormat;
  servers: ImportedServer[];
  gone: GoneServer[];
  warnings: string[];
  /** Stands for all that could be ticked, as it was compared. */
  etag: string;
}

interface Comparison {
  vault: string;
  result: ServerImport;
  saves: ServerInput[];
  removals: Server[];
  /** By name, for each server that will agree with the file. */
  brought: Map<string, Brought>;
}

type StoredServer = Server & {
  credential: Credential | null;
  jumpHost: Pick<Server, 'vault' | 'name'> | null;
};

export async function previewImport(store: Store, request: ImportRequest): Promise<ServerImport> {
  return (await compare(store, request)).result;
}

export async function importServers(
  tx: Store,
  request: ImportRequest,
  { force, expectedEtag }: { force?: boolean | null; expectedEtag?: string | null } = {},
): Promise<ServerImport> {
  const { vault, result, saves, removals, brought } = await compare(tx, request);
  if (expectedEtag != null && expectedEtag !== result.etag) {
    const message =
      'The servers changed after the preview. Preview the import again, and check what it would do.';
    throw new AppError('version_conflict', message, { currentEtag: result.etag });
  }
  // In this order, a server can leave a jump host that is gone.
  await saveServers(tx, saves, force);
  await deleteServers(tx, removals);
  await tx.query(
    `UPDATE server SET imported = given.imported FROM unnest($2::text[], $3::text[]) AS given(name, imported)
     WHERE vault = $1 AND server.name = given.name AND server.imported IS DISTINCT FROM given.imported`,
    [vault, [...brought.keys()], [...brought.values()].map((note) => JSON.stringify(note))],
  );
  return result;
}

async function compare(store: Store, request: ImportRequest): Promise<Comparison> {
  const vault = parseOrRefuse(vaultNameSchema, request.vault);
  const format = request.text.trimStart().startsWith('{') ? 'ANSIBLE' : 'OPENSSH';
  const listing = format === 'ANSIBLE' ? readAnsibleInventory(request.text) : readSshConfig(request.text);
  if (listing.servers.length === 0) {
    const problem = 'It names no server. A pattern such as "Host web-*" names none by itself.';
    throw unreadableListing([problem, ...listing.warnings].join(' '));
  }
  const warnings = [...listing.warnings, ...tidyTags(listing.servers)];
  const listed = resolveJumpHosts(listing);
  const stored = await storedIn(store, vault);
  const matches = matchesOf(listed, stored);
  warnings.push(...tidyAliases(listed, stored, matches));
  const credentialFor = await credentialChooser(store, vault, request.credential);
  const [toChange, toRemove] = [new Set(request.change), new Set(request.remove)];

  const servers = new Map<string, ImportedServer>();
  const saves: ServerInput[] = [];
  const brought = new Map<string, Brought>();
  const tickable: unknown[] = [];
  for (const given of listed) {
    const existing = matches.get(given);
    const jumpHost = servers.get(given.jumpHost ?? '');
    if (given.jumpHost && (!jumpHost || jumpHost.action === 'SKIP'))
      given.problem ??= `Its jump host ${given.jumpHost} cannot be imported.`;
    const credential = credentialFor(given.user, existing?.credential);
    const { fields, problem } = fieldsOf(given, jumpHost?.name ?? given.jumpHost, credential);
    const name = existing?.name ?? given.name;
    const server: ImportedServer = {
      ...fields,
      name,
      user: given.user ?? null,
      action: existing ? 'KEEP' : problem ? 'SKIP' : 'ADD',
      changes: [],
      losesTrust: false,
      note: problem ?? (existing ? null : noteOf(given.note, credentialNote(given.user, credential))),
    };
    servers.set(given.name, server);
    if (problem) continue;

    const before = existing && storedFieldsOf(existing);
    const after = before ? merged(before, fields, broughtTo(existing)) : fields;
    if (before) {
      server.changes = changesBetween(before, after);
      server.losesTrust = existing.hostKey !== null && movesServer(server.changes);
      if (name !== given.name) server.note = `The file calls it ${given.name}.`;
    }
    if (server.changes.length > 0) {
      tickable.push([existing?.etag, after]);
      if (!toChange.has(name)) continue;
      server.action = 'CHANGE';
    }
    if (server.action !== 'KEEP') saves.push(inputFor(vault, name, after, server.changes));
    brought.set(name, broughtBy(format, fields));
  }

  const inFile = new Set(matches.values());
  const gone = stored.filter((server) => !inFile.has(server) && broughtTo(server)?.format === format);
  const all = [...servers.values()];
  refuseStrayTicks(
    'change',
    toChange,
    all.filter(({ action }) => action === 'CHANGE' || action === 'KEEP'),
  );
  refuseStrayTicks('remove', toRemove, gone);

  const added = all.filter(({ action }) => action === 'ADD');
  warnings.push(...(await warnOfSharedAddresses(store, vault, added)));
  const addedNames = added.map(({ name }) => name);
  for (const { name, entry } of await soleBearers(store, 'server', vault, addedNames)) {
    const server = servers.get(name) as ImportedServer;
    const other = entry.slice(0, entry.indexOf('/'));
    server.note = noteOf(
      server.note,
      `The vault ${other} has this name too, so workflows must write the vault.`,
    );
  }
  const result: ServerImport = {
    format,
    servers: all,
    gone: gone.map(({ name, host }) => ({ name, host, isRemoved: toRemove.has(name) })),
    warnings,
    etag: hash('sha256', JSON.stringify([tickable, gone.map(({ etag }) => etag)]), 'base64url'),
  };
  return { vault, result, saves, removals: gone.filter(({ name }) => toRemove.has(name)), brought };
}

async function storedIn(store: Store, vault: string): Promise<StoredServer[]> {
  const servers = await store.prisma.server.findMany({ where: { vault }, orderBy: { name: 'asc' } });
  const used = { some: { vault } };
  const credentials = await store.prisma.credential.findMany({ where: { servers: used } });
  const jumpHosts = await store.prisma.server.findMany({ where: { behind: used } });
  const byId = <Row extends { id: string }>(rows: Row[]) => new Map(rows.map((row) => [row.id, row]));
  const [credentialOf, jumpHostOf] = [byId(credentials), byId(jumpHosts)];
  return servers.map((server) => ({
    ...server,
    credential: credentialOf.get(server.credentialId ?? '') ?? null,
    jumpHost: jumpHostOf.get(server.jumpHostId ?? '') ?? null,
  }));
}

/** A server that was renamed here is still found, by the alias that its old name became. */
function matchesOf(listed: RoutedServer[], stored: StoredServer[]): Map<RoutedServer, StoredServer> {
  const names = listed.map(({ name }) => name);
  const bearers = bearersOf(stored, names);
  const [listedNames, taken] = [new Set(names), new Map<StoredServer, RoutedServer>()];
  for (const [index, server] of listed.entries()) {
    const [bearer] = bearers[index] ?? [];
    if (!bearer) continue;
    const isAnothers = bearer.name !== server.name && (listedNames.has(bearer.name) || taken.has(bearer));
    if (isAnothers) server.problem ??= `Its name is an alias of ${bearer.name}.`;
    else taken.set(bearer, server);
  }
  return new Map(taken.entries().map(([bearer, server]) => [server, bearer]));
}

/** A server keeps its credential, unless the file names another user and the vault has exactly one for that user. */
async function credentialChooser(
  store: Store,
  vault: string,
  fallbackName: string | null | undefined,
): Promise<(user: string | undefined, present?: Credential | null) => Credential | undefined> {
  const fallbackId = fallbackName ? (await findEntry(store, 'credential', fallbackName, vault)).id : '';
  const all = await store.prisma.credential.findMany({ where: { OR: [{ vault }, { id: fallbackId }] } });
  const byUser = Map.groupBy(all, ({ username }) => username);
  const fallback = all.find(({ id }) => id === fallbackId);
  return (user, present) => {
    const [match, another] = byUser.get(user ?? '') ?? [];
    return match && !another && present?.username !== user ? match : (present ?? fallback);
  };
}

function fieldsOf(
  { name, host, tags, aliases = [], vars = {}, port: portText = String(DEFAULT_PORT), problem }: RoutedServer,
  jumpHost: string | null,
  credential: Credential | undefined,
): { fields: Fields; problem: string | undefined } {
  const port = /^\d{1,5}$/.test(portText) ? Number(portText) : null;
  const { data, error } = serverSchema.safeParse({ name, host, tags, aliases, vars, port: port ?? 0 });
  const [issue] = error?.issues ?? [];
  const fields = { host, port, tags, aliases, vars, jumpHost, credential: null };
  if (problem || !data) return { fields, problem: problem ?? `${String(issue?.path[0])}: ${issue?.message}` };
  return {
    fields: {
      ...fields,
      host: data.host,
      tags: data.tags ?? [],
      credential: credential ? qualifiedName(credential) : null,
    },
    problem: undefined,
  };
}

function storedFieldsOf({
  vault,
  host,
  port,
  tags,
  aliases,
  vars,
  jumpHost,
  credential,
}: StoredServer): Fields {
  return {
    host,
    port,
    tags,
    aliases,
    vars: parseJson<JsonObject>(vars),
    jumpHost: jumpHost && (jumpHost.vault === vault ? jumpHost.name : qualifiedName(jumpHost)),
    credential: credential && qualifiedName(credential),
  };
}

function refuseStrayTicks(field: string, ticked: Set<string>, offered: { name: string }[]): void {
  const [stray] = ticked.difference(new Set(offered.map(({ name }) => name)));
  if (stray !== undefined)
    throw new AppError(
      'invalid_input',
      `${field}: this import does not offer to ${field} "${stray}". Preview it again.`,
    );
}

function credentialNote(user: string | undefined, credential: Credential | undefined): string | undefined {
  if (!credential) return `No credential yet${user ? ` for ${user}` : ''}.`;
  return user && credential.username !== user
    ? `Signs in as ${credential.username}, not ${user}.`
    : undefined;
}

function noteOf(...sentences: (string | null | undefined)[]): string | null {
  return sentences.filter(Boolean).join(' ') || null;
}
