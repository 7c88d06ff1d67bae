// All that would start or go on, were a restored database not on hold.
import type { Actor } from '../access/actor.ts';
import type { Sql } from '../platform/database.ts';
import type { Failure } from '../platform/errors.ts';
import type { Changes } from './changes.ts';
import { change, withoutRetries } from './controls.ts';
import { type Deps, timeNow } from './deps.ts';
import { enqueue, firingOfTicks } from './occurrences.ts';
import type { Automation } from './progress.ts';
import { coalesce } from './schedule.ts';
import { withSlot } from './slots.ts';

export const HELD_KINDS = ['RUN', 'RETRY', 'QUEUE', 'SCHEDULE'] as const;

export interface HeldWork {
  /** A run's own id, or else `<kind>:<automation>`. An automation's retries are one piece of work. */
  id: string;
  kind: (typeof HELD_KINDS)[number];
  /** Its run's name or its automation's title. */
  name: string;
  /** Where it stands, in words. */
  state: string;
  /** When it was created, or came due. */
  at: Date;
  runId: string | null;
  automationId: string | null;
}

export interface Cancelling {
  actor: Actor;
  /** What was created after this time is new, and is left alone. */
  since: Date;
  runCleanup: boolean;
}

const CANCELLED: Failure = {
  code: 'cancelled',
  message: 'It came from a backup, and was cancelled when the hold was released.',
};

export async function readHeldWork({ db, clock }: Deps, since: Date): Promise<HeldWork[]> {
  return db.query(
    `SELECT id, 'RUN' AS kind, name, initcap(status::text) AS state, created_at AS at,
       id AS "runId", automation_id AS "automationId"
     FROM run WHERE finished_at IS NULL AND created_at <= $1
     UNION ALL
     SELECT 'retry:' || automation.id, 'RETRY', title, 'Failed, with a retry to come', first.created_at, first.id, automation.id
     FROM automation, LATERAL (
       SELECT id, created_at FROM jsonb_array_elements(slots) AS slot JOIN run ON run.id = slot->>'runId'
       WHERE slot->>'retryAt' IS NOT NULL ORDER BY created_at LIMIT 1
     ) AS first
     UNION ALL
     SELECT 'queue:' || id, 'QUEUE', title,
       size || CASE size WHEN 1 THEN ' occurrence' ELSE ' occurrences' END || ' in its queue', oldest, NULL, id
     FROM automation, LATERAL (
       SELECT count(*) AS size, min(created_at) AS oldest FROM occurrence
       WHERE automation_id = automation.id AND status = 'QUEUED' AND created_at <= $1
     ) AS queue WHERE queued > 0 AND size > 0
     UNION ALL
     SELECT 'schedule:' || id, 'SCHEDULE', title, 'Came due', next_run_at, NULL, id
     FROM automation WHERE next_run_at <= $2 AND created_at <= $1
     ORDER BY at, id`,
    [since, await timeNow(db, clock)],
  );
}

export async function cancelHeld(deps: Deps, tx: Sql, work: HeldWork, how: Cancelling): Promise<void> {
  const { kind, runId, automationId } = work;
  if (kind === 'RUN' && runId)
    await deps.runs.cancel(tx, runId, { by: how.actor, withoutCleanup: !how.runCleanup });
  if (automationId === null) return;
  await change(deps, tx, automationId, (automation, changes) => {
    switch (kind) {
      case 'RUN':
        // A run that had already failed, and was only cleaning up, must bring no retry.
        return withSlot(automation, runId, { stopping: true });
      case 'RETRY':
        return withoutRetries(automation, changes, CANCELLED);
      case 'QUEUE':
        return changes.dropQueue(automation, CANCELLED, how.since);
      case 'SCHEDULE':
        return withoutDueTicks(automation, changes);
    }
  });
}

/** The ticks become one cancelled occurrence, so that the history says why a `once` trigger never ran here. */
function withoutDueTicks(automation: Automation, changes: Changes): Automation {
  const { definition, nextRunAt, queued } = automation;
  if (!nextRunAt || nextRunAt > changes.now) return automation;
  const ticks = coalesce(definition.trigger, nextRunAt, changes.now);
  const firing = firingOfTicks(automation, ticks);
  const numbered = enqueue(changes, automation, firing);
  changes.update({ id: firing.id, status: 'CANCELLED', error: CANCELLED, finishedAt: changes.now });
  return { ...numbered, queued, nextRunAt: ticks.next };
}
