import ms from 'ms';
import { z } from 'zod';
import type { Store } from '../platform/database.ts';
import { AppError } from '../platform/errors.ts';
import type { Platform } from '../platform/platform.ts';
import { defineSetting } from '../platform/settings.ts';

const ADVICE = 'A quota is a whole number from 0 to 1,000,000.';
const limit = z.int(ADVICE).min(0, ADVICE).max(1_000_000, ADVICE);

/** For each person and day, in UTC. */
export const quotaLimits = defineSetting('quotas', z.object({ launches: limit, sharedKeyTurns: limit }), {
  launches: 25,
  sharedKeyTurns: 100,
});

export type QuotaLimits = Awaited<ReturnType<typeof quotaLimits.read>>;
export type Quota = keyof QuotaLimits;

export interface QuotaUse {
  used: number;
  limit: number;
  resetsAt: Date;
}

const REFUSALS: Record<Quota, (limit: number) => string> = {
  launches: (limit) =>
    `You have used today's ${limit} copilot launches. Start the run by hand, or ask an admin for more.`,
  sharedKeyTurns: (limit) =>
    `You have used today's ${limit} turns on the shared key. Add your own under Settings → Model keys, or ask an admin for more.`,
};

export function dayOf(time: Date): string {
  return time.toISOString().slice(0, 10);
}

export async function quotaUse(store: Store, now: Date, personId: string, quota: Quota): Promise<QuotaUse> {
  const day = dayOf(now);
  const row = await store.prisma.quotaUse.findFirst({ where: { personId, day, quota } });
  return {
    used: row?.used ?? 0,
    limit: (await quotaLimits.read(store))[quota],
    resetsAt: new Date(Date.parse(day) + ms('1d')),
  };
}

/** An early answer for the person. Only `spendQuota` holds under concurrency. */
export async function requireQuota(store: Store, now: Date, personId: string, quota: Quota): Promise<void> {
  const { used, limit } = await quotaUse(store, now, personId, quota);
  if (used >= limit) throw new AppError('quota_exceeded', REFUSALS[quota](limit));
}

/** Call it in the transaction of what is counted, so that a refusal undoes both. */
export async function spendQuota(
  { clock, feed }: Platform,
  tx: Store,
  personId: string,
  quota: Quota,
): Promise<void> {
  const limit = (await quotaLimits.read(tx))[quota];
  const [row] = await tx.query<{ used: number }>(
    `INSERT INTO quota_use (person_id, day, quota, used) VALUES ($1, $2, $3, 1)
     ON CONFLICT (person_id, day, quota) DO UPDATE SET used = quota_use.used + 1
     RETURNING used`,
    [personId, dayOf(clock.now()), quota],
  );
  if (!row || row.used > limit) throw new AppError('quota_exceeded', REFUSALS[quota](limit));
  feed.publish(tx, 'quotas', personId);
}
