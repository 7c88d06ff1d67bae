import { chmodSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { startEmbeddedPostgres } from '../../server/src/platform/embedded-postgres.ts';
import { startServerProcess } from '../../server/test/support/server-process.ts';
import { startDatabaseRelay } from '../../server/test/support/relay.ts';

// Every holder gets the same epoch, so nothing shuts an old one out.
const BREAK_FENCING = `
  CREATE FUNCTION freeze_epoch() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    NEW.epoch := 2;
    RETURN NEW;
  END $$;
  CREATE TRIGGER freeze_epoch BEFORE UPDATE ON run FOR EACH ROW EXECUTE FUNCTION freeze_epoch()`;

/** Two servers and three workers, on a Postgres of their own that comes back whenever it is killed. */
export async function startCluster({ notify, breakFencing, allowHosts }) {
  const folder = mkdtempSync(join(tmpdir(), 'watchbill-chaos-'));
  chmodSync(folder, 0o711);
  const postgres = await startEmbeddedPostgres(folder);
  const pool = new pg.Pool({ connectionString: postgres.url, max: 2 }).on('error', () => {});
  pool.on('connect', (client) => client.on('error', () => {}));
  const env = { WATCHBILL_NOTIFY: String(notify), WATCHBILL_ALLOW_HOSTS: allowHosts };
  const start = (options) => startServerProcess({ databaseUrl: postgres.url, env, ...options });
  const servers = await Promise.all([1, 2].map(() => start({ args: ['--no-worker'] })));
  const nodeArgs = breakFencing ? ['--import', import.meta.resolve('./blind-lease.ts')] : [];
  const workers = await Promise.all(
    [1, 2, 3].map(async () => {
      const relay = await startDatabaseRelay(postgres.url);
      return Object.assign(await start({ command: 'worker', nodeArgs, databaseUrl: relay.url }), { relay });
    }),
  );
  if (breakFencing) await pool.query(BREAK_FENCING);

  return {
    servers,
    workers,
    pool,
    /** When Postgres was down, as [from, to]. */
    outages: [],
    postmasterPid: () => parseInt(readFileSync(join(folder, 'postgres/data/postmaster.pid'), 'utf8')),
    async close() {
      await Promise.all([...servers, ...workers].map((process) => process.close()));
      for (const { relay } of workers) relay.close();
      await pool.end();
      await postgres.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
