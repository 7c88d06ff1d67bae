import { type Background, createLoop } from '../platform/background.ts';
import { timeNow, TOPICS, type Deps } from './deps.ts';
import { type NewNotice, postNotices } from './notices/post.ts';
import { RECALL_AFTER_MS } from './notices/rules.ts';
import type { Subject } from './health/key-state.ts';
import { Changes } from './changes.ts';
import type { Sql } from '../platform/database.ts';
import { lockAutomations } from './automation-rows.ts';

const BATCH_SIZE = 500;

export function createRecall(deps: Deps): Background {
  return createLoop({
    name: 'recalling what is open',
    log: deps.log,
    intervalMs: 10_000,
    pass: async () => ((await recall(deps)) === BATCH_SIZE ? 0 : undefined),
  });
}

/** Tells what only the passing of time brings about. Gives the size of its largest batch. */
export async function recall(deps: Deps): Promise<number> {
  return Math.max(await recallWaits(deps), await lookAgain(deps), await endMutes(deps));
}

/** At the keys that may have stopped flapping. */
function lookAgain(deps: Deps): Promise<number> {
  return deps.db.sqlTransaction(async (tx) => {
    const changes = new Changes(deps, tx, await timeNow(tx, deps.clock));
    const due = await tx.query<Subject>(
      'SELECT automation_id AS "automationId", fingerprint, key FROM key_state WHERE tell_at <= $1 LIMIT $2',
      [changes.now, BATCH_SIZE],
    );
    if (due.length === 0) return 0;
    const locked = await lockAutomations(
      tx,
      due.map(({ automationId }) => automationId),
    );
    const ids = new Set(locked.map((automation) => changes.save(automation).id));
    for (const subject of due)
      if (ids.has(subject.automationId)) changes.findings.push({ ...subject, kind: 'noticed', found: [] });
    await changes.write();
    return due.length;
  });
}

function endMutes(deps: Deps): Promise<number> {
  return deps.db.sqlTransaction(async (tx) => {
    const now = await timeNow(tx, deps.clock);
    const over = await tx.query<{ id: string }>(
      'SELECT id FROM automation WHERE muted_until <= $1 LIMIT $2 FOR NO KEY UPDATE SKIP LOCKED',
      [now, BATCH_SIZE],
    );
    const ids = over.map(({ id }) => id);
    if (ids.length === 0) return 0;
    await postNotices(deps, tx, await unmuted(tx, ids), now);
    deps.feed.publish(tx, TOPICS.automations, ...ids);
    return ids.length;
  });
}

/** Ends the mutes of these locked automations, and gives what those kept back and is still true. */
export async function unmuted(tx: Sql, automationIds: string[]): Promise<NewNotice[]> {
  return tx.query<NewNotice>(
    `WITH ended AS (
       UPDATE automation SET muted_until = NULL, muted_reason = NULL, muted_by = NULL, changes = changes + 1
       WHERE id = ANY($1::text[])
     )
     SELECT DISTINCT ON (incident) 'unmuted ' || id AS key, kind::text, title, body, automation_id AS "automationId",
       occurrence_id AS "occurrenceId", run_id AS "runId", notice.wait_id AS "waitId", servers, incident
     FROM notice JOIN incident ON incident.key = incident
     WHERE automation_id = ANY($1::text[]) AND NOT was_sent
       AND NOT EXISTS (SELECT FROM wait WHERE id = notice.wait_id AND closed_at IS NOT NULL)
     ORDER BY incident, id DESC`,
    [automationIds],
  );
}

/** Tells people again of waits that have stayed open for another day, and says how many it looked at. */
function recallWaits(deps: Deps): Promise<number> {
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
