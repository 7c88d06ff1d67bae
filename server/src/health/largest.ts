import pg from 'pg';
import type { Sql } from '../platform/database.ts';

export interface AutomationSize {
  id: string;
  title: string;
  bytes: number;
}

/** A larger table is sampled, so the answer takes the same time however much history there is. */
const MOST_PAGES = 5000;
/** Its header and index entries. */
const BYTES_AROUND_A_ROW = 100;
const MOST_LISTED = 10;

/** The tables that hold an automation's history, each with how a row `t` names its automation. */
const OWNERS = {
  occurrence: 't.automation_id',
  run: 't.automation_id',
  run_event: '(SELECT automation_id FROM run WHERE id = t.run_id)',
};

/** By an estimate of what their history and workspace take. */
export async function largestAutomations(sql: Sql): Promise<AutomationSize[]> {
  const parts: string[] = [];
  const percents: number[] = [];
  for (const [table, owner] of Object.entries(OWNERS)) {
    const { columns, pages } = await shapeOf(sql, table);
    // Column by column, since the size of a whole row would fetch its long values.
    const size = columns
      .map((name) => `coalesce(pg_column_size(t.${pg.escapeIdentifier(name)}), 0)`)
      .join(' + ');
    const percent = `$${percents.push(Math.min(100, (100 * MOST_PAGES) / pages))}::float`;
    parts.push(
      `SELECT ${owner} AS id, (${size} + ${BYTES_AROUND_A_ROW}) * 100.0 / ${percent} AS bytes
       FROM ${table} AS t TABLESAMPLE SYSTEM (${percent}) REPEATABLE (0)`,
    );
  }
  parts.push(`SELECT substring(id FROM '^automation:(.*)'), bytes FROM workspace`);
  return sql.query(
    `SELECT id, title, bytes FROM automation
     JOIN (SELECT id, round(sum(bytes))::float AS bytes FROM (${parts.join(' UNION ALL ')}) AS part GROUP BY id) AS total
       USING (id)
     ORDER BY bytes DESC, id LIMIT ${MOST_LISTED}`,
    percents,
  );
}

async function shapeOf(sql: Sql, table: string): Promise<{ columns: string[]; pages: number }> {
  const [shape] = await sql.query<{ columns: string[]; pages: number }>(
    `SELECT array_agg(attname::text ORDER BY attnum) AS columns,
       (pg_relation_size($1::regclass) / current_setting('block_size')::int + 1)::float AS pages
     FROM pg_attribute WHERE attrelid = $1::regclass AND attnum > 0 AND NOT attisdropped`,
    [table],
  );
  return shape ?? { columns: [], pages: 1 };
}
