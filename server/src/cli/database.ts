import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Logger } from 'pino';
import { refuseUnusableDatabase } from '../platform/connection.ts';
import { type Database, openDatabase } from '../platform/database.ts';
import { giveUpReserveIfNeeded } from '../platform/disk.ts';
import { type RunningPostgres, startEmbeddedPostgres } from '../platform/embedded-postgres.ts';
import { AppError, messageOf } from '../platform/errors.ts';
import type { Settings } from './environment.ts';
import { createCommandLog } from './log.ts';

export async function makeDataDir({ dataDir }: Settings): Promise<void> {
  await mkdir(dataDir, { recursive: true, mode: 0o700 }).catch((error: unknown) => {
    throw new AppError(
      'invalid_setting',
      `Cannot make the data folder (${messageOf(error)}). Check WATCHBILL_DATA_DIR.`,
    );
  });
}

/** The Postgres that DATABASE_URL names, or else the embedded one in the data folder. */
export async function reachPostgres(settings: Settings, log?: Logger): Promise<RunningPostgres> {
  const { databaseUrl, dataDir } = settings;
  await makeDataDir(settings);
  if (!databaseUrl) {
    if (settings.databaseFolder) await giveUpReserveIfNeeded(settings.databaseFolder);
    return startEmbeddedPostgres(dataDir, { log, major: settings.postgresVersion });
  }
  await refuseUnusableDatabase(databaseUrl);
  return { url: databaseUrl, stop: async () => {} };
}

/** For commands that would otherwise answer a mistyped folder by quietly working on a new, empty database. */
export function refuseWithoutData({ databaseUrl, dataDir }: Settings): void {
  if (databaseUrl || existsSync(join(dataDir, 'postgres'))) return;
  throw new AppError(
    'not_found',
    `There is no Watchbill database that this user can read in ${dataDir}. Set WATCHBILL_DATA_DIR or DATABASE_URL as the server has it.`,
  );
}

/** Lends a command the database, whether or not a server is running on it. */
export async function withDatabase<T>(settings: Settings, work: (db: Database) => Promise<T>): Promise<T> {
  const log = createCommandLog();
  const postgres = await reachPostgres(settings, log);
  const db = openDatabase(postgres.url, log);
  return work(db).finally(() => db.close().finally(postgres.stop));
}
