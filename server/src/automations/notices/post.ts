import type { Sql } from '../../platform/database.ts';
import type { Notice } from '../../platform/generated/prisma/client.ts';
import { type JsonObject, parseJson } from '../../platform/json.ts';
import { takeTurns } from '../../platform/take-turns.ts';
import { surroundingsInWords } from '../../runs/words.ts';
import { parseDefinition } from '../definition.ts';
import { type Deps, TOPICS } from '../deps.ts';
import { recordsetOf, shortened } from '../text.ts';
import { enqueue, NOTICES_LOCK } from './delivery-queue.ts';

export type NewNotice = Omit<Notice, 'id' | 'createdAt' | 'waitId' | 'recallAt'> &
  Partial<Pick<Notice, 'waitId' | 'recallAt'>> & {
    /** A channel that it must not be sent to. */
    notOn?: string;
  };

export interface OpenWait {
  id: string;
  runId: string;
  message: string;
  /** Its inputs and the servers that come next, as lines. */
  surroundings: string[];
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
  }));
  const posted = await tx.query<{ id: number; key: string; definition: string | null }>(
    `INSERT INTO notice (key, kind, title, body, automation_id, occurrence_id, run_id, wait_id, recall_at, created_at)
     SELECT *, $2::timestamptz FROM json_to_recordset($1::text::json) AS n(key text, kind notice_kind, title text,
       body text, "automationId" text, "occurrenceId" text, "runId" text, "waitId" text, "recallAt" timestamptz)
     ON CONFLICT (key) DO NOTHING
     RETURNING id, key, (SELECT definition FROM automation WHERE id = automation_id)`,
    [recordsetOf(rows), now],
  );
  const defaults = (await tx.query<{ id: string }>('SELECT id FROM channel WHERE is_default')).map(
    ({ id }) => id,
  );
  const avoided = new Map(notices.map(({ key, notOn }) => [key, notOn]));
  const wanted = posted.flatMap(({ id, key, definition }) =>
    ((definition === null ? null : parseDefinition(definition).channels) ?? defaults)
      .filter((channelId) => channelId !== avoided.get(key))
      .map((channelId) => ({ channelId, noticeId: id })),
  );
  await enqueue(deps, tx, wanted);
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
    const surroundings = surroundingsInWords(parseJson<JsonObject>(inputs), await runs.nextServers(wait));
    told.push({ ...wait, surroundings });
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
