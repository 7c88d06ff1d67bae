import DataLoader from 'dataloader';
import type { Actor } from '../access/actor.ts';
import { audit } from '../access/audit.ts';
import { changesIn, someOf, type Deed } from '../access/deeds.ts';
import { demand, visibleVaults } from '../access/policy.ts';
import { refuseIfBreaking } from '../platform/breakage.ts';
import type { Sql, Store } from '../platform/database.ts';
import { AppError, notFound } from '../platform/errors.ts';
import { type Precondition, refuseIfChanged } from '../platform/etag.ts';
import type { Credential, Secret, Server, Variable } from '../platform/generated/prisma/client.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import type { Platform } from '../platform/platform.ts';
import { takeTurns } from '../platform/take-turns.ts';
import { recordUsage, refuseIfUsed } from '../platform/usage.ts';
import { type BulkChanges, createBulkChanges } from './bulk.ts';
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
  entriesNamed,
  findEntry,
  plainNameSchema,
  qualifiedName,
  VAULT_TURN,
} from './names.ts';
import { createObservations, type Observations } from './observations.ts';
import { revealSecret, saveSecret, type SecretInput } from './secrets.ts';
import { renameServer } from './server-names.ts';
import { readServers, saveServers, serverChanges, type ServerInput } from './servers.ts';
import { harmsOfSharing } from './shared-names.ts';
import { createTargetReader, type ServerSummary, type TargetReader, type VaultNames } from './targets.ts';
import { saveVariable, type VariableInput } from './variables.ts';
import { deedOn } from './selection.ts';
import { noteRightsChanged } from '../access/rights.ts';

export type { ServerSummary };

interface SaveOptions extends Precondition {
  /** Refuses with `name_taken` rather than replace an entry, whose secrets could never be brought back. */
  mustBeNew?: boolean | null;
  /** Goes ahead although another vault has the name, and live automations write it with no vault. */
  force?: boolean | null;
  /** The transaction to join. */
  tx?: Store;
}

/** Wherever a name is asked for, it is `name` when that is unique, or `vault/name`. */
export interface Vault extends TargetReader, BulkChanges, Observations {
  /** Resolves `name` or `vault/name` to `vault/name`. Throws `not_found`, or `ambiguous_name` with the matches. */
  qualify(kind: EntryKind, name: string, sql?: Sql, within?: VaultNames): Promise<string>;
  /** The shortest way to write an entry's name. Calls in one tick share a query. */
  displayName(kind: EntryKind, entry: Omit<Entry, 'id'>): Promise<string>;
  /** Reads servers and credentials as if there were no other vaults. */
  within(vaults: VaultNames): TargetReader;
  tags(actor: Actor): Promise<{ name: string; serverCount: number }[]>;
  revealSecret(name: string, vaults?: VaultNames): Promise<string>;

  createVault(actor: Actor, name: string): Promise<{ name: string }>;
  deleteVault(actor: Actor, name: string): Promise<void>;
  saveCredential(actor: Actor, input: CredentialInput, options?: SaveOptions): Promise<Credential>;
  saveServer(actor: Actor, input: ServerInput, options?: SaveOptions): Promise<Server>;
  saveServers(actor: Actor, inputs: ServerInput[], tx: Store): Promise<Server[]>;
  saveSecret(actor: Actor, input: SecretInput, options?: SaveOptions): Promise<Secret>;
  saveVariable(actor: Actor, input: VariableInput, options?: SaveOptions): Promise<Variable>;
  renameServer(actor: Actor, server: string, newName: string, force?: boolean | null): Promise<Server>;
  trustHostKey(actor: Actor, server: string, hostKey: string): Promise<Server>;
  previewImport(request: ImportRequest): Promise<ServerImport>;
  importServers(
    actor: Actor,
    request: ImportRequest,
    options?: Omit<SaveOptions, 'mustBeNew'>,
  ): Promise<ServerImport>;
  /** Throws `in_use`, with the users. */
  delete(actor: Actor, kind: EntryKind, name: string, tx?: Store): Promise<void>;
}

export async function createVault(deps: Platform & { keyring: Keyring }): Promise<Vault> {
  const { db, feed, keyring } = deps;

  /** Changes are rare, and taking turns keeps two of them from making a jump loop or orphaning an entry. */
  async function change<T extends object>(
    actor: Actor,
    work: (tx: Store) => Promise<T>,
    joined?: Store,
  ): Promise<T> {
    demand(actor, 'administer');
    const inTransaction = (whole: typeof work) => (joined ? whole(joined) : db.transaction(whole));
    return inTransaction(async (tx) => {
      await takeTurns(tx, VAULT_TURN);
      const changed = await work(tx);
      // The SSH pool drops the connections of the entry that a hint names.
      feed.publish(tx, 'vault', 'id' in changed ? String(changed.id) : 'many');
      return changed;
    });
  }

  /** `work` gives what it saved, and what to say of that in the audit log. */
  function save<T extends Entry>(
    actor: Actor,
    kind: EntryKind,
    { vault, name }: { vault?: string | null; name: string },
    options: SaveOptions | undefined,
    work: (tx: Store, key: Omit<Entry, 'id'>) => Promise<[T, Deed['detail']?]>,
  ): Promise<T> {
    return change(
      actor,
      async (tx) => {
        const entry = { vault: vault?.trim() ?? DEFAULT_VAULT, name: name.trim() };
        const etag = await etagOf(tx, kind, entry);
        if (etag && options?.mustBeNew) {
          const message = `The vault "${entry.vault}" already has a ${kind} "${entry.name}". Choose another name.`;
          throw new AppError('name_taken', message);
        }
        refuseIfChanged(`${kind} "${qualifiedName(entry)}"`, etag, options);
        // Saving servers checks this itself, with their aliases.
        if (!etag && kind !== 'server')
          await refuseIfBreaking(
            tx,
            await harmsOfSharing(tx, kind, entry.vault, [entry.name]),
            options?.force,
          );
        const [saved, detail] = await work(tx, entry);
        await audit(tx, actor, {
          verb: etag ? 'changed' : 'added',
          kind,
          target: { id: saved.id, name: qualifiedName(saved) },
          detail,
        });
        return saved;
      },
      options?.tx,
    );
  }

  function sharedNames(kind: EntryKind): DataLoader<string, boolean> {
    const load = async (names: readonly string[]) =>
      (await entriesNamed(db, kind, [...names])).map((bearers) => bearers.length > 1);
    return new DataLoader(load, { cache: false });
  }
  const isShared = {
    server: sharedNames('server'),
    credential: sharedNames('credential'),
    secret: sharedNames('secret'),
    variable: sharedNames('variable'),
  };
  const within = createTargetReader(db, keyring);

  return {
    qualify: async (kind, name, sql = db, vaults) =>
      qualifiedName(await findEntry(sql, kind, name, undefined, vaults)),
    displayName: async (kind, entry) =>
      (await isShared[kind].load(entry.name)) ? qualifiedName(entry) : entry.name,
    ...within(null),
    within,
    ...createObservations(deps),
    ...createBulkChanges(change),
    tags: (actor) =>
      db.query(
        `SELECT tag AS name, count(*)::int AS "serverCount" FROM server, unnest(tags) tag
         WHERE $1::text[] IS NULL OR vault = ANY($1) GROUP BY 1 ORDER BY 1`,
        [visibleVaults(actor)],
      ),
    revealSecret: (name, vaults) => revealSecret(db, keyring, name, vaults),
    createVault: (actor, input) =>
      change(actor, async (tx) => {
        const name = parseOrRefuse(plainNameSchema, input);
        await ensureVault(tx, name);
        await audit(tx, actor, { verb: 'made', kind: 'vault', target: name });
        return { name };
      }),
    async deleteVault(actor, name) {
      await change(actor, async (tx) => {
        const vault = await deleteVault(tx, name);
        // Its grants go with it, and must not come back with a new vault of that name.
        await noteRightsChanged(feed, tx);
        await audit(tx, actor, { verb: 'deleted', kind: 'vault', target: vault.name });
        return vault;
      });
    },
    saveCredential: (actor, input, options) =>
      save(actor, 'credential', input, options, async (tx, key) => {
        const before = await tx.prisma.credential.findFirst({ where: key });
        const saved = await saveCredential(tx, keyring, input);
        const { password, privateKey, sudoPassword } = input;
        const secrets = Object.entries({
          password,
          'private key': privateKey,
          'sudo password': sudoPassword,
        }).map(([label, value]) => value !== undefined && (value ? `a new ${label}` : `no ${label}`));
        return [saved, [...changesIn(before, saved, ['username']), ...secrets]];
      }),
    saveServer: (actor, input, options) =>
      save(actor, 'server', input, options, async (tx, key) => {
        const [before] = await readServers(tx, [key]);
        const [saved] = (await saveServers(tx, [input], options?.force)) as [Server];
        return [saved, await serverChanges(tx, before, saved)];
      }),
    saveServers: (actor, inputs, joined) =>
      change(
        actor,
        async (tx) => {
          const before = new Map(
            (
              await readServers(
                tx,
                inputs.map(({ vault, name }) => ({ vault: vault ?? DEFAULT_VAULT, name })),
              )
            ).map((server) => [server.id, server]),
          );
          const saved = await saveServers(tx, inputs);
          const deeds: Deed[] = [];
          for (const server of saved) {
            const old = before.get(server.id);
            if (old?.etag === server.etag) continue;
            deeds.push({
              verb: old ? 'changed' : 'added',
              kind: 'server',
              target: { id: server.id, name: qualifiedName(server) },
              detail: await serverChanges(tx, old, server),
            });
          }
          await audit(tx, actor, ...deeds);
          return saved;
        },
        joined,
      ),
    saveSecret: (actor, input, options) =>
      save(actor, 'secret', input, options, async (tx) => [await saveSecret(tx, keyring, input)]),
    saveVariable: (actor, input, options) =>
      save(actor, 'variable', input, options, async (tx) => [await saveVariable(tx, input)]),
    renameServer: (actor, server, newName, force) =>
      change(actor, async (tx) => {
        const before = await findEntry(tx, 'server', server);
        const renamed = await renameServer(tx, before.id, newName, force);
        const target = { id: before.id, name: qualifiedName(before) };
        await audit(tx, actor, { verb: 'renamed', kind: 'server', target, detail: `to ${renamed.name}` });
        return renamed;
      }),
    trustHostKey: (actor, server, hostKey) =>
      change(actor, async (tx) => {
        const { fingerprint, type } = parseHostKey(hostKey);
        const entry = await findEntry(tx, 'server', server);
        await audit(tx, actor, deedOn([entry], 'pinned a host key for', fingerprint));
        return tx.prisma.server.update({
          where: { id: entry.id },
          data: { hostKey: fingerprint, hostKeyType: type },
        });
      }),
    previewImport: (request) => previewImport(db, request),
    importServers: (actor, request, options) =>
      change(actor, async (tx) => {
        const done = await importServers(tx, request, options);
        const said = (verb: string, servers: { name: string }[]) =>
          servers.length > 0 && `${verb} ${someOf(servers.map(({ name }) => name))}`;
        const detail = [
          said(
            'added',
            done.servers.filter(({ action }) => action === 'ADD'),
          ),
          said(
            'changed',
            done.servers.filter(({ action }) => action === 'CHANGE'),
          ),
          said(
            'deleted',
            done.gone.filter(({ isRemoved }) => isRemoved),
          ),
        ];
        await audit(tx, actor, {
          verb: 'imported servers into',
          kind: 'vault',
          target: request.vault ?? DEFAULT_VAULT,
          detail,
        });
        return done;
      }),
    async delete(actor, kind, name, joined) {
      await change(actor, (tx) => deleteEntry(tx, actor, kind, name), joined);
    },
  };
}

async function deleteEntry(tx: Store, actor: Actor, kind: EntryKind, name: string): Promise<Entry> {
  const entry = await findEntry(tx, kind, name);
  const resource = { kind, id: qualifiedName(entry) };
  await refuseIfUsed(tx, resource);
  await recordUsage(tx, resource, []);
  await tx.query(`DELETE FROM ${kind} WHERE id = $1`, [entry.id]);
  await audit(tx, actor, { verb: 'deleted', kind, target: { id: entry.id, name: resource.id } });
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
