import ms from 'ms';
import { z } from 'zod';
import { type Background, createLoop } from '../platform/background.ts';
import type { Platform } from '../platform/platform.ts';
import { defineSetting } from '../platform/settings.ts';
import { isClockInDoubt } from '../platform/clock.ts';

const ADVICE = 'Keep history for 1 to 36,500 days, or with no limit.';

/** For how many days history is kept; null keeps it for good. Each part prunes its own history. */
export const retention = defineSetting(
  'retention',
  z.int(ADVICE).min(1, ADVICE).max(36_500, ADVICE).nullable(),
  null,
);

interface Pruning {
  /** Deletes what expires by itself, whatever the retention period. */
  deleteExpired?(now: Date): Promise<void>;
  /** Deletes history from before the cutoff. True asks to be called again at once, for the next batch. */
  deleteBefore(cutoff: Date, stopping: AbortSignal): Promise<boolean | void>;
}

/** Prunes one part's history every hour, and whenever the settings change. */
export function createRetentionLoop(
  { db, feed, clock, log }: Pick<Platform, 'db' | 'feed' | 'clock' | 'log'>,
  what: string,
  pruning: Pruning,
): Background {
  return createLoop({
    name: `pruning ${what}`,
    log,
    intervalMs: ms('1h'),
    wakeOn: (wake) => feed.subscribe('settings', null, wake),
    async pass(stopping) {
      const now = clock.now();
      await pruning.deleteExpired?.(now);
      const days = await retention.read(db);
      if (days === null || (await isClockInDoubt(db))) return;
      const cutoff = new Date(now.getTime() - days * ms('1d'));
      return (await pruning.deleteBefore(cutoff, stopping)) ? 0 : undefined;
    },
  });
}
