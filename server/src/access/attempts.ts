import ipaddr from 'ipaddr.js';
import ms from 'ms';
import type { Sql } from '../platform/database.ts';
import { AppError } from '../platform/errors.ts';
import { hashSecret } from './secrets.ts';

const WINDOW_MS = ms('15m');

interface Attempt {
  email: string;
  address: string;
  now: Date;
}

/**
 * Runs a password check, unless too many have failed lately. An attempt is counted before its check and
 * taken back when it succeeds, so that guesses sent all at once are limited too.
 */
export async function limitAttempts<Found>(
  sql: Sql,
  { email, address, now }: Attempt,
  check: () => Promise<Found | null>,
): Promise<Found | null> {
  const network = networkOf(address);
  const account = accountKeyOf(email);
  // Narrowest first: an address that is blocked adds nothing to the account's count, and so cannot lock its owner out.
  const limits = [
    { key: `${account} from ${network}`, allowed: 10 },
    { key: network, allowed: 50 },
    { key: account, allowed: 100 },
  ];
  for (const { key, allowed } of limits) {
    const [counted] = await countAttempt(sql, key, now);
    if (counted && counted.count > allowed) {
      const retryAfterSeconds = Math.ceil((counted.resets_at.getTime() - now.getTime()) / 1000);
      const wait = ms(retryAfterSeconds * 1000, { long: true });
      throw new AppError('rate_limited', `Too many wrong passwords. Try again in ${wait}.`, {
        retryAfterSeconds,
      });
    }
  }
  const found = await check();
  if (found) for (const { key } of limits) await takeBackAttempt(sql, key);
  return found;
}

/** What was typed as the email may be a password. */
function accountKeyOf(email: string): string {
  return hashSecret(email).slice(0, 8);
}

/** One IPv6 customer has a whole /64 to choose addresses from. */
export function networkOf(address: string): string {
  return ipaddr.IPv6.isValid(address)
    ? ipaddr.IPv6.networkAddressFromCIDR(`${address}/64`).toString()
    : address;
}

function countAttempt(sql: Sql, key: string, now: Date): Promise<{ count: number; resets_at: Date }[]> {
  return sql.query(
    `INSERT INTO sign_in_attempts AS old (key, count, resets_at) VALUES ($1, 1, $3)
     ON CONFLICT (key) DO UPDATE SET
       count = CASE WHEN old.resets_at > $2 THEN old.count + 1 ELSE 1 END,
       resets_at = CASE WHEN old.resets_at > $2 THEN old.resets_at ELSE $3 END
     RETURNING count, resets_at`,
    [key, now, new Date(now.getTime() + WINDOW_MS)],
  );
}

async function takeBackAttempt(sql: Sql, key: string): Promise<void> {
  await sql.query('UPDATE sign_in_attempts SET count = count - 1 WHERE key = $1 AND count > 0', [key]);
}

/** Lets someone who has just set a new password use it at once. */
export async function forgetAttempts(sql: Sql, email: string): Promise<void> {
  await sql.query(`DELETE FROM sign_in_attempts WHERE split_part(key, ' ', 1) = $1`, [accountKeyOf(email)]);
}
