// A check that runs every minute leaves ten short events each time, and their rows and index entries would be most of
// the database. So when an automation's run ends with a small ledger, the same commit packs its events into one
// compressed value in the run's row. Readers cannot tell: `queryLedger` runs their SQL on whichever form there is.

import { deflateRawSync, inflateRawSync } from 'node:zlib';
import type { Sql } from '../../platform/database.ts';
import type { EventRow, EventType } from './events.ts';

/** Larger ledgers gain little, and would be unpacked whole for each page that is read. */
export const MAX_PACKED_EVENTS = 200;
const MAX_PACKED_BYTES = 32 * 1024;

/** The text that most ledgers share. It is part of the stored format, so it must never change. */
const dictionary = Buffer.from(
  [
    '"error":{"code":"script_failed","message":"The script ended with exit code 1 on ',
    '{"status":"FAILED"}{"status":"WAITING"}{"status":"CANCELLED"}"keptFrom":"keptFromPath":"item":',
    '"tokens":{"input":"output":"prompt":"agent":"url":"https://","title":"value":"headers":"body":',
    'stderr\0stdout\0"unsafeToRepeat":true}"branch":null',
    '{"status":"SUCCEEDED","inputs":{"server":"","credential":"default/","env":{}},"exitCode":0}',
    '\0node\0\0{"status":"SKIPPED","blocked":false}\0\0run\0\0{"status":"SUCCEEDED"}\0',
    '\0run\0\0{"status":"RUNNING"}\0\0\0node\0\0{"status":"RUNNING","attempt":1}\0\0',
  ].join(''),
);
const FIELDS = 5;

/** Postgres text has no NUL, so that can separate the fields. A time is the milliseconds since the event before. */
function pack(rows: EventRow[]): Buffer {
  const fields = rows.flatMap(({ at, type, path, data, output }, index) => {
    return [at - (rows[index - 1]?.at ?? 0), type, path, data, output];
  });
  return deflateRawSync(fields.join('\0'), { dictionary, windowBits: 12, memLevel: 4 });
}

export function unpack(packed: Uint8Array): EventRow[] {
  const fields = inflateRawSync(packed, { dictionary }).toString().split('\0');
  let at = 0;
  return Array.from({ length: fields.length / FIELDS }, (_, index) => {
    const [since, type, path = '', data = '', output] = fields.slice(index * FIELDS, (index + 1) * FIELDS);
    return { seq: index + 1, at: (at += Number(since)), type: type as EventType, path, data, output };
  });
}

/** Removes the events of those of these runs whose ledgers are small enough, and gives them packed, by run. */
export async function takeSmallLedgers(tx: Sql, runIds: string[]): Promise<Map<string, Buffer>> {
  if (runIds.length === 0) return new Map();
  const rows = await tx.query<EventRow & { runId: string }>(
    `WITH taken AS (
       DELETE FROM run_event WHERE run_id = ANY(ARRAY(
         SELECT run_id FROM run_event WHERE run_id = ANY($1::text[]) GROUP BY run_id
         HAVING sum(octet_length(data) + octet_length(output)) <= ${MAX_PACKED_BYTES} AND count(*) = max(seq)
       )) RETURNING *
     )
     SELECT run_id AS "runId", seq, (extract(epoch FROM at) * 1000)::float8 AS at, type, path, data, output
     FROM taken ORDER BY seq`,
    [runIds],
  );
  return new Map(
    [...Map.groupBy(rows, ({ runId }) => runId)].map(([runId, events]) => [runId, pack(events)]),
  );
}

/**
 * Runs a query of `run_event` for the run whose id is its first value. A ledger is packed in one commit and stays so,
 * which is why any row at all from the table is a complete answer.
 */
export async function queryLedger<Row>(
  sql: Sql,
  query: string,
  values: [runId: string, ...unknown[]],
): Promise<Row[]> {
  const rows = await sql.query<Row>(query, values);
  if (rows.length > 0) return rows;
  const [run] = await sql.query<{ packed: Uint8Array | null }>(
    'SELECT packed_ledger AS packed FROM run WHERE id = $1',
    [values[0]],
  );
  if (!run?.packed) return rows;
  return sql.query(
    `WITH run_event AS (
       SELECT $1::text AS run_id, seq, to_timestamp(at / 1000) AS at, type, path, data, output
       FROM json_to_recordset($${values.length + 1}::text::json)
         AS event(seq int, at float8, type text, path text COLLATE "C", data text, output text)
     ) ${query}`,
    [...values, JSON.stringify(unpack(run.packed))],
  );
}
