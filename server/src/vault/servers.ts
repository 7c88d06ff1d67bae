import { isIPv6 } from 'node:net';
import { v7 as uuid } from 'uuid';
import { z } from 'zod';
import type { Sql, Store } from '../platform/database.ts';
import { AppError } from '../platform/errors.ts';
import type { Server } from '../platform/generated/prisma/client.ts';
import { anyJson, parseOrRefuse } from '../platform/parse.ts';
import { parseHostKey } from './host-key.ts';
import { ensureVault, findEntry, nameSchema, plainNameSchema, vaultNameSchema } from './names.ts';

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

export async function saveServer(tx: Store, input: ServerInput): Promise<Server> {
  const { vault, name, host, port, tags, aliases, vars, credential, jumpHost, hostKey } = parseOrRefuse(
    serverSchema,
    input,
  );
  const idOf = async (kind: 'credential' | 'server', reference: string | null | undefined) =>
    reference ? (await findEntry(tx, kind, reference, vault)).id : reference === undefined ? undefined : null;
  const pin = hostKey ? parseHostKey(hostKey) : null;
  const fields = {
    host,
    port: port === null ? DEFAULT_PORT : port,
    tags: tags === undefined ? undefined : [...new Set(tags)],
    aliases: aliases === undefined ? undefined : [...new Set(aliases)],
    vars: vars === undefined ? undefined : JSON.stringify(vars ?? {}),
    credentialId: await idOf('credential', credential),
    jumpHostId: await idOf('server', jumpHost),
    ...(hostKey !== undefined && { hostKey: pin?.fingerprint ?? null, hostKeyType: pin?.type ?? null }),
  };

  await ensureVault(tx, vault);
  const server = await tx.prisma.server.upsert({
    where: { name_vault: { name, vault } },
    create: { ...fields, id: uuid(), vault, name, port: port ?? DEFAULT_PORT, tags: fields.tags ?? [] },
    update: fields,
  });
  if (server.jumpHostId) await refuseJumpLoop(tx, server);
  await recordServerUsage(tx, [server.id]);
  return server;
}

/** Notes that these servers use their credentials and jump hosts, in two statements however many there are. */
export async function recordServerUsage(tx: Sql, serverIds: string[]): Promise<void> {
  await tx.query(
    `DELETE FROM usage
     WHERE user_kind = 'server' AND user_id IN (SELECT vault || '/' || name FROM server WHERE id = ANY($1))`,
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

async function refuseJumpLoop(tx: Store, server: Server): Promise<void> {
  const loop = await tx.query(
    `WITH RECURSIVE hop (id) AS (
       SELECT jump_host_id FROM server WHERE id = $1
       UNION SELECT jump_host_id FROM server JOIN hop USING (id)
     ) SELECT id FROM hop WHERE id = $1`,
    [server.id],
  );
  if (loop.length > 0) {
    throw new AppError('invalid_input', `jumpHost: "${server.name}" would be reached through itself.`);
  }
}
