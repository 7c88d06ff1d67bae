import { type Background, createLoop } from '../../platform/background.ts';
import { type Deps, timeNow } from '../deps.ts';
import { type NewNotice, postNotices } from './post.ts';
import { RECALL_AFTER_MS } from './rules.ts';

const BATCH_SIZE = 500;

export function createRecall(deps: Deps): Background {
  return createLoop({
    name: 'recalling open waits',
    log: deps.log,
    intervalMs: 60_000,
    pass: async () => ((await recallWaits(deps)) === BATCH_SIZE ? 0 : undefined),
  });
}

/** Tells people again of waits that have stayed open for another day, and says how many it looked at. */
export function recallWaits(deps: Deps): Promise<number> {
  return deps.db.sqlTransaction(async (tx) => {
    const now = await timeNow(tx, deps.clock);
    const due = await tx.query<NewNotice & { id: number; open: boolean }>(
      `UPDATE notice SET recall_at = NULL
       WHERE id IN (SELECT id FROM notice WHERE recall_at <= $1 LIMIT $2 FOR UPDATE SKIP LOCKED)
       RETURNING id, kind::text, title, body, automation_id AS "automationId", occurrence_id AS "occurrenceId",
         run_id AS "runId", wait_id AS "waitId", servers, 'wait ' || wait_id AS incident,
         EXISTS (SELECT FROM wait WHERE id = wait_id AND closed_at IS NULL) AS open`,
      [now, BATCH_SIZE],
    );
    const recalls = due
      .filter(({ open }) => open)
      .map((notice) => ({
        ...notice,
        key: `recall ${notice.id}`,
        title: notice.title.replace(/ is waiting for you$/, ' is still waiting for you'),
        recallAt: new Date(+now + RECALL_AFTER_MS),
      }));
    await postNotices(deps, tx, recalls, now);
    return due.length;
  });
}
