import { createBatcher } from './batcher.ts';
import type { Sql } from './database.ts';

/** Text whose size is known, and which has not been fetched unless it is short. */
export interface LongText {
  bytes: number;
  read: () => Promise<string | null>;
}

const MAX_UNASKED_BYTES = 16 * 1024;

/** Reads a text column that may hold megabytes, by id. The rows that are asked for together cost one query. */
export function longColumn(sql: Sql, table: string, column: string): (id: string) => Promise<LongText> {
  async function readWhole(id: string): Promise<string | null> {
    const [row] = await sql.query<{ text: string | null }>(
      `SELECT ${column} AS text FROM ${table} WHERE id = $1`,
      [id],
    );
    return row?.text ?? null;
  }

  return createBatcher<string, LongText>(async (ids) => {
    const rows = await sql.query<{ id: string; bytes: number; text: string | null }>(
      `SELECT id, bytes, CASE WHEN bytes <= ${MAX_UNASKED_BYTES} THEN ${column} END AS text
       FROM ${table}, coalesce(octet_length(${column}), 0) AS bytes WHERE id = ANY($1::text[])`,
      [ids],
    );
    const byId = new Map(rows.map((row) => [row.id, row]));
    return ids.map((id) => {
      const { bytes = 0, text = null } = byId.get(id) ?? {};
      return { bytes, read: async () => (bytes > MAX_UNASKED_BYTES ? readWhole(id) : text) };
    });
  });
}
