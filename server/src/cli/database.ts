import { mkdir } from 'node:fs/promises';
import { type RunningPostgres, startEmbeddedPostgres } from '../platform/embedded-postgres.ts';
import type { Settings } from './environment.ts';

/** The Postgres that DATABASE_URL names, or else the embedded one in the data folder. */
export async function reachPostgres({ databaseUrl, dataDir }: Settings): Promise<RunningPostgres> {
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  return databaseUrl ? { url: databaseUrl, stop: async () => {} } : startEmbeddedPostgres(dataDir);
}
