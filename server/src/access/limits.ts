// Every limit on how often something may be done: an allowance for each key, which is renewed when its period ends.
import ipaddr from 'ipaddr.js';
import ms from 'ms';
import type { RateLimiterAbstract } from 'rate-limiter-flexible';
import { AppError } from '../platform/errors.ts';

/**
 * Spends some of the key's allowance, or throws `rate_limited` when none was left. A cost may overdraw what is left,
 * since a low limit would otherwise refuse a costly request for ever.
 */
export async function spend(
  limiter: RateLimiterAbstract,
  key: string,
  { cost = 1, excess }: { cost?: number; excess: string },
): Promise<void> {
  const { consumedPoints, msBeforeNext } = await limiter.penalty(key, cost);
  if (consumedPoints - cost < limiter.points) return;
  const retryAfterSeconds = Math.max(Math.ceil(msBeforeNext / 1000), 1);
  const wait = ms(retryAfterSeconds * 1000, { long: true });
  throw new AppError('rate_limited', `Too many ${excess}. Try again in ${wait}.`, { retryAfterSeconds });
}

/** One IPv6 customer has a whole /64 to choose addresses from. */
export function networkOf(address: string): string {
  return ipaddr.IPv6.isValid(address)
    ? ipaddr.IPv6.networkAddressFromCIDR(`${address}/64`).toString()
    : address;
}
