import { isIPv6 } from 'node:net';
import { v7 as uuid } from 'uuid';
import { z } from 'zod';
import type { Store } from '../platform/database.ts';
import { AppError } from '../platform/errors.ts';
import type { Server } from '../platform/generated/prisma/client.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import { recordUsage, type Resource } from '../platform/usage.ts';
import { parseHostKey } from './host-key.ts';
import { ensureVault, findEntry, nameSchema, qualifiedName, vaultNameSchema } from './names.ts';

export const DEFAULT_PORT = 22;

const PORT_ADVICE = 'Use a port from 1 to 65535.';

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
  credential: z.string().trim().nullish(),
  jumpHost: z.string().trim().nullish(),
  hostKey: z.string().trim().nullish(),
});

/** When the server exists, a field that is left out stays as it is, and null clears it. */
export type ServerInput = z.input<typeof serverSchema>;

export async function saveServer(tx: Store, input: ServerInput): Promise<Server> {
  const { vault, name, host, port, tags, credential, jumpHost, hostKey } = parseOrRefuse(serverSchema, input);
  const idOf = async (kind: 'credential' | 'server', reference: string | null | undefined) =>
    reference ? (await findEntry(tx, kind, reference, vault)).id : reference === undefined ? undefined : null;
  const pin = hostKey ? parseHostKey(hostKey) : null;
  const fields = {
    host,
    port: port === null ? DEFAULT_PORT : port,
    tags: tags === undefined ? undefined : [...new Set(tags)],
    credentialId: await idOf('credential', credential),
    jumpHostId: await idOf('server', jumpHost),
    ...(hostKey !== undefined && { hostKey: pin?.fingerprint ?? null, hostKeyType: pin?.type ?? null }),
  };

  await ensureVault(tx, vault);
  const server = await tx.prisma.server.upsert({
    where: { name_vault: { name, vault } },
    create: { ...fields, id: uuid(), vault, name, port: port ?? DEFAULT_PORT, tags: fields.tags ?? [] },
    update: fields,
    include: { credential: true, jumpHost: true },
  });
  if (server.jumpHost) await refuseJumpLoop(tx, server);
  await recordUsage(tx, { kind: 'server', id: qualifiedName(server) }, usedBy(server));
  return server;
}

type Named = { vault: string; name: string };

export function usedBy({
  credential,
  jumpHost,
}: {
  credential: Named | null;
  jumpHost: Named | null;
}): Resource[] {
  const used: Resource[] = [];
  if (credential) used.push({ kind: 'credential', id: qualifiedName(credential) });
  if (jumpHost) used.push({ kind: 'server', id: qualifiedName(jumpHost) });
  return used;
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
