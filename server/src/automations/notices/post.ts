import type { Sql } from '../../platform/database.ts';
import type { Notice } from '../../platform/generated/prisma/client.ts';
import { type JsonObject, parseJson } from '../../platform/json.ts';
import { takeTurns } from '../../platform/take-turns.ts';
import { surroundingsInWords } from '../../runs/words.ts';
import { parseDefinition } from '../definition.ts';
import { type Deps, TOPICS } from '../deps.ts';
import { recordsetOf, shortened } from '../text.ts';
import { enqueue, NOTICES_LOCK } from './delivery-queue.ts';
import { endIncidents, openIncidents } from './incidents.ts';

type Optional = 'waitId' | 'recallAt' | 'servers' | 'incident';

export interface NewNotice
  extends Omit<Notice, 'id' | 'createdAt' | 'muted' | Optional>, Partial<Pick<Notice, Optional>> {
  /** The incidents that a recovery ends. */
  ends?: string[];
  /** A channel that it must not be sent to. */
  notOn?: string;
}

export interface OpenWait {
  id: string;
  runId: string;
  message: string;
  /** Its inputs and the servers that come next, as lines. */
  surroundings: string[];
  servers: string[];
}

const MAX_TITLE_LENGTH = 300;
export const MAX_BODY_LENGTH = 20_000;

/** Stores those that are new and queues their deliveries. Call it last: it holds a lock until `tx` commits. */
export async function postNotices(deps: Deps, tx: Sql, notices: NewNotice[], now: Date): Promise<void> {
  if (notices.length === 0) return;
  // With ids in commit order, "everything after this one" never skips a notice that was slow to commit.
  await takeTurns(tx, NOTICES_LOCK);
  const rows = notices.map((notice) => ({
    ...notice,
    title: shortened(notice.title, MAX_TITLE_LENGTH),
    body: shortened(notice.body, MAX_BODY_LENGTH),
    servers: notice.servers ?? [],
  }));
  const stored = await tx.query<{ id: number; key: string; muted: boolean; definition: string | null }>(
    `INSERT INTO notice (key, kind, title, body, automation_id, occurrence_id, run_id, wait_id, recall_at, servers,
       incident, created_at, muted)
     SELECT *, $2::timestamptz, EXISTS (SELECT FROM automation WHERE id = "automationId" AND muted_until > $2)
     FROM json_to_recordset($1::text::json) AS n(key text, kind notice_kind, title text,
       body text, "automationId" text, "occurrenceId" text, "runId" text, "waitId" text, "recallAt" timestamptz,
       servers text[], incident text)
     ON CONFLICT (key) DO NOTHING
     RETURNING id, key, muted, (SELECT definition FROM automation WHERE id = automation_id)`,
    [recordsetOf(rows), now],
  );
  const byKey = new Map(notices.map((notice) => [notice.key, notice]));
  const posted = stored.map((row) => ({ ...(byKey.get(row.key) as NewNotice), ...row }));
  await openIncidents(
    tx,
    posted.flatMap(({ incident: key, waitId, muted }) => (key ? { key, waitId, wasSent: !muted } : [])),
  );
  const ended = await endIncidents(
    deps,
    tx,
    notices.flatMap(({ ends = [] }) => ends),
  );
  // Channels that heard of a failure hear of its end, even during a mute.
  const heardOf = new Set(ended.flatMap(({ key, wasSent }) => (wasSent ? key : [])));
  const outgoing = posted
    .filter(({ muted, ends }) => !muted || ends?.some((key) => heardOf.has(key)))
    .map((notice) => ({
      ...notice,
      channels: notice.definition === null ? null : parseDefinition(notice.definition).channels,
    }));
  await enqueue(deps, tx, outgoing, now);
  deps.feed.publish(tx, TOPICS.notices, ...posted.map(({ id }) => String(id)));
}

/** Call it outside transactions, since finding the servers takes connections of its own. */
export async function readUntoldWaits({ db, runs }: Deps, automationIds: string[]): Promise<OpenWait[]> {
  const waits = await db.query<{ id: string; runId: string; path: string; message: string; inputs: string }>(
    `SELECT wait.id, run.id AS "runId", path, message, run.inputs
     FROM automation CROSS JOIN jsonb_array_elements(slots) AS slot
       JOIN run ON run.id = slot->>'runId' JOIN wait ON wait.run_id = run.id
     WHERE automation.id = ANY($1::text[]) AND closed_at IS NULL
       AND NOT EXISTS (SELECT FROM notice WHERE key = 'wait ' || wait.id)
     ORDER BY wait.id`,
    [automationIds],
  );
  const told: OpenWait[] = [];
  for (const { inputs, ...wait } of waits) {
    const next = await runs.nextServers(wait);
    const surroundings = surroundingsInWords(parseJson<JsonObject>(inputs), next);
    told.push({ ...wait, surroundings, servers: next.names });
  }
  return told;
}

/** Those of the occurrences in which the notify tool ran. */
export async function readSpoken(sql: Sql, occurrenceIds: string[]): Promise<Set<string>> {
  if (occurrenceIds.length === 0) return new Set();
  const rows = await sql.query<{ id: string }>(
    `SELECT occurrence_id AS id FROM notice WHERE occurrence_id = ANY($1::text[]) AND kind = 'MESSAGE'`,
    [occurrenceIds],
  );
  return new Set(rows.map(({ id }) => id));
}
