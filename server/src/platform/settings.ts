import type { z } from 'zod';
import type { Sql } from './database.ts';
import { parseOrRefuse } from './parse.ts';

/** A value that an admin can change. Each feature declares its own. */
export interface Setting<Value> {
  read(sql: Sql): Promise<Value>;
  write(sql: Sql, value: Value): Promise<Value>;
}

export function defineSetting<Value>(
  name: string,
  schema: z.ZodType<Value>,
  fallback: Value,
): Setting<Value> {
  return {
    async read(sql) {
      const [row] = await sql.query<{ value: string }>('SELECT value::text FROM setting WHERE name = $1', [
        name,
      ]);
      return row ? schema.parse(JSON.parse(row.value)) : fallback;
    },
    async write(sql, value) {
      const checked = parseOrRefuse(schema, value);
      await sql.query(
        `INSERT INTO setting (name, value) VALUES ($1, $2::text::jsonb)
         ON CONFLICT (name) DO UPDATE SET value = excluded.value`,
        [name, JSON.stringify(checked)],
      );
      return checked;
    },
  };
}
