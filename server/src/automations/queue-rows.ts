// An automation's queue, and the past of its keys. Both are read from its occurrences.
import type { Sql } from '../platform/database.ts';
import type { Failure } from '../platform/errors.ts';
import type { Firing } from './occurrence-rows.ts';
import type { Automation } from './progress.ts';
import { freeSlots, type Queued } from './slots.ts';
import { keepsKeysApart } from './trigger.ts';
import type { Key } from './screening.ts';

/** When the newest occurrence that ran with the key of the row `o` ended. */
const KEY_FINISHED_AT = `(
  SELECT finished_at FROM occurrence WHERE automation_id = o.automation_id AND key = o.key
    AND started_at IS NOT NULL AND finished_at IS NOT NULL ORDER BY number DESC LIMIT 1)`;

/** As much of each queue as could start, by automation: nothing without a free slot, and only its head without keys. */
export async function readQueues(sql: Sql, automations: Automation[]): Promise<Map<string, Queued[]>> {
  const moving = automations.filter((it) => it.state === 'ACTIVE' && it.queued > 0 && freeSlots(it) > 0);
  if (moving.length === 0) return new Map();
  const rows = await sql.query<Queued & { automationId: string }>(
    `SELECT a.id AS "automationId", o.id, o.key, o.expires_at AS "expiresAt",
       CASE WHEN a.apart AND o.key IS NOT NULL THEN ${KEY_FINISHED_AT} ELSE a.finished_at END AS "lastFinishedAt"
     FROM unnest($1::text[], $2::boolean[], $3::timestamptz[]) AS a(id, apart, finished_at), LATERAL (
       SELECT automation_id, id, number, key, expires_at FROM occurrence WHERE automation_id = a.id AND status = 'QUEUED'
       ORDER BY number LIMIT CASE WHEN NOT a.apart THEN 1 END) AS o
     ORDER BY o.number`,
    [
      moving.map(({ id }) => id),
      moving.map(({ definition }) => keepsKeysApart(definition.trigger)),
      moving.map(({ lastFinishedAt }) => lastFinishedAt),
    ],
  );
  return Map.groupBy(rows, ({ automationId }) => automationId);
}

export interface QueuedFiring extends Firing {
  /** The run of the last success with its key. One that turned out to be unreadable is not tried again. */
  keyRunId: string | null;
}

export async function readFirings(sql: Sql, occurrenceIds: string[]): Promise<Map<string, QueuedFiring>> {
  if (occurrenceIds.length === 0) return new Map();
  const rows = await sql.query<QueuedFiring>(
    `SELECT id, source::text, cause, event, headers, payload, lineage, key, (
       SELECT CASE WHEN status = 'SUCCEEDED' THEN run_id END FROM occurrence
       WHERE automation_id = o.automation_id AND key = o.key AND (status = 'SUCCEEDED' OR error_code = 'previous_erased')
       ORDER BY number DESC LIMIT 1) AS "keyRunId"
     FROM occurrence o WHERE id = ANY($1::text[])`,
    [occurrenceIds],
  );
  return new Map(rows.map((row) => [row.id, row]));
}

export interface Dropping {
  reason: Failure;
  onlyExpired?: boolean;
  /** Spares those that were created after this time. */
  createdBy?: Date;
}

/** Cancels an automation's queued occurrences, and says how many. */
export async function cancelQueued(
  tx: Sql,
  automationId: string,
  now: Date,
  { reason, onlyExpired = false, createdBy }: Dropping,
): Promise<number> {
  const rows = await tx.query(
    `UPDATE occurrence SET status = 'CANCELLED', finished_at = $2, error_code = $3, error_message = $4
     WHERE automation_id = $1 AND status = 'QUEUED' AND (NOT $5 OR expires_at <= $2)
       AND coalesce(created_at <= $6, true) RETURNING 1`,
    [automationId, now, reason.code, reason.message, onlyExpired, createdBy ?? null],
  );
  return rows.length;
}

export interface KeyPast extends Key {
  /** Its queued or running occurrence. One that was resolved, and is only cleaning up, takes no more repeats. */
  openId: string | null;
  lastFinishedAt: Date | null;
}

/** By fingerprint. */
export async function readKeys(sql: Sql, automationId: string, keys: Key[]): Promise<Map<string, KeyPast>> {
  if (keys.length === 0) return new Map();
  const rows = await sql.query<KeyPast>(
    `SELECT key AS text, fingerprint, ${KEY_FINISHED_AT} AS "lastFinishedAt", (
       SELECT id FROM occurrence WHERE automation_id = $1 AND dedupe_key = o.fingerprint
         AND finished_at IS NULL AND resolved_at IS NULL LIMIT 1) AS "openId"
     FROM (SELECT $1::text AS automation_id, * FROM unnest($2::text[], $3::text[]) AS given(key, fingerprint)) AS o`,
    [automationId, keys.map(({ text }) => text), keys.map(({ fingerprint }) => fingerprint)],
  );
  return new Map(rows.map((row) => [row.fingerprint, row]));
}

/** An id comes once for each repeat. */
export async function countRepeats(tx: Sql, occurrenceIds: string[]): Promise<void> {
  if (occurrenceIds.length === 0) return;
  await tx.query(
    `UPDATE occurrence SET merged = merged + cardinality(array_positions($1::text[], id::text COLLATE "default"))
     WHERE id = ANY($1::text[])`,
    [occurrenceIds],
  );
}
