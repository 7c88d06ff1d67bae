import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import type { Logger } from 'pino';
import { RateLimiterMemory } from 'rate-limiter-flexible';
import { networkOf } from './limits.ts';

/** An admin token shorter than this could be guessed. Every token that Watchbill makes is longer. */
export const SAFE_TOKEN_LENGTH = 32;

const PERIOD_SECONDS = 15 * 60;
const EVERYONE = '*';

/** Says whether a guess may be answered. Past a limit none is, or the right one would still stand out. */
type GuessLimit = (guess: { hash: string; isRight: boolean; address: string }) => Promise<boolean>;

/**
 * Limits guesses at a short WATCHBILL_ADMIN_TOKEN. Each server counts in memory, so that a rightful request costs no
 * write. A wrong token counts once however often it is sent, so a script that has an old one locks nobody out.
 */
export function createGuessLimit(log: Logger): GuessLimit {
  const limiterOf = (points: number) => new RateLimiterMemory({ points, duration: PERIOD_SECONDS });
  const [fromOne, fromAll, sameToken] = [limiterOf(20), limiterOf(200), limiterOf(1)];
  /** Strangers elsewhere must not be able to lock these networks out. */
  const proven = new LRUCache<string, true>({ max: 1000 });
  const oneAtATime = pLimit(1);

  return ({ hash, isRight, address }) =>
    oneAtATime(async () => {
      const network = networkOf(address);
      if (await isUsedUp(fromOne, network)) return false;
      if (!proven.has(network) && (await isUsedUp(fromAll, EVERYONE))) return false;
      if (isRight) proven.set(network, true);
      else if ((await sameToken.penalty(`${network} ${hash}`)).isFirstInDuration) {
        const counts = [await fromOne.penalty(network), await fromAll.penalty(EVERYONE)];
        if (counts.some(({ remainingPoints }) => remainingPoints === 0))
          log.warn(
            { address },
            'too many wrong tokens: WATCHBILL_ADMIN_TOKEN is refused for up to 15 minutes',
          );
      }
      return true;
    });
}

async function isUsedUp(limiter: RateLimiterMemory, key: string): Promise<boolean> {
  const count = await limiter.get(key);
  return count !== null && count.remainingPoints === 0 && count.msBeforeNext > 0;
}
