import type { VaultNames } from './targets.ts';
import { v7 as uuid } from 'uuid';
import { z } from 'zod';
import type { Sql, Store } from '../platform/database.ts';
import type { Secret } from '../platform/generated/prisma/client.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import type { Keyring } from './keyring.ts';
import {
  ensureVault,
  type Entry,
  onlyMatch,
  plainNameSchema,
  referenceParts,
  vaultNameSchema,
} from './names.ts';

const MAX_SECRET_BYTES = 64 * 1024;

const secretSchema = z.object({
  vault: vaultNameSchema,
  name: plainNameSchema,
  value: z
    .string()
    .refine((value) => value.trim() !== '', 'Give the secret a value.')
    .refine((value) => Buffer.byteLength(value) <= MAX_SECRET_BYTES, 'A secret holds at most 64 KB.')
    .refine((value) => !value.includes('\0'), 'A secret cannot hold NUL bytes. Store binary data as base64.'),
});

export type SecretInput = z.input<typeof secretSchema>;

export async function saveSecret(tx: Store, keyring: Keyring, input: SecretInput): Promise<Secret> {
  const { vault, name, value } = parseOrRefuse(secretSchema, input);
  const sealed = keyring.seal(value);
  await ensureVault(tx, vault);
  return tx.prisma.secret.upsert({
    where: { name_vault: { name, vault } },
    create: { id: uuid(), vault, name, sealed },
    update: { sealed },
  });
}

/** `vaults` are where a name without a vault is looked for. */
export async function revealSecret(
  sql: Sql,
  keyring: Keyring,
  reference: string,
  vaults?: VaultNames,
): Promise<string> {
  const matches = await sql.query<Entry & { sealed: string }>(
    `SELECT id, vault, name, sealed FROM secret
     WHERE name = $1 AND coalesce(vault = $2, vault = ANY($3::text[]), true)`,
    [...referenceParts(reference), vaults ?? null],
  );
  return keyring.open(onlyMatch('secret', reference, matches).sealed);
}
