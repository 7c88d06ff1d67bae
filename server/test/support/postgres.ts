import { randomUUID } from 'node:crypto';
import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';

/** Starts a throwaway Postgres, unless TEST_DATABASE_URL names a server to make databases in. */
export async function startTestPostgres() {
  if (process.env.TEST_DATABASE_URL) return { url: process.env.TEST_DATABASE_URL, stop: async () => {} };
  const { startEmbeddedPostgres } = await import('../../src/platform/embedded-postgres.ts');
  const folder = mkdtempSync(join(tmpdir(), 'watchbill-postgres-'));
  chmodSync(folder, 0o711);
  const postgres = await startEmbeddedPostgres(folder);
  return {
    url: postgres.url,
    async stop() {
      await postgres.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

export async function createTestDatabase(serverUrl = process.env.TEST_DATABASE_URL) {
  const name = `test_${randomUUID().replaceAll('-', '')}`;
  async function administer(statement) {
    const client = new pg.Client(serverUrl);
    await client.connect();
    await client.query(statement).finally(() => client.end());
  }
  await administer(`CREATE DATABASE ${name}`);
  return {
    url: new URL(`/${name}`, serverUrl).href,
    drop: () => administer(`DROP DATABASE ${name} WITH (FORCE)`),
  };
}

/** Returns every held job to its queue, instead of waiting 15 seconds for the leases of a killed or frozen worker. */
export function endLeases({ db }) {
  return db.query(`UPDATE pgboss.job SET state = 'retry', heartbeat_on = NULL WHERE state = 'active'`);
}
