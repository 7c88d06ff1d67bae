import { RateLimiterMemory } from 'rate-limiter-flexible';
import { networkOf, spend } from '../access/limits.ts';
import type { Config } from '../platform/config.ts';

const DEFAULT_RATE_LIMIT = 10_000;
const STRANGER_RATE_LIMIT = 100;
/** The rate is an average over this long, so a burst may be this many times larger. */
const PERIOD_SECONDS = 5;

/**
 * Who pays for a request. It is charged only once it is known who sent it, so a flood from strangers, even through the
 * same proxy, spends nothing of a person's or a webhook sender's allowance.
 */
export type Payer =
  | { personId: string }
  | { webhookId: string }
  /** Each way in has its own count, so that a flood of webhook calls does not stop people signing in. */
  | { address: string; at: 'graphql' | 'route' | 'sign-on' };

/** Spends some of the payer's allowance of operations, or throws `rate_limited`. */
export type RateLimit = (payer: Payer, cost?: number) => Promise<void>;

/** Each server keeps its own counts. */
export function createRateLimit({ rateLimit = DEFAULT_RATE_LIMIT }: Config): RateLimit {
  const limiterOf = (perSecond: number) =>
    new RateLimiterMemory({ points: perSecond * PERIOD_SECONDS, duration: PERIOD_SECONDS });
  const known = limiterOf(rateLimit);
  const strangers = limiterOf(Math.min(rateLimit, STRANGER_RATE_LIMIT));

  return (payer, cost) => {
    const charge = { cost, excess: 'requests' };
    if ('address' in payer) return spend(strangers, `${payer.at} ${networkOf(payer.address)}`, charge);
    return spend(known, 'personId' in payer ? payer.personId : `webhook ${payer.webhookId}`, charge);
  };
}
