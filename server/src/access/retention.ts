import ms from 'ms';
import { z } from 'zod';
import type { Sql } from '../platform/database.ts';
import { defineSetting } from '../platform/settings.ts';

const ADVICE = 'Keep history for 1 to 36,500 days, or with no limit.';

/** For how many days history is kept; null keeps it for good. Each part prunes its own history. */
export const retention = defineSetting(
  'retention',
  z.int(ADVICE).min(1, ADVICE).max(36_500, ADVICE).nullable(),
  null,
);

/** History from before this time may be deleted. Null when all of it is kept. */
export async function retentionCutoff(sql: Sql, now: Date): Promise<Date | null> {
  const days = await retention.read(sql);
  return days === null ? null : new Date(now.getTime() - days * ms('1d'));
}
