import { z } from 'zod';
import { AppError } from '../platform/errors.ts';
import { storableText } from '../platform/json.ts';
import type { Keyring } from '../vault/keyring.ts';

// The fields that this part's saved things have in common.

export const idField = z
  .string()
  .trim()
  .regex(/^[a-z0-9][\w.-]{0,99}$/i, 'Use up to 100 letters, digits, dots, dashes and underscores.');

export const lineField = z.string().trim().min(1, 'This is required.').max(200).transform(storableText);

export const proseField = z.string().max(100_000).transform(storableText);

export const namesField = z
  .array(lineField)
  .max(500)
  .transform((names) => [...new Set(names)]);

export const endpointField = z
  .url({ protocol: /^https?$/, error: 'Write a full http:// or https:// address.', abort: true })
  .refine((url) => {
    const { username, password } = new URL(url);
    return !username && !password;
  }, 'Leave the user name and password out of the address, because the address is not kept secret.');

export const tokenField = z
  .string()
  .trim()
  .regex(/^[\x20-\x7e]*$/, 'This has a line break or another character that no key has. Copy it again.');

interface SecretEdit {
  what: string;
  /** Nil keeps the stored secret, and empty text removes it. */
  typed: string | null | undefined;
  stored: string | null | undefined;
  /** Whether the edit changes where the secret is sent. */
  moved: boolean;
}

/** Gives the sealed secret to store. Pointing a stored secret at another host would be a way to read it. */
export function sealEdit(keyring: Keyring, { what, typed, stored, moved }: SecretEdit): string | null {
  if (typed != null) return typed === '' ? null : keyring.seal(typed);
  if (stored && moved)
    throw new AppError('invalid_input', `The address changed, so enter the ${what} again.`);
  return stored ?? null;
}

export function sameOrigin(a: string, b: string): boolean {
  return new URL(a).origin === new URL(b).origin;
}
