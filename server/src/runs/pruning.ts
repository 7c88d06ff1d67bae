import ms from 'ms';
import { createRetentionLoop } from '../access/retention.ts';
import type { Background } from '../platform/background.ts';
import { deleteReceiptsBefore } from '../platform/commands.ts';
import type { Platform } from '../platform/platform.ts';
import type { History } from './history.ts';
import { deleteUnusedPlans } from './plans.ts';
import type { RunListener } from './run-request.ts';

const BATCH_SIZE = 1000;

type PruningDeps = Platform & { history: History; listeners: RunListener[] };

/** The runs that ended before a time: all of them, or one automation's. */
export interface OldRuns {
  before: Date;
  automationId?: string;
}

/** Deletes the runs that ended before the retention period, and the plans and receipts from then. */
export function createPruning(deps: PruningDeps): Background {
  const { db } = deps;
  return createRetentionLoop(deps, 'runs', {
    async deleteBefore(cutoff, stopping) {
      const plansKept = await deleteOldRuns(deps, { before: cutoff }, stopping);
      if (!stopping.aborted) await deleteUnusedPlans(db, new Date(+cutoff - ms('1h')), plansKept);
      while (!stopping.aborted && (await deleteReceiptsBefore(db, cutoff)));
    },
  });
}

/** Leaves those that an automation still needs. Gives the plans of the runs that it saw and left. */
export async function deleteOldRuns(
  { db, history, listeners }: PruningDeps,
  { before, automationId }: OldRuns,
  stopping?: AbortSignal,
): Promise<string[]> {
  const plansKept = new Set<string>();
  const pageAfter = (after: string) =>
    db.prisma.run.findMany({
      select: { id: true, planId: true, createdAt: true, finishedAt: true },
      where: { id: { gt: after }, automationId },
      orderBy: { id: 'asc' },
      take: BATCH_SIZE,
    });
  // Ids ascend with time, so the walk ends at the first run that was created after the cutoff.
  for (let after: string | undefined = ''; after !== undefined && !stopping?.aborted;) {
    const runs = await pageAfter(after);
    const expired = new Set(
      runs.flatMap(({ id, finishedAt }) => (finishedAt && finishedAt < before ? [id] : [])),
    );
    for (const listener of listeners) {
      for (const id of (await listener.runsInUse?.(db, [...expired])) ?? []) expired.delete(id);
    }
    await history.delete(db, [...expired]);
    for (const { id, planId } of runs) if (!expired.has(id)) plansKept.add(planId);
    const last = runs.at(-1);
    after = last && last.createdAt < before ? last.id : undefined;
  }
  return [...plansKept];
}
