import type { Sql } from '../platform/database.ts';
import type { Failure } from '../platform/errors.ts';
import type { Occurrence, RunStatus, Suppression } from '../platform/generated/prisma/client.ts';
import { eraseTypedOutputs } from '../runs/ledger/write-sql.ts';
import { recordsetOf } from './text.ts';

/** What fired an occurrence. */
export type Firing = Pick<Occurrence, 'id' | 'source' | 'cause'> &
  Partial<
    Pick<
      Occurrence,
      | 'dueAt'
      | 'missedTicks'
      | 'event'
      | 'headers'
      | 'payload'
      | 'lineage'
      | 'key'
      | 'dedupeKey'
      | 'expiresAt'
      | 'sealedInputs'
    >
  >;

/** What changes as an occurrence goes on. Fields that are left out stay as they are. */
export type OccurrenceUpdate = Pick<Occurrence, 'id' | 'status'> &
  Partial<
    Pick<Occurrence, 'revision' | 'instruction' | 'attempts' | 'runId' | 'startedAt' | 'finishedAt'>
  > & {
    error?: Failure | null;
  };

export type NewOccurrence = Firing &
  OccurrenceUpdate &
  Pick<Occurrence, 'automationId' | 'number' | 'revision' | 'createdAt'>;

/** An occurrence's newest attempt, with what the occurrence was started with. */
export interface OccurrenceTry extends Pick<
  Occurrence,
  'id' | 'source' | 'attempts' | 'sealedInputs' | 'resolvedAt'
> {
  /** The Definition of its own revision, as JSON. */
  definition: string;
}

export interface RunOutcome {
  id: string;
  status: RunStatus;
  repeatable: boolean;
  errorCode: string | null;
  errorMessage: string | null;
  failedPath: string | null;
  failedCleanups: string | null;
  /** It ended early because its cause went away, and no person cancelled it. */
  isResolved: boolean;
  toleratedFailures: number;
  toleratedOutOf: number | null;
  /** Only when it might carry `notify`: most outputs need not leave the database. */
  output: string | null;
  sinks: string | null;
}

export async function insertOccurrences(tx: Sql, rows: NewOccurrence[]): Promise<void> {
  if (rows.length === 0) return;
  await tx.query(
    `INSERT INTO occurrence (id, automation_id, number, revision, status, source, due_at, missed_ticks, cause,
       instruction, event, headers, payload, lineage, key, dedupe_key, expires_at, sealed_inputs, attempts, run_id,
       created_at, started_at)
     SELECT id, "automationId", number, revision, status, source, "dueAt", coalesce("missedTicks", 0), cause,
       instruction, event, headers, payload, lineage, key, "dedupeKey", "expiresAt", "sealedInputs",
       coalesce(attempts, 0), "runId", "createdAt", "startedAt"
     FROM json_to_recordset($1::text::json) AS n(id text, "automationId" text, number int, revision int,
       status run_status, source run_source, "dueAt" timestamptz, "missedTicks" int, cause text, instruction text,
       event text, headers text, payload text, lineage text, key text, "dedupeKey" text, "expiresAt" timestamptz,
       "sealedInputs" text, attempts int, "runId" text, "createdAt" timestamptz, "startedAt" timestamptz)`,
    [recordsetOf(rows)],
  );
}

export async function updateOccurrences(tx: Sql, updates: OccurrenceUpdate[]): Promise<void> {
  if (updates.length === 0) return;
  await tx.query(
    `WITH secrets AS (${eraseTypedOutputs('ANY($3::text[])')})
     UPDATE occurrence o SET status = n.status, revision = coalesce(n.revision, o.revision),
       instruction = CASE WHEN n.revision IS NULL THEN o.instruction ELSE n.instruction END,
       attempts = coalesce(n.attempts, o.attempts), run_id = coalesce(n."runId", o.run_id),
       started_at = coalesce(n."startedAt", o.started_at), finished_at = n."finishedAt",
       error_code = n.error->>'code', error_message = n.error->>'message',
       sealed_inputs = CASE WHEN n."finishedAt" IS NULL THEN o.sealed_inputs END
     FROM json_to_recordset($1::text::json) AS n(id text, status run_status, revision int, instruction text,
       attempts int, "runId" text, "startedAt" timestamptz, "finishedAt" timestamptz, error json)
     WHERE o.id = n.id AND o.id = ANY($2::text[])`,
    [
      recordsetOf(updates),
      updates.map(({ id }) => id),
      updates.flatMap(({ id, finishedAt }) => (finishedAt ? id : [])),
    ],
  );
}

export async function insertSuppressions(tx: Sql, rows: Suppression[]): Promise<void> {
  if (rows.length === 0) return;
  await tx.query(
    `INSERT INTO suppression (id, automation_id, reason, cause, detail, at)
     SELECT * FROM json_to_recordset($1::text::json)
       AS n(id text, "automationId" text, reason suppression_reason, cause text, detail text, at timestamptz)`,
    [recordsetOf(rows)],
  );
}

export async function readAttempts(sql: Sql, occurrenceIds: string[]): Promise<Map<string, OccurrenceTry>> {
  if (occurrenceIds.length === 0) return new Map();
  const rows = await sql.query<OccurrenceTry>(
    `SELECT o.id, o.source::text, o.attempts, o.sealed_inputs AS "sealedInputs", o.resolved_at AS "resolvedAt",
       r.definition
     FROM occurrence o JOIN automation_revision r USING (automation_id, revision)
     WHERE o.id = ANY($1::text[])`,
    [occurrenceIds],
  );
  return new Map(rows.map((row) => [row.id, row]));
}

export async function readOutcomes(sql: Sql, runIds: string[]): Promise<Map<string, RunOutcome>> {
  if (runIds.length === 0) return new Map();
  const rows = await sql.query<RunOutcome>(
    `SELECT id, status::text, repeatable, error_code AS "errorCode", error_message AS "errorMessage",
       failed_path AS "failedPath", failed_cleanups AS "failedCleanups",
       tolerated_failures AS "toleratedFailures", tolerated_out_of AS "toleratedOutOf",
       status = 'CANCELLED' AND resolved_at IS NOT NULL AND cancelled_at IS NULL AS "isResolved",
       CASE WHEN output LIKE '%notify%' THEN output END AS output, sinks
     FROM run WHERE id = ANY($1::text[])`,
    [runIds],
  );
  return new Map(rows.map((row) => [row.id, row]));
}

export interface ServerResults {
  failed: string[];
  succeeded: string[];
}

/** By run. A retry leaves alone the servers that had succeeded, so the earlier attempts count too. */
export async function readServerResults(sql: Sql, runIds: string[]): Promise<Map<string, ServerResults>> {
  if (runIds.length === 0) return new Map();
  const rows = await sql.query<ServerResults & { id: string }>(
    `SELECT id, coalesce(array_agg(name) FILTER (WHERE status = 'FAILED'), '{}') AS failed,
       coalesce(array_agg(name) FILTER (WHERE status = 'SUCCEEDED'), '{}') AS succeeded
     FROM (
       SELECT DISTINCT ON (run.id, server_id) run.id, server_name AS name, visit.status
       FROM run CROSS JOIN LATERAL (
         SELECT run.id UNION SELECT id FROM run earlier WHERE earlier.occurrence_id = run.occurrence_id
       ) AS attempt JOIN visit ON visit.run_id = attempt.id
       WHERE run.id = ANY($1::text[]) ORDER BY run.id, server_id, attempt.id DESC
     ) AS latest GROUP BY id`,
    [runIds],
  );
  return new Map(rows.map((row) => [row.id, row]));
}
