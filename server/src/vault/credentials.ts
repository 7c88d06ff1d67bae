import { v7 as uuid } from 'uuid';
import { z } from 'zod';
import type { Store } from '../platform/database.ts';
import { AppError } from '../platform/errors.ts';
import type { Credential } from '../platform/generated/prisma/client.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import { isLost, type Keyring } from './keyring.ts';
import { ensureVault, nameSchema, vaultNameSchema } from './names.ts';
import { readPrivateKey, type UsableKey } from './private-key.ts';

/** What a credential keeps sealed. */
export interface CredentialSecrets {
  password?: string;
  sudoPassword?: string;
  /** `pasted` and `passphrase` are kept only so that they can be masked. */
  key?: UsableKey & { pasted: string; passphrase?: string };
}

const passwordSchema = z
  .string()
  .max(1024)
  .regex(/^[^\0\r\n]*$/, 'A password is one line. Check for a line break that was pasted with it.')
  .nullish();

const credentialSchema = z.object({
  vault: vaultNameSchema,
  name: nameSchema,
  username: z
    .string()
    .trim()
    .regex(/^[^\p{Cc}]{1,256}$/u, 'Give the name of the account on the server.'),
  password: passwordSchema,
  privateKey: z.string().max(32_768, 'That is too long to be a private key.').nullish(),
  passphrase: z.string().max(1024).nullish(),
  sudoPassword: passwordSchema,
});

/** Secrets cannot be read back, so one that is left out stays as it is. Null or empty text removes it. */
export type CredentialInput = z.input<typeof credentialSchema>;

export async function saveCredential(
  tx: Store,
  keyring: Keyring,
  input: CredentialInput,
): Promise<Credential> {
  const { vault, name, username, ...given } = parseOrRefuse(credentialSchema, input);
  const where = { name_vault: { name, vault } };
  const existing = await tx.prisma.credential.findUnique({ where });
  const secrets = existing && !isLost(existing.sealed) ? openCredential(keyring, existing.sealed) : {};

  if (given.password !== undefined) secrets.password = given.password || undefined;
  if (given.sudoPassword !== undefined) secrets.sudoPassword = given.sudoPassword || undefined;
  if (given.privateKey) {
    const passphrase = given.passphrase || undefined;
    secrets.key = { ...readPrivateKey(given.privateKey, passphrase), pasted: given.privateKey, passphrase };
  } else if (given.privateKey !== undefined) secrets.key = undefined;
  if (!secrets.password && !secrets.key) {
    throw new AppError('invalid_input', 'A credential needs a password or a private key.');
  }

  const fields = {
    username,
    sealed: keyring.seal(JSON.stringify(secrets)),
    hasPassword: secrets.password !== undefined,
    hasSudoPassword: secrets.sudoPassword !== undefined,
    publicKey: secrets.key?.publicKey ?? null,
  };
  await ensureVault(tx, vault);
  return tx.prisma.credential.upsert({
    where,
    create: { id: uuid(), vault, name, ...fields },
    update: fields,
  });
}

export function openCredential(keyring: Keyring, sealed: string): CredentialSecrets {
  return JSON.parse(keyring.open(sealed)) as CredentialSecrets;
}

export function textsToMask({ password, sudoPassword, key }: CredentialSecrets): string[] {
  return [password, sudoPassword, key?.pasted, key?.passphrase].filter((text) => text !== undefined);
}
