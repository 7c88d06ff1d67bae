import { createBatcher } from '../platform/batcher.ts';
import type { Sql } from '../platform/database.ts';
import { AppError } from '../platform/errors.ts';
import { type JsonObject, parseJson } from '../platform/json.ts';
import { type CredentialSecrets, openCredential } from './credentials.ts';
import type { HostKey } from './host-key.ts';
import type { Keyring } from './keyring.ts';
import {
  answersTo,
  bearersOf,
  byName,
  type Entry,
  type EntryKind,
  onlyMatch,
  qualifiedName,
  referenceParts,
} from './names.ts';
import { parseSelector, selectorSql } from './selector.ts';

/** Safe to show: nothing here is secret. */
export interface ServerSummary {
  /** `vault/name`. */
  qualifiedName: string;
  name: string;
  /** How people would write it: `name` when that is unique, else `vault/name`. */
  displayName: string;
  serverId: string;
  host: string;
  port: number;
  tags: string[];
  aliases: string[];
  vars: JsonObject;
  /** Null until they have been gathered. */
  facts: JsonObject | null;
  /** The qualified name of its default credential. */
  credential: string | null;
  hostKeyPinned: boolean;
}

export interface Login extends CredentialSecrets {
  credentialId: string;
  /** `vault/name`. */
  credential: string;
  username: string;
}

/** All that it takes to connect to a server, secrets included. Never log or store one. */
export interface Target extends ServerSummary {
  hostKey: HostKey | null;
  login: Login | null;
  jumpHost: Target | null;
  /** Differs whenever anything that a connection was made with has changed. */
  revision: string;
}

interface CredentialRow extends Entry {
  username: string;
  sealed: string;
}

interface ServerRow extends Entry {
  host: string;
  port: number;
  tags: string[];
  aliases: string[];
  vars: string;
  facts: string | null;
  host_key: string | null;
  host_key_type: string | null;
  jump_host_id: string | null;
  name_is_shared: boolean;
  credential: CredentialRow | null;
}

const SELECT_CREDENTIALS = 'SELECT id, vault, name, username, sealed FROM credential';
const SELECT_SERVERS = `
  SELECT id, vault, name, host, port, tags, aliases, vars, facts, host_key, host_key_type, jump_host_id,
    EXISTS (
      SELECT FROM server other
      WHERE (other.name = server.name OR other.aliases @> ARRAY[lower(server.name)]) AND other.id <> server.id
    ) AS name_is_shared,
    (SELECT to_json(credential) FROM credential WHERE id = server.credential_id) AS credential
  FROM server`;

/** Null and undefined stand for all of them. */
export type VaultNames = readonly string[] | null | undefined;

async function readServersTagged(
  sql: Sql,
  vaults: VaultNames,
  tag: string,
  within?: string,
): Promise<ServerSummary[]> {
  // Parsed apart, so that no bracket in one can undo the other.
  const of = (within === undefined ? [tag] : [tag, within]).map(parseSelector);
  const params: unknown[] = [vaults ?? null];
  const matches = selectorSql({ op: 'and', of }, params);
  const rows = await sql.query<ServerRow>(
    `${SELECT_SERVERS} WHERE ($1::text[] IS NULL OR vault = ANY($1)) AND ${matches}`,
    params,
  );
  if (rows.length === 0) {
    const test = of[0]?.op === 'tag' ? 'has the tag' : 'matches';
    const among = within === undefined ? '' : ` within "${within}"`;
    throw new AppError('no_servers', `No server${among} ${test} "${tag}". Check the servers' tags.`);
  }
  return rows.sort((a, b) => byName(a.name, b.name) || byName(a.vault, b.vault)).map(summaryOf);
}

/** Those that match a selector, by name. With `reference`, only those that it names. */
export async function readServersWithin(
  sql: Sql,
  vaults: VaultNames,
  selector: string,
  reference?: string,
): Promise<ServerSummary[]> {
  const [name, vault] = referenceParts(reference ?? '');
  const params: unknown[] = reference === undefined ? [] : [[name], vault];
  const isNamed = reference === undefined ? 'true' : `${answersTo('server')} AND vault = coalesce($2, vault)`;
  const isWithin = selectorSql(parseSelector(selector), params);
  const isInVaults = `coalesce(vault = ANY($${params.push(vaults ?? null)}::text[]), true)`;
  const rows = await sql.query<ServerRow>(
    `${SELECT_SERVERS} WHERE ${isNamed} AND ${isWithin} AND ${isInVaults}`,
    params,
  );
  return rows.sort((a, b) => byName(a.name, b.name) || byName(a.vault, b.vault)).map(summaryOf);
}

export interface TargetReader {
  server(reference: string): Promise<ServerSummary>;
  /** Those that match both selectors, sorted by name. Throws `no_servers` when there is none. */
  serversTagged(tag: string, within?: string): Promise<ServerSummary[]>;
  /** Without `credential`, the server's default is used. */
  target(server: string, credential?: string): Promise<Target>;
}

/** Every script reads its server afresh. Those that start together share a query, so a fleet never fills the pool. */
export function createTargetReader(sql: Sql, keyring: Keyring): (vaults: VaultNames) => TargetReader {
  function byReference<Row extends Entry>(
    kind: EntryKind,
    select: string,
  ): (reference: string, vaults: VaultNames) => Promise<Row> {
    const named = createBatcher(async (names: string[]) =>
      bearersOf(await sql.query<Row>(`${select} WHERE ${answersTo(kind)}`, [[...new Set(names)]]), names),
    );
    return async (reference, vaults) => {
      const [name, vault] = referenceParts(reference);
      const matches = (await named(name)).filter(
        (row) => row.vault === (vault ?? row.vault) && (vaults?.includes(row.vault) ?? true),
      );
      return onlyMatch(kind, reference, matches);
    };
  }

  const serverWithId = createBatcher(async (ids: string[]) => {
    const rows = await sql.query<ServerRow>(`${SELECT_SERVERS} WHERE id = ANY($1::text[])`, [
      [...new Set(ids)],
    ]);
    const byId = new Map(rows.map((row) => [row.id, row]));
    return ids.map((id) => byId.get(id));
  });
  const serverNamed = byReference<ServerRow>('server', SELECT_SERVERS);
  const credentialNamed = byReference<CredentialRow>('credential', SELECT_CREDENTIALS);

  async function targetOf(row: ServerRow, account: CredentialRow | null): Promise<Target> {
    const jump = row.jump_host_id && (await serverWithId(row.jump_host_id));
    const jumpHost = jump ? await targetOf(jump, jump.credential) : null;
    return {
      ...summaryOf(row),
      hostKey: row.host_key ? { fingerprint: row.host_key, type: row.host_key_type } : null,
      login: account && {
        ...openCredential(keyring, account.sealed),
        credentialId: account.id,
        credential: qualifiedName(account),
        username: account.username,
      },
      jumpHost,
      revision: keyring.digest(
        [row.id, row.host, row.port, row.host_key, account?.sealed, jumpHost?.revision].join(),
      ),
    };
  }

  return (vaults) => ({
    server: async (reference) => summaryOf(await serverNamed(reference, vaults)),
    serversTagged: (tag, within) => readServersTagged(sql, vaults, tag, within),
    async target(server, credential) {
      const row = await serverNamed(server, vaults);
      return targetOf(row, credential ? await credentialNamed(credential, vaults) : row.credential);
    },
  });
}

/** Finding the key that a bare fingerprint belongs to takes several connections, and sshd penalises each. */
export async function recordHostKeyType(sql: Sql, target: Target, type: string): Promise<void> {
  await sql.query('UPDATE server SET host_key_type = $3 WHERE id = $1 AND host_key = $2', [
    target.serverId,
    target.hostKey?.fingerprint,
    type,
  ]);
}

function summaryOf(row: ServerRow): ServerSummary {
  return {
    qualifiedName: qualifiedName(row),
    name: row.name,
    displayName: row.name_is_shared ? qualifiedName(row) : row.name,
    serverId: row.id,
    host: row.host,
    port: row.port,
    tags: row.tags,
    aliases: row.aliases,
    vars: parseJson<JsonObject>(row.vars),
    facts: row.facts === null ? null : parseJson<JsonObject>(row.facts),
    credential: row.credential && qualifiedName(row.credential),
    hostKeyPinned: row.host_key !== null,
  };
}
