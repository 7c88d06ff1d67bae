import { createRetentionLoop } from '../access/retention.ts';
import type { Background } from '../platform/background.ts';
import type { OldRuns } from '../runs/pruning.ts';
import { type Deps, TOPICS } from './deps.ts';

const BATCH_SIZE = 2000;

/** Ids ascend with time, so looking only at the oldest rows keeps a pass with nothing to delete from scanning. */
const PRUNING = [
  `DELETE FROM occurrence WHERE finished_at < $1 AND id IN (
     SELECT id FROM occurrence WHERE finished_at IS NOT NULL ORDER BY id LIMIT $2) RETURNING 1`,
  'DELETE FROM suppression WHERE at < $1 AND id IN (SELECT id FROM suppression ORDER BY id LIMIT $2) RETURNING 1',
  `DELETE FROM notice WHERE created_at < $1 AND id IN (
     SELECT id FROM notice WHERE recall_at IS NULL ORDER BY id LIMIT $2) RETURNING 1`,
];

export function createPruning(deps: Deps): Background {
  const { db } = deps;
  return createRetentionLoop(deps, 'automation history', {
    async deleteBefore(cutoff) {
      let deleted = 0;
      for (const statement of PRUNING) deleted += (await db.query(statement, [cutoff, BATCH_SIZE])).length;
      return deleted > 0;
    },
  });
}

/** Unlike retention, this may be asked to leave nothing, so it spares each automation's newest outcome. */
export async function deleteOldOccurrences(
  { db, feed }: Deps,
  { before, automationId }: OldRuns,
): Promise<void> {
  const automations = await db.prisma.automation.findMany({
    where: { id: automationId },
    select: { id: true },
  });
  for (const { id } of automations) {
    const deleteSome = () =>
      db.query(
        `DELETE FROM occurrence WHERE id IN (
           SELECT id FROM occurrence WHERE automation_id = $1 AND finished_at < $2 AND NOT EXISTS (
             SELECT FROM automation
             WHERE automation.id = $1 AND (last_occurrence_id = occurrence.id OR previous_run_id = occurrence.run_id)
           )
           ORDER BY number LIMIT $3
         ) RETURNING 1`,
        [id, before, BATCH_SIZE],
      );
    while ((await deleteSome()).length === BATCH_SIZE);
    feed.publish(db, TOPICS.automations, id);
  }
}
