import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';
import { z } from 'zod';
import type { Sql } from '../platform/database.ts';
import { AppError } from '../platform/errors.ts';
import { defineSetting } from '../platform/settings.ts';

/** An admin can turn passwords off once single sign-on works. */
export const passwordSignIn = defineSetting('password sign-in', z.boolean(), true);

export async function requirePasswordsOn(sql: Sql): Promise<void> {
  if (!(await passwordSignIn.read(sql)))
    throw new AppError('passwords_off', 'Passwords are turned off here. Use single sign-on.');
}

export const passwordSchema = z
  .string()
  .min(12, 'Use at least 12 characters.')
  .max(1000, 'Use at most 1,000 characters.');

/** 32 MB for each attempt. Each hash records its own cost, so this can rise later. */
const COST = { N: 2 ** 15, r: 8, p: 3 };
const KEY_BYTES = 32;

function derive(password: string, salt: string, cost: typeof COST): Promise<Buffer> {
  const options = { ...cost, maxmem: 256 * cost.N * cost.r };
  return new Promise((resolve, reject) =>
    // Keyboards differ in how they compose accented letters.
    scrypt(password.normalize('NFKC'), salt, KEY_BYTES, options, (error, key) =>
      error ? reject(error) : resolve(key),
    ),
  );
}

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString('base64url');
  const key = await derive(password, salt, COST);
  return ['scrypt', COST.N, COST.r, COST.p, salt, key.toString('base64url')].join(':');
}

/** Takes as long with no hash as with one, so that timing does not tell which accounts exist. */
export async function passwordMatches(password: string, stored: string | null | undefined): Promise<boolean> {
  if (!stored) return hashPassword(password).then(() => false);
  const [, N, r, p, salt = '', key = ''] = stored.split(':');
  const derived = await derive(password, salt, { N: Number(N), r: Number(r), p: Number(p) });
  return timingSafeEqual(derived, Buffer.from(key, 'base64url'));
}
