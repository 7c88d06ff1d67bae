import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type pg from 'pg';
import { type Database, inTransaction, type Sql } from './database.ts';
import { AppError } from './errors.ts';
import { packageRoot } from './package-root.ts';

const FOLDER = join(packageRoot, 'prisma/migrations');

/** Applies prisma/migrations without Prisma's CLI, which needs a downloaded engine. All of them apply, or none. */
export function migrate(db: Database): Promise<void> {
  return inTransaction(db.pool, (client) => applyMigrations(client));
}

/** Call it in a transaction. A restore passes `only`, to get the schema that its backup was made from. */
export async function applyMigrations(client: pg.ClientBase, only?: string[]): Promise<void> {
  // Processes that start together take turns, and the later ones find nothing to do.
  await client.query(`SELECT pg_advisory_xact_lock(hashtext('watchbill migrate'))`);
  await client.query(
    'CREATE TABLE IF NOT EXISTS migration (name text PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now())',
  );
  const applied = (await client.query<{ name: string }>('SELECT name FROM migration')).rows.map(
    (row) => row.name,
  );
  const known = await knownMigrations([...applied, ...(only ?? [])]);
  for (const name of (only ?? known).filter((name) => !applied.includes(name))) {
    await client.query(await sqlOf(name));
    await client.query('INSERT INTO migration (name) VALUES ($1)', [name]);
  }
}

export async function isMigrated(sql: Sql): Promise<boolean> {
  const tables = await sql.query(
    `SELECT 1 FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'migration'`,
  );
  return tables.length > 0;
}

/** How Watchbill tells its own tables from any others in its schema. Some may since have been dropped. */
export async function tablesMadeBy(migrations: string[]): Promise<string[]> {
  await knownMigrations(migrations);
  const statements = (await Promise.all(migrations.map(sqlOf))).join('\n');
  return statements.match(/(?<=(?:CREATE (?:UNLOGGED )?TABLE|RENAME TO) "?)\w+/g) ?? [];
}

/** Refuses data that has a migration which is not among them. */
async function knownMigrations(inData: string[]): Promise<string[]> {
  const known = (await readdir(FOLDER)).sort();
  const newer = inData.find((name) => !known.includes(name));
  if (!newer) return known;
  throw new AppError(
    'database_too_new',
    `The database has migration ${newer}, which this version does not know. Upgrade Watchbill.`,
  );
}

function sqlOf(migration: string): Promise<string> {
  return readFile(join(FOLDER, migration, 'migration.sql'), 'utf8');
}
