// How a pager's alerts come to be resolved.
//
// An *incident* is something that people were told of and that is not over: a failure, an open wait, an alarm. It has a
// row for just as long as it lasts. Before a pager is sent an alert, a *page* is stored for each incident that the alert
// stands for: one, or many for a digest. The channel's sender resolves an alert once none of its incidents has a row.
//
// So a resolve follows from what is stored, and not from a notice. A mute, a digest, a deleted notice or an edit of the
// automation's channels cannot lose it.
import type { Sql } from '../../platform/database.ts';
import { takeTurns } from '../../platform/take-turns.ts';
import type { Deps } from '../deps.ts';
import { recordsetOf } from '../text.ts';
import { NOTICES_LOCK, wakeChannels } from './delivery-queue.ts';

export interface Incident {
  key: string;
  waitId?: string | null;
  /** False while a mute has kept it from the channels. */
  wasSent: boolean;
}

/** The incident of a channel that notices do not reach. */
export function outageOf(channelId: string): string {
  return `channel ${channelId}`;
}

/** The caller holds NOTICES_LOCK. */
export async function openIncidents(tx: Sql, incidents: Incident[]): Promise<void> {
  if (incidents.length === 0) return;
  await tx.query(
    `INSERT INTO incident (key, wait_id, was_sent)
     SELECT key, "waitId", bool_or("wasSent")
     FROM json_to_recordset($1::text::json) AS n(key text, "waitId" text, "wasSent" boolean) GROUP BY 1, 2
     ON CONFLICT (key) DO UPDATE SET was_sent = incident.was_sent OR excluded.was_sent`,
    [recordsetOf(incidents)],
  );
}

/** Gives those that were open. Call it last: it holds a lock until `tx` commits. */
export async function endIncidents(deps: Deps, tx: Sql, keys: string[]): Promise<Incident[]> {
  if (keys.length === 0) return [];
  await takeTurns(tx, NOTICES_LOCK);
  const ended = await tx.query<Incident & { pagedOn: string[] }>(
    `DELETE FROM incident WHERE key = ANY($1::text[])
     RETURNING key, was_sent AS "wasSent", ARRAY(SELECT channel_id FROM page WHERE page.incident = key) AS "pagedOn"`,
    [keys],
  );
  await wakeChannels(
    deps,
    tx,
    ended.flatMap(({ pagedOn }) => pagedOn),
  );
  return ended;
}

/** A wait closes in many ways, all of them below this layer, so the closed ones are looked for. */
export async function endClosedWaits(deps: Deps): Promise<void> {
  const closed = await deps.db.query<{ key: string }>(
    `SELECT key FROM incident
     WHERE wait_id IS NOT NULL AND NOT EXISTS (SELECT FROM wait WHERE id = wait_id AND closed_at IS NULL)`,
  );
  const keys = closed.map(({ key }) => key);
  if (keys.length > 0) await deps.db.sqlTransaction((tx) => endIncidents(deps, tx, keys));
}

/** Comes before the sending, so that an alert which arrived unbeknown to us is resolved too. */
export async function recordPages(
  sql: Sql,
  channelId: string,
  alert: string,
  incidents: string[],
): Promise<void> {
  await sql.query(
    `INSERT INTO page (channel_id, alert, incident)
     SELECT id, $2, unnest($3::text[]) FROM channel WHERE id = $1 ON CONFLICT DO NOTHING`,
    [channelId, alert, incidents],
  );
}
