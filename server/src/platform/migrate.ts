import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type Database, inTransaction } from './database.ts';
import { AppError } from './errors.ts';
import { packageRoot } from './package-root.ts';

const FOLDER = join(packageRoot, 'prisma/migrations');

/**
 * Applies prisma/migrations without Prisma's CLI, which needs a downloaded engine. All of them apply, or none.
 * A restore passes `only`, to get the schema that its backup was made from.
 */
export async function migrate(db: Database, only?: string[]): Promise<void> {
  const known = (await readdir(FOLDER)).sort();
  await inTransaction(db.pool, async (client) => {
    // Processes that start together take turns, and the later ones find nothing to do.
    await client.query(`SELECT pg_advisory_xact_lock(hashtext('watchbill migrate'))`);
    await client.query(
      'CREATE TABLE IF NOT EXISTS migration (name text PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now())',
    );
    const applied = (await client.query<{ name: string }>('SELECT name FROM migration')).rows.map(
      (row) => row.name,
    );
    const newer = [...applied, ...(only ?? [])].find((name) => !known.includes(name));
    if (newer) {
      throw new AppError(
        'database_too_new',
        `The database has migration ${newer}, which this version does not know. Upgrade Watchbill.`,
      );
    }
    for (const name of (only ?? known).filter((name) => !applied.includes(name))) {
      await client.query(await readFile(join(FOLDER, name, 'migration.sql'), 'utf8'));
      await client.query('INSERT INTO migration (name) VALUES ($1)', [name]);
    }
  });
}
