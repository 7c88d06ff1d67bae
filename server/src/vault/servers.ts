import { isIPv6 } from 'node:net';
import { isDeepStrictEqual } from 'node:util';
import { v7 as uuid } from 'uuid';
import { z } from 'zod';
import type { Sql, Store } from '../platform/database.ts';
import { AppError, messageOf } from '../platform/errors.ts';
import type { Server } from '../platform/generated/prisma/client.ts';
import { anyJson, parseOrRefuse } from '../platform/parse.ts';
import { parseHostKey } from './host-key.ts';
import {
  ensureVault,
  type Entry,
  findEntry,
  nameSchema,
  plainNameSchema,
  qualifiedName,
  vaultNameSchema,
} from './names.ts';
import { refuseIfNamesBreak, refuseIfNamesClash } from './server-names.ts';
import { changesIn } from '../access/deeds.ts';

export const DEFAULT_PORT = 22;

const PORT_ADVICE = 'Use a port from 1 to 65535.';

const MAX_VARS_BYTES = 64 * 1024;

/** Colons and brackets are allowed, since alerts name servers as `web-3:9100` or by an IPv6 address. */
export const aliasSchema = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[\w[:][\w.:[\]-]{0,252}$/, 'Use a host name or an address, such as web-3.example.com.');

export const varsSchema = z
  .record(plainNameSchema, anyJson, {
    error: ({ code }) =>
      code === 'invalid_key'
        ? 'Name a variable with up to 100 letters, digits, dashes and underscores.'
        : 'Give an object of names and values.',
  })
  .refine(
    (vars) => Buffer.byteLength(JSON.stringify(vars)) <= MAX_VARS_BYTES,
    "A server's variables hold at most 64 KB.",
  );

export const serverSchema = z.object({
  vault: vaultNameSchema,
  name: nameSchema,
  host: z
    .string()
    .trim()
    .transform((host) => host.replace(/^\[(.*)\]$/, '$1'))
    .refine(
      (host) => isIPv6(host) || /^\w[\w.-]{0,252}$/.test(host),
      'Give only a host name or an IP address, with no user, port or scheme.',
    ),
  port: z.int(PORT_ADVICE).min(1, PORT_ADVICE).max(65_535, PORT_ADVICE).nullish(),
  tags: z.array(nameSchema).max(200).nullish(),
  aliases: z.array(aliasSchema).max(50).nullish(),
  vars: varsSchema.nullish(),
  credential: z.string().trim().nullish(),
  jumpHost: z.string().trim().nullish(),
  hostKey: z.string().trim().nullish(),
});

/** When the server exists, a field that is left out stays as it is, and null clears it. */
export type ServerInput = Omit<z.input<typeof serverSchema>, 'vars'> & { vars?: unknown };

type ParsedInput = z.output<typeof serverSchema>;
type Row = Omit<Server, 'etag' | 'updatedAt' | 'imported' | 'lastContactAt' | 'facts'>;
type Key = Omit<Entry, 'id'>;

const STORED_COLUMNS = {
  host: 'host text',
  port: 'port int',
  tags: 'tags text[]',
  aliases: 'aliases text[]',
  vars: 'vars text',
  credential_id: '"credentialId" text',
  jump_host_id: '"jumpHostId" text',
  host_key: '"hostKey" text',
  host_key_type: '"hostKeyType" text',
};
const COLUMNS = Object.keys(STORED_COLUMNS);
/** Facts and last contact stay through a change of address only if the pinned key says that it is the same machine. */
const IS_SAME_MACHINE = `(server.host_key = excluded.host_key OR (server.host, server.port, server.jump_host_id)
  IS NOT DISTINCT FROM (excluded.host, excluded.port, excluded.jump_host_id))`;
const UPSERT = `
  INSERT INTO server (updated_at, id, vault, name, ${COLUMNS.join()})
  SELECT now(), * FROM json_to_recordset($1::text::json)
    AS given(id text, vault text, name text, ${Object.values(STORED_COLUMNS).join()})
  ON CONFLICT (id) DO UPDATE SET (updated_at, ${COLUMNS.join()}) = (now(), ${COLUMNS.map((name) => `excluded.${name}`).join()}),
    facts = CASE WHEN ${IS_SAME_MACHINE} THEN server.facts END,
    last_contact_at = CASE WHEN ${IS_SAME_MACHINE} THEN server.last_contact_at END`;

/**
 * The one way that servers are written, with the same few statements for one as for 10,000. They may name each other as
 * jump hosts. The caller holds the vault's turn.
 */
export async function saveServers(
  tx: Store,
  given: ServerInput[],
  force?: boolean | null,
): Promise<Server[]> {
  const inputs = given.map((input) => parse(input, given.length > 1));
  const stored = new Map((await readServers(tx, inputs)).map((server) => [qualifiedName(server), server]));
  const ids = new Map(inputs.map(qualifiedName).map((name) => [name, stored.get(name)?.id ?? uuid()]));
  if (ids.size < inputs.length) throw new AppError('invalid_input', 'A server is given twice.');

  const found = new Map<string, string>();
  async function idOf(kind: 'credential' | 'server', reference: string, vault: string): Promise<string> {
    const key = `${kind} ${vault} ${reference}`;
    const beside = kind === 'server' ? (ids.get(`${vault}/${reference}`) ?? ids.get(reference)) : undefined;
    const id = beside ?? found.get(key) ?? (await findEntry(tx, kind, reference, vault)).id;
    found.set(key, id);
    return id;
  }

  const changes: { before: Server | undefined; after: Row }[] = [];
  for (const input of inputs) {
    const { vault, credential, jumpHost } = input;
    const before = stored.get(qualifiedName(input));
    const after = rowOf(ids.get(qualifiedName(input)) as string, input, before);
    if (credential !== undefined)
      after.credentialId = credential ? await idOf('credential', credential, vault) : null;
    if (jumpHost !== undefined) after.jumpHostId = jumpHost ? await idOf('server', jumpHost, vault) : null;
    const isSame = Object.entries(after).every(([key, value]) =>
      isDeepStrictEqual(before?.[key as keyof Row], value),
    );
    if (!isSame) changes.push({ before, after });
  }
  const changedIds = changes.map(({ after }) => after.id);

  await refuseIfNamesBreak(tx, changes, force);
  for (const vault of new Set(inputs.map((input) => input.vault))) await ensureVault(tx, vault);
  await tx.query(UPSERT, [JSON.stringify(changes.map(({ after }) => after))]);
  await refuseIfNamesClash(tx, changedIds);
  await refuseJumpLoops(tx, changedIds);
  await recordServerUsage(tx, changedIds);
  return readServers(tx, inputs);
}

/** Those that exist, in no particular order. */
export async function readServers(store: Store, keys: Key[]): Promise<Server[]> {
  return store.query(
    `SELECT id, etag, vault, name, host, port, tags, aliases, vars, facts, imported, credential_id AS "credentialId",
       jump_host_id AS "jumpHostId", host_key AS "hostKey", host_key_type AS "hostKeyType",
       last_contact_at AS "lastContactAt", updated_at AS "updatedAt"
     FROM unnest($1::text[], $2::text[]) AS wanted(name, vault) JOIN server USING (name, vault)`,
    [keys.map(({ name }) => name), keys.map(({ vault }) => vault)],
  );
}

function parse(input: ServerInput, isOneOfMany: boolean): ParsedInput {
  try {
    return parseOrRefuse(serverSchema, input);
  } catch (error) {
    throw isOneOfMany ? new AppError('invalid_input', `${input.name}: ${messageOf(error)}`) : error;
  }
}

function rowOf(id: string, input: ParsedInput, before: Server | undefined): Row {
  const {
    vault,
    name,
    host,
    port = before?.port,
    tags = before?.tags,
    aliases = before?.aliases,
    vars,
  } = input;
  const pin = input.hostKey ? parseHostKey(input.hostKey) : undefined;
  const keepsPin = input.hostKey === undefined;
  return {
    id,
    vault,
    name,
    host,
    port: port ?? DEFAULT_PORT,
    tags: [...new Set(tags)],
    aliases: [...new Set(aliases)],
    vars: vars === undefined && before ? before.vars : JSON.stringify(vars ?? {}),
    credentialId: before?.credentialId ?? null,
    jumpHostId: before?.jumpHostId ?? null,
    hostKey: (keepsPin ? before?.hostKey : pin?.fingerprint) ?? null,
    hostKeyType: (keepsPin ? before?.hostKeyType : pin?.type) ?? null,
  };
}

/** Notes that these servers use their credentials and jump hosts. */
async function recordServerUsage(tx: Sql, serverIds: string[]): Promise<void> {
  await tx.query(
    `DELETE FROM usage
     WHERE user_kind = 'server' AND user_id = ANY(ARRAY(SELECT vault || '/' || name FROM server WHERE id = ANY($1)))`,
    [serverIds],
  );
  await tx.query(
    `INSERT INTO usage (user_kind, user_id, used_kind, used_id)
     SELECT 'server', server.vault || '/' || server.name, used.kind, used.vault || '/' || used.name
     FROM server, LATERAL (
       SELECT 'credential' AS kind, vault, name FROM credential WHERE id = server.credential_id
       UNION ALL SELECT 'server', vault, name FROM server jump WHERE jump.id = server.jump_host_id
     ) used
     WHERE server.id = ANY($1)`,
    [serverIds],
  );
}

async function refuseJumpLoops(tx: Sql, serverIds: string[]): Promise<void> {
  const [looped] = await tx.query<{ name: string }>(
    `WITH RECURSIVE hop (start, name, id) AS (
       SELECT id, name, jump_host_id FROM server WHERE id = ANY($1::text[]) AND jump_host_id IS NOT NULL
       UNION SELECT start, hop.name, (SELECT jump_host_id FROM server WHERE server.id = hop.id) FROM hop WHERE id IS NOT NULL
     ) SELECT name FROM hop WHERE id = start LIMIT 1`,
    [serverIds],
  );
  if (looped)
    throw new AppError('invalid_input', `jumpHost: "${looped.name}" would be reached through itself.`);
}

/** For the audit log. */
export async function serverChanges(
  store: Store,
  before: Server | undefined,
  after: Server,
): Promise<string[]> {
  const nameOf = (entry: Key | null) => entry && qualifiedName(entry);
  const inWords = async (server: Server) => ({
    ...server,
    vars: server.vars === '{}' ? null : server.vars,
    credential: nameOf(
      await store.prisma.credential.findUnique({ where: { id: server.credentialId ?? '' } }),
    ),
    jumpHost: nameOf(await store.prisma.server.findUnique({ where: { id: server.jumpHostId ?? '' } })),
  });
  return changesIn(
    before && (await inWords(before)),
    await inWords(after),
    ['host', 'port', 'tags', 'aliases', 'credential', 'jumpHost', 'hostKey'],
    ['vars'],
  );
}
