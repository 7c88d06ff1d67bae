import DataLoader from 'dataloader';
import { refuseIfBreaking } from '../platform/breakage.ts';
import type { Sql, Store } from '../platform/database.ts';
import { AppError, notFound } from '../platform/errors.ts';
import { type Precondition, refuseIfChanged } from '../platform/etag.ts';
import type { Credential, Secret, Server } from '../platform/generated/prisma/client.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import type { Platform } from '../platform/platform.ts';
import { takeTurns } from '../platform/take-turns.ts';
import { recordUsage, refuseIfUsed } from '../platform/usage.ts';
import { type CredentialInput, saveCredential } from './credentials.ts';
import { parseHostKey } from './host-key.ts';
import {
  type ImportRequest,
  importServers,
  previewImport,
  type ServerImport,
} from './import/import-servers.ts';
import type { Keyring } from './keyring.ts';
import {
  DEFAULT_VAULT,
  ensureVault,
  etagOf,
  type Entry,
  type EntryKind,
  findEntry,
  plainNameSchema,
  qualifiedName,
} from './names.ts';
import { revealSecret, saveSecret, type SecretInput } from './secrets.ts';
import { saveServer, type ServerInput } from './servers.ts';
import { harmsOfSharing } from './shared-names.ts';
import { createTargetReader, type ServerSummary, type TargetReader, type VaultNames } from './targets.ts';

export type { ServerSummary };

interface SaveOptions extends Precondition {
  /** Refuses with `name_taken` rather than replace an entry, whose secrets could never be brought back. */
  mustBeNew?: boolean | null;
  /** Goes ahead although another vault has the name, and live automations write it with no vault. */
  force?: boolean | null;
}

/** Wherever a name is asked for, it is `name` when that is unique, or `vault/name`. */
export interface Vault extends TargetReader {
  /** Resolves `name` or `vault/name` to `vault/name`. Throws `not_found`, or `ambiguous_name` with the matches. */
  qualify(kind: EntryKind, name: string, sql?: Sql): Promise<string>;
  /** The shortest way to write an entry's name. Calls in one tick share a query. */
  displayName(kind: EntryKind, entry: Omit<Entry, 'id'>): Promise<string>;
  /** Reads servers and credentials as if there were no other vaults. */
  within(vaults: VaultNames): TargetReader;
  tags(): Promise<{ name: string; serverCount: number }[]>;
  revealSecret(name: string): Promise<string>;

  createVault(name: string): Promise<{ name: string }>;
  deleteVault(name: string): Promise<void>;
  saveCredential(input: CredentialInput, options?: SaveOptions): Promise<Credential>;
  saveServer(input: ServerInput, options?: SaveOptions): Promise<Server>;
  saveSecret(input: SecretInput, options?: SaveOptions): Promise<Secret>;
  trustHostKey(server: string, hostKey: string): Promise<Server>;
  previewImport(request: ImportRequest): Promise<ServerImport>;
  importServers(request: ImportRequest, force?: boolean | null): Promise<ServerImport>;
  /** Throws `in_use`, with the users. */
  delete(kind: EntryKind, name: string): Promise<void>;
}

export async function createVault({ db, feed, keyring }: Platform & { keyring: Keyring }): Promise<Vault> {
  /** Changes are rare, and taking turns keeps two of them from making a jump loop or orphaning an entry. */
  function change<T extends object>(work: (tx: Store) => Promise<T>): Promise<T> {
    return db.transaction(async (tx) => {
      await takeTurns(tx, 'watchbill vault');
      const changed = await work(tx);
      // The SSH pool drops the connections of the entry that a hint names.
      feed.publish(tx, 'vault', 'id' in changed ? String(changed.id) : 'many');
      return changed;
    });
  }

  function save<T extends Entry>(
    kind: EntryKind,
    { vault, name }: { vault?: string | null; name: string },
    options: SaveOptions | undefined,
    work: (tx: Store) => Promise<T>,
  ): Promise<T> {
    return change(async (tx) => {
      const entry = { vault: vault?.trim() ?? DEFAULT_VAULT, name: name.trim() };
      const etag = await etagOf(tx, kind, entry);
      if (etag && options?.mustBeNew) {
        const message = `The vault "${entry.vault}" already has a ${kind} "${entry.name}". Choose another name.`;
        throw new AppError('name_taken', message);
      }
      refuseIfChanged(`${kind} "${qualifiedName(entry)}"`, etag, options);
      if (!etag)
        await refuseIfBreaking(tx, await harmsOfSharing(tx, kind, entry.vault, [entry.name]), options?.force);
      return work(tx);
    });
  }

  function sharedNames(kind: EntryKind): DataLoader<string, boolean> {
    const load = async (names: readonly string[]) => {
      const rows = await db.query<{ name: string }>(
        `SELECT name FROM ${kind} WHERE name = ANY($1) GROUP BY name HAVING count(*) > 1`,
        [names],
      );
      const shared = new Set(rows.map((row) => row.name));
      return names.map((name) => shared.has(name));
    };
    return new DataLoader(load, { cache: false });
  }
  const isShared = {
    server: sharedNames('server'),
    credential: sharedNames('credential'),
    secret: sharedNames('secret'),
  };
  const within = createTargetReader(db, keyring);

  return {
    qualify: async (kind, name, sql = db) => qualifiedName(await findEntry(sql, kind, name)),
    displayName: async (kind, entry) =>
      (await isShared[kind].load(entry.name)) ? qualifiedName(entry) : entry.name,
    ...within(null),
    within,
    tags: () =>
      db.query(
        'SELECT tag AS name, count(*)::int AS "serverCount" FROM server, unnest(tags) tag GROUP BY 1 ORDER BY 1',
      ),
    revealSecret: (name) => revealSecret(db, keyring, name),

    createVault: (input) =>
      change(async (tx) => {
        const name = parseOrRefuse(plainNameSchema, input);
        await ensureVault(tx, name);
        return { name };
      }),
    deleteVault: async (name) => {
      await change((tx) => deleteVault(tx, name));
    },
    saveCredential: (input, options) =>
      save('credential', input, options, (tx) => saveCredential(tx, keyring, input)),
    saveServer: (input, options) => save('server', input, options, (tx) => saveServer(tx, input)),
    saveSecret: (input, options) => save('secret', input, options, (tx) => saveSecret(tx, keyring, input)),
    trustHostKey: (server, hostKey) =>
      change(async (tx) => {
        const { fingerprint, type } = parseHostKey(hostKey);
        const { id } = await findEntry(tx, 'server', server);
        return tx.prisma.server.update({ where: { id }, data: { hostKey: fingerprint, hostKeyType: type } });
      }),
    previewImport: (request) => previewImport(db, request),
    importServers: (request, force) => change((tx) => importServers(tx, request, force)),
    delete: async (kind, name) => {
      await change((tx) => deleteEntry(tx, kind, name));
    },
  };
}

async function deleteEntry(tx: Store, kind: EntryKind, name: string): Promise<Entry> {
  const entry = await findEntry(tx, kind, name);
  const resource = { kind, id: qualifiedName(entry) };
  await refuseIfUsed(tx, resource);
  await recordUsage(tx, resource, []);
  await tx.query(`DELETE FROM ${kind} WHERE id = $1`, [entry.id]);
  return entry;
}

async function deleteVault(tx: Store, input: string): Promise<{ name: string }> {
  const name = parseOrRefuse(plainNameSchema, input);
  if (name === DEFAULT_VAULT) throw new AppError('invalid_input', 'The default vault cannot be deleted.');
  const vault = await tx.prisma.vault.findUnique({ where: { name }, include: { _count: true } });
  if (!vault) throw notFound('vault', name);
  const contents = Object.entries(vault._count).filter(([, count]) => count > 0);
  if (contents.length > 0) {
    const list = contents.map(([kind, count]) => `${kind} (${count})`).join(', ');
    throw new AppError('in_use', `The vault "${name}" still holds ${list}. Delete them first.`);
  }
  return tx.prisma.vault.delete({ where: { name } });
}
