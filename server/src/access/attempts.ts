import { RateLimiterPostgres } from 'rate-limiter-flexible';
import type { Sql } from '../platform/database.ts';
import { networkOf, spend } from './limits.ts';
import { hashSecret } from './secrets.ts';

const PERIOD_SECONDS = 15 * 60;

/**
 * Runs a password check, unless too many have failed lately. An attempt is counted before its check and
 * taken back when it succeeds, so that guesses sent all at once are limited too.
 */
export async function limitAttempts<Found>(
  sql: Sql,
  { email, address }: { email: string; address: string },
  check: () => Promise<Found | null>,
): Promise<Found | null> {
  const network = networkOf(address);
  const account = accountKeyOf(email);
  // Narrowest first: an address that is blocked adds nothing to the account's count, and so cannot lock its owner out.
  const limits = [
    { key: `${account} from ${network}`, limiter: sharedLimiter(sql, 10) },
    { key: network, limiter: sharedLimiter(sql, 50) },
    { key: account, limiter: sharedLimiter(sql, 100) },
  ];
  for (const { key, limiter } of limits) await spend(limiter, key, { excess: 'wrong passwords' });
  const found = await check();
  if (found) for (const { key, limiter } of limits) await limiter.reward(key);
  return found;
}

/** Counts in the database, so that the limit holds across servers. */
function sharedLimiter(sql: Sql, points: number): RateLimiterPostgres {
  const query = async ({ text, values }: { text: string; values: unknown[] }) => ({
    rows: await sql.query(text, values),
  });
  return new RateLimiterPostgres({
    points,
    duration: PERIOD_SECONDS,
    keyPrefix: '',
    storeClient: { query },
    storeType: 'client',
    tableName: 'sign_in_attempts',
    tableCreated: true,
    clearExpiredByTimeout: false,
  });
}

/** What was typed as the email may be a password. */
function accountKeyOf(email: string): string {
  return hashSecret(email).slice(0, 8);
}

/** Lets someone who has just set a new password use it at once. */
export async function forgetAttempts(sql: Sql, email: string): Promise<void> {
  await sql.query(`DELETE FROM sign_in_attempts WHERE split_part(key, ' ', 1) = $1`, [accountKeyOf(email)]);
}
