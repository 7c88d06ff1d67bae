// Saves and loads Watchbill's rows, and nothing else in the database. The migrations can make the schema again, so
// this needs no pg_dump, and rows move between major versions of Postgres.
import { createReadStream, createWriteStream } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip, gunzipSync } from 'node:zlib';
import pg from 'pg';
import { PgBoss } from 'pg-boss';
import copy from 'pg-copy-streams';
import { z } from 'zod';
import type { Database } from './database.ts';
import { tablesMadeBy } from './migrate.ts';

export const dumpSchema = z.object({
  migrations: z.array(z.string()),
  tables: z.array(z.object({ schema: z.string(), name: z.string(), columns: z.array(z.string()) })),
  sequences: z.array(z.object({ name: z.string(), value: z.string().regex(/^\d+$/) })),
});

export type Dump = z.infer<typeof dumpSchema>;
type Table = Dump['tables'][number];

/** The files do not hold what their manifest, or the schema that it names, says. */
export class DamagedDump extends Error {}

const JOB_SCHEMA = 'pgboss';
/** In the order that their foreign key needs. The rest of pg-boss's tables are bookkeeping that it makes again. */
const JOB_TABLES = ['queue', 'job'];

const quote = pg.escapeIdentifier;
const isJobTable = ({ schema }: Table) => schema === JOB_SCHEMA;
const nameOf = ({ schema, name }: Table) => `${quote(schema)}.${quote(name)}`;
const columnsOf = ({ columns }: Table) => columns.map(quote).join(', ');
const fileOf = (folder: string, { schema, name }: Table) =>
  join(folder, `${encodeURIComponent(`${schema}.${name}`)}.gz`);

/** Writes a file for each table. Call it first thing in a transaction: all of them then show the same moment. */
export async function dumpTables(client: pg.ClientBase, folder: string): Promise<Dump> {
  await client.query('SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY');
  await prepareForCopy(client);
  const applied = await client.query<{ name: string }>('SELECT name FROM migration ORDER BY name');
  const migrations = applied.rows.map((row) => row.name);
  const tables = await selectOwnTables(client, migrations);
  for (const table of tables) {
    await pipeline(
      client.query(copy.to(`COPY (SELECT ${columnsOf(table)} FROM ${nameOf(table)}) TO STDOUT`)),
      createGzip({ level: 1 }),
      createWriteStream(fileOf(folder, table)),
    );
  }
  const sequences = (await selectSequences(client, tables)).flatMap(({ name, value }) =>
    value === null ? [] : { name, value },
  );
  return { migrations, tables, sequences };
}

/** One column of a small table, straight from its file. Its values must hold nothing that COPY escapes. */
export async function readDumpedColumn(
  folder: string,
  dump: Dump,
  name: string,
  column: string,
): Promise<string[]> {
  const table = dump.tables.find((table) => !isJobTable(table) && table.name === name);
  const index = table?.columns.indexOf(column) ?? -1;
  if (!table || index < 0) throw new DamagedDump(`it lacks the table ${name}`);
  const rows = await readFile(fileOf(folder, table))
    .then((bytes) => gunzipSync(bytes).toString())
    .catch((error: unknown) => Promise.reject(blamed(table, error)));
  return rows.split('\n').flatMap((row) => row.split('\t')[index] || []);
}

/** pg-boss makes its tables when it starts, and no migration does. */
export async function createJobTables({ pool }: Database): Promise<void> {
  const db = { executeSql: (text: string, values?: unknown[]) => pool.query(text, values) };
  const boss = await new PgBoss({ db, schedule: false, supervise: false }).start();
  await boss.stop({ close: false });
}

/**
 * Loads a dump into the tables that its migrations have just made, in the same transaction. Gives the names of
 * tables that it left out: a backup of format 1 also holds any other program's tables that shared the schema.
 */
export async function loadTables(client: pg.ClientBase, folder: string, dump: Dump): Promise<string[]> {
  await prepareForCopy(client);
  const tables = await selectOwnTables(client, dump.migrations);
  const made = tables.filter((table) => !isJobTable(table)).map(nameOf);
  // Without their foreign keys, tables load in any order. Adding the keys back checks every row.
  const foreignKeys = await client.query<{ drop: string; add: string }>(
    `SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS drop,
            format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS add
     FROM pg_constraint WHERE contype = 'f' AND conparentid = 0 AND conrelid = ANY($1::regclass[])`,
    [made],
  );
  for (const { drop } of foreignKeys.rows) await client.query(drop);
  // Migrations add a few rows. pg-boss's tables are only added to, since another program may keep its jobs there.
  await client.query(`TRUNCATE ${made.join(', ')}`);

  const leftOut = new Set(dump.tables);
  for (const table of tables) {
    const saved = dump.tables.find(
      (each) => each.name === table.name && isJobTable(each) === isJobTable(table),
    );
    if (!saved) throw new DamagedDump(`it lacks the table ${table.name}`);
    leftOut.delete(saved);
    await pipeline(
      createReadStream(fileOf(folder, saved)),
      createGunzip(),
      client.query(copy.from(`COPY ${nameOf(table)} (${columnsOf(saved)}) FROM STDIN`)),
    ).catch((error: unknown) => Promise.reject(blamed(table, error)));
  }
  for (const { add } of foreignKeys.rows) await client.query(add);
  await restoreSequences(client, tables, dump);
  await client.query(`ANALYZE ${tables.map(nameOf).join(', ')}`);
  return [...leftOut].map(({ name }) => name);
}

/** A copy takes as long as it takes, and writes times in the form that every server reads alike. */
async function prepareForCopy(client: pg.ClientBase): Promise<void> {
  await client.query(
    `SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL statement_timeout = 0;
     SET LOCAL DateStyle = ISO; SET LOCAL IntervalStyle = postgres`,
  );
}

async function selectOwnTables(client: pg.ClientBase, migrations: string[]): Promise<Table[]> {
  const { rows } = await client.query<Table>(
    `SELECT nspname AS schema, relname AS name, array_agg(attname::text ORDER BY attnum) AS columns
     FROM pg_class
     JOIN pg_namespace ON pg_namespace.oid = relnamespace
     JOIN pg_attribute ON attrelid = pg_class.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
     WHERE relkind IN ('r', 'p') AND NOT relispartition
       AND (nspname = current_schema() AND relname = ANY($1::name[]) OR nspname = $2 AND relname = ANY($3::name[]))
     GROUP BY 1, 2 ORDER BY array_position($3::name[], relname), 2`,
    [await tablesMadeBy(migrations), JOB_SCHEMA, JOB_TABLES],
  );
  return rows;
}

/** The sequences that number these tables' rows, each with the query for the highest number in use. */
async function selectSequences(
  client: pg.ClientBase,
  tables: Table[],
): Promise<{ name: string; value: string | null; selectHighest: string }[]> {
  const { rows } = await client.query(
    `SELECT quote_ident(relname) AS name, pg_sequence_last_value(objid)::text AS value,
            format('SELECT max(%I)::text AS highest FROM %s', attname, refobjid::regclass) AS "selectHighest"
     FROM pg_depend
     JOIN pg_class ON pg_class.oid = objid AND classid = 'pg_class'::regclass AND relkind = 'S'
     JOIN pg_attribute ON attrelid = refobjid AND attnum = refobjsubid
     WHERE refobjid = ANY($1::regclass[])`,
    [tables.filter((table) => !isJobTable(table)).map(nameOf)],
  );
  return rows;
}

async function restoreSequences(client: pg.ClientBase, tables: Table[], dump: Dump): Promise<void> {
  for (const { name, selectHighest } of await selectSequences(client, tables)) {
    // Format 1 puts the schema's name in front.
    const value = dump.sequences.find((saved) => saved.name.split('.').at(-1) === name)?.value;
    const highest = (await client.query<{ highest: string | null }>(selectHighest)).rows[0]?.highest;
    if (Number(highest ?? 0) > Number(value ?? 0))
      throw new DamagedDump(`the counter ${name} is behind its rows`);
    if (value) await client.query('SELECT setval($1, $2)', [name, value]);
  }
}

/** Tells a fault of the file (missing, bad gzip, rows or columns that do not fit) from one such as a full disk. */
function blamed({ name }: Table, error: unknown): unknown {
  const { code = '', message } = error as NodeJS.ErrnoException;
  if (code === 'ENOENT') return new DamagedDump(`it lacks the table ${name}`);
  return /^(Z_|22|42703)/.test(code) ? new DamagedDump(`the table ${name} is damaged: ${message}`) : error;
}
