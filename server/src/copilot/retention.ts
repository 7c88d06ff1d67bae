import ms from 'ms';
import { createRetentionLoop } from '../access/retention.ts';
import { deleteWorkspaces } from '../automations/workspaces.ts';
import type { Background } from '../platform/background.ts';
import type { Store } from '../platform/database.ts';
import type { CopilotDeps } from './deps.ts';
import { threadWorkspaceId } from './discussions.ts';
import { dayOf } from './quotas.ts';
import { THREAD_CONTENT, THREADS } from './thread-change.ts';

const BATCH_SIZE = 100;

/** Deletes threads with their turns, cards and files. The runs that they started stay. */
export async function deleteThreads({ feed }: CopilotDeps, tx: Store, ids: string[]): Promise<void> {
  await deleteWorkspaces(tx, ids.map(threadWorkspaceId));
  await tx.prisma.thread.deleteMany({ where: { id: { in: ids } } });
  for (const topic of [THREADS, THREAD_CONTENT] as const) feed.publish(tx, topic, ...ids);
}

/** Deletes threads that have been idle for the whole retention period, and what has expired in the others. */
export function createPruning(deps: CopilotDeps): Background {
  const { db } = deps;
  return createRetentionLoop(deps, 'threads', {
    async deleteExpired(now) {
      // An intent outlives its use by a day, so that a late submission is told why it is refused.
      const yesterday = new Date(now.getTime() - ms('1d'));
      await db.prisma.runIntent.deleteMany({ where: { expiresAt: { lt: yesterday } } });
      await db.prisma.quotaUse.deleteMany({ where: { day: { lt: dayOf(yesterday) } } });
    },
    deleteBefore(cutoff) {
      return db.transaction(async (tx) => {
        const idle = await tx.query<{ id: string }>(
          `SELECT id FROM thread WHERE updated_at < $1 AND active_turn_id IS NULL
           ORDER BY updated_at LIMIT $2 FOR UPDATE SKIP LOCKED`,
          [cutoff, BATCH_SIZE],
        );
        await deleteThreads(
          deps,
          tx,
          idle.map(({ id }) => id),
        );
        return idle.length === BATCH_SIZE;
      });
    },
  });
}
