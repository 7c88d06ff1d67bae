import { createReadStream, createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import pg from 'pg';
import { PgBoss } from 'pg-boss';
import copy from 'pg-copy-streams';
import { z } from 'zod';
import type { Database } from './database.ts';

// The embedded Postgres ships no pg_dump. The migrations can make the schema again, so only rows need saving.

export const dumpSchema = z.object({
  migrations: z.array(z.string()),
  tables: z.array(z.object({ schema: z.string(), name: z.string(), columns: z.array(z.string()) })),
  sequences: z.array(z.object({ name: z.string(), value: z.string() })),
});

export type Dump = z.infer<typeof dumpSchema>;
type Table = Dump['tables'][number];

const quote = pg.escapeIdentifier;
const nameOf = ({ schema, name }: Table) => `${quote(schema)}.${quote(name)}`;
const columnsOf = ({ columns }: Table) => columns.map(quote).join(', ');
const fileOf = (folder: string, { schema, name }: Table) =>
  join(folder, `${encodeURIComponent(`${schema}.${name}`)}.gz`);

/** Writes a file for each table. Call it first thing in a transaction: all of them then show the same moment. */
export async function dumpTables(client: pg.ClientBase, folder: string): Promise<Dump> {
  await client.query('SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY');
  await client.query('SET LOCAL idle_in_transaction_session_timeout = 0');
  const migrations = await client.query<{ name: string }>('SELECT name FROM migration ORDER BY name');
  // The rest of pg-boss's tables are bookkeeping that it makes again.
  const tables = await client.query<Table>(
    `SELECT nspname AS schema, relname AS name, array_agg(attname::text ORDER BY attnum) AS columns
     FROM pg_class
     JOIN pg_namespace ON pg_namespace.oid = relnamespace
     JOIN pg_attribute ON attrelid = pg_class.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
     WHERE relkind IN ('r', 'p') AND NOT relispartition
       AND (nspname = current_schema() AND relname <> 'migration' OR nspname = 'pgboss' AND relname IN ('queue', 'job'))
     GROUP BY 1, 2 ORDER BY 1, 2`,
  );
  for (const table of tables.rows) {
    await pipeline(
      client.query(copy.to(`COPY (SELECT ${columnsOf(table)} FROM ${nameOf(table)}) TO STDOUT`)),
      createGzip({ level: 1 }),
      createWriteStream(fileOf(folder, table)),
    );
  }
  const sequences = await client.query<Dump['sequences'][number]>(
    `SELECT format('%I.%I', schemaname, sequencename) AS name, last_value::text AS value
     FROM pg_sequences WHERE schemaname = current_schema() AND last_value IS NOT NULL`,
  );
  return {
    migrations: migrations.rows.map((row) => row.name),
    tables: tables.rows,
    sequences: sequences.rows,
  };
}

/** pg-boss makes its tables when it starts, and no migration does. */
export async function createJobTables({ pool }: Database): Promise<void> {
  const db = { executeSql: (text: string, values?: unknown[]) => pool.query(text, values) };
  const boss = await new PgBoss({ db, schedule: false, supervise: false }).start();
  await boss.stop({ close: false });
}

/** Replaces the rows of a database that has the dump's migrations. Call it in a transaction. */
export async function loadTables(client: pg.ClientBase, folder: string, dump: Dump): Promise<void> {
  await client.query('SET LOCAL idle_in_transaction_session_timeout = 0');
  // Without their foreign keys, tables load in any order. Adding the keys back checks every row.
  const foreignKeys = await client.query<{ drop: string; add: string }>(
    `SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS drop,
            format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS add
     FROM pg_constraint WHERE contype = 'f' AND conparentid = 0`,
  );
  for (const { drop } of foreignKeys.rows) await client.query(drop);
  for (const table of dump.tables) {
    await client.query(`TRUNCATE ${nameOf(table)}`);
    await pipeline(
      createReadStream(fileOf(folder, table)),
      createGunzip(),
      client.query(copy.from(`COPY ${nameOf(table)} (${columnsOf(table)}) FROM STDIN`)),
    );
  }
  for (const { add } of foreignKeys.rows) await client.query(add);
  for (const { name, value } of dump.sequences) await client.query('SELECT setval($1, $2)', [name, value]);
  await client.query('ANALYZE');
}
