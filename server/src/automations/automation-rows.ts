import type { Sql } from '../platform/database.ts';
import { notFound } from '../platform/errors.ts';
import { parseDefinition } from './definition.ts';
import { deadlineOf } from './health/silence.ts';
import type { Automation } from './progress.ts';
import { intakeOf, listenerOf, listeningKey } from './trigger.ts';

type Row = Omit<Automation, 'definition'> & { definition: string };

const SELECT = `
  SELECT id, owner_id AS "ownerId", grantee_id AS "granteeId", revision, definition, state::text, next_run_at AS "nextRunAt",
    last_number AS "lastNumber", runs_spent AS "runsSpent", queued, slots, last_occurrence_id AS "lastOccurrenceId",
    last_finished_at AS "lastFinishedAt", previous_run_id AS "previousRunId",
    last_success_at AS "lastSuccessAt", expecting_since AS "expectingSince", overdue_noted AS "overdueNoted",
    muted_until AS "mutedUntil"
  FROM automation`;

/** Locking in the order of ids keeps two batches from deadlocking. */
const LOCK = 'ORDER BY id FOR NO KEY UPDATE';

async function select(sql: Sql, rest: string, values: unknown[]): Promise<Automation[]> {
  const rows = await sql.query<Row>(`${SELECT} ${rest}`, values);
  return rows.map((row) => ({
    ...row,
    definition: parseDefinition(row.definition),
  }));
}

function only(automations: Automation[], id: string): Automation {
  if (!automations[0]) throw notFound('automation', id);
  return automations[0];
}

export async function readAutomation(sql: Sql, id: string): Promise<Automation> {
  return only(await select(sql, 'WHERE id = $1', [id]), id);
}

export function readDue(sql: Sql, now: Date, limit: number, except: string[]): Promise<Automation[]> {
  return select(sql, 'WHERE wake_at <= $1 AND id <> ALL($3::text[]) ORDER BY wake_at LIMIT $2', [
    now,
    limit,
    except,
  ]);
}

export async function readNextWake(sql: Sql, except: string[] = []): Promise<Date | null> {
  const [row] = await sql.query<{ at: Date | null }>(
    'SELECT min(wake_at) AS at FROM automation WHERE id <> ALL($1::text[])',
    [except],
  );
  return row?.at ?? null;
}

export async function lockAutomation(tx: Sql, id: string): Promise<Automation> {
  return only(await lockAutomations(tx, [id]), id);
}

export function lockAutomations(tx: Sql, ids: string[]): Promise<Automation[]> {
  return select(tx, `WHERE id = ANY($1::text[]) ${LOCK}`, [ids]);
}

export function lockAllAutomations(tx: Sql): Promise<Automation[]> {
  return select(tx, `WHERE state <> 'ARCHIVED' ${LOCK}`, []);
}

export function lockListeners(tx: Sql, keys: string[]): Promise<Automation[]> {
  return select(tx, `WHERE listens_to = ANY($1::text[]) ${LOCK}`, [keys]);
}

export async function anyListens(sql: Sql, keys: string[]): Promise<boolean> {
  const rows = await sql.query('SELECT 1 FROM automation WHERE listens_to = ANY($1::text[]) LIMIT 1', [keys]);
  return rows.length > 0;
}

/** Those of the runs that an automation still needs: as `previous`, or to retry from. */
export async function readRunsInUse(sql: Sql, runIds: string[]): Promise<string[]> {
  const rows = await sql.query<{ id: string }>(
    `SELECT used.id FROM automation, LATERAL (
       SELECT previous_run_id UNION ALL SELECT slot->>'runId' FROM jsonb_array_elements(slots) AS slot
     ) AS used(id) WHERE used.id IN (SELECT unnest($1::text[]))`,
    [runIds],
  );
  return rows.map(({ id }) => id);
}

/** The caller holds their locks. */
export async function updateProgress(
  tx: Sql,
  automations: (Automation & { wakeAt: Date | null })[],
): Promise<void> {
  if (automations.length === 0) return;
  const rows = automations.map((automation) => ({
    ...automation,
    definition: undefined,
    overdueAt: deadlineOf(automation),
    listensTo: listensTo(automation),
  }));
  await tx.query(
    `UPDATE automation a SET state = n.state, next_run_at = n."nextRunAt", wake_at = n."wakeAt",
       listens_to = n."listensTo", last_number = n."lastNumber", runs_spent = n."runsSpent", queued = n.queued,
       slots = n.slots, last_occurrence_id = n."lastOccurrenceId", last_finished_at = n."lastFinishedAt",
       previous_run_id = n."previousRunId", changes = changes + 1,
       last_success_at = n."lastSuccessAt", expecting_since = n."expectingSince", overdue_at = n."overdueAt",
       overdue_noted = n."overdueNoted"
     FROM json_to_recordset($1::text::json) AS n(id text, state automation_state, "nextRunAt" timestamptz,
       "wakeAt" timestamptz, "listensTo" text, "lastNumber" int, "runsSpent" int, queued int, slots jsonb,
       "lastOccurrenceId" text, "lastFinishedAt" timestamptz, "previousRunId" text,
       "lastSuccessAt" timestamptz, "expectingSince" timestamptz, "overdueAt" timestamptz, "overdueNoted" boolean)
     WHERE a.id = n.id AND a.id = ANY($2::text[])`,
    [JSON.stringify(rows), rows.map(({ id }) => id)],
  );
}

function listensTo({ state, definition }: Automation): string | null {
  const listener = listenerOf(definition.trigger);
  // A pause leaves what is in progress, and so must not hide that its cause has gone.
  const listens = state === 'ACTIVE' || (state === 'PAUSED' && intakeOf(definition.trigger)?.resolveWhen);
  return listener && listens ? listeningKey(listener) : null;
}
