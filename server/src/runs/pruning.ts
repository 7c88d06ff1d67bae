import { createRetentionLoop } from '../access/retention.ts';
import type { Background } from '../platform/background.ts';
import { deleteReceiptsBefore } from '../platform/commands.ts';
import type { Platform } from '../platform/platform.ts';
import type { History } from './history.ts';
import type { RunListener } from './run-request.ts';

const BATCH_SIZE = 1000;

/** Deletes the runs that ended before the retention period, and the receipts from then. */
export function createPruning(deps: Platform & { history: History; listeners: RunListener[] }): Background {
  const { db, history, listeners } = deps;

  async function deleteBefore(cutoff: Date, stopping: AbortSignal): Promise<void> {
    // Ids ascend with time, so the walk ends at the first run that was created after the cutoff.
    for (let after: string | undefined = ''; after !== undefined && !stopping.aborted;) {
      const runs: { id: string; createdAt: Date; finishedAt: Date | null }[] = await db.prisma.run.findMany({
        select: { id: true, createdAt: true, finishedAt: true },
        where: { id: { gt: after } },
        orderBy: { id: 'asc' },
        take: BATCH_SIZE,
      });
      const expired = new Set(
        runs.flatMap(({ id, finishedAt }) => (finishedAt && finishedAt < cutoff ? [id] : [])),
      );
      for (const listener of listeners) {
        for (const id of (await listener.runsInUse?.(db, [...expired])) ?? []) expired.delete(id);
      }
      await history.delete(db, [...expired]);
      const last = runs.at(-1);
      after = last && last.createdAt < cutoff ? last.id : undefined;
    }
    while (!stopping.aborted && (await deleteReceiptsBefore(db, cutoff)));
  }

  return createRetentionLoop(deps, 'runs', { deleteBefore });
}
