import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { describe, test } from 'vitest';
import { refuseUnusableDatabase, withConnection } from '../../src/platform/connection.ts';
import { afterOccurrences, createAutomation, QUICK } from '../support/automations.ts';
import { startOwnPostgres, startPgBouncer } from '../support/own-postgres.ts';
import { createTestDatabase } from '../support/postgres.ts';
import { startDatabaseRelay } from '../support/relay.ts';
import { startServerProcess } from '../support/server-process.ts';
import { startTestApp } from '../support/test-app.ts';

const ask = (connectionString, text) => withConnection({ connectionString }, (client) => client.query(text));

async function runOnceSoon(api) {
  const at = new Date(Date.now() + 500).toISOString();
  const id = await createAutomation(api, { workflow: QUICK, trigger: { once: at } });
  const [{ status, dueAt, startedAt }] = (await afterOccurrences(api, id, 1)).occurrences;
  return { status, isOnTime: dueAt === at && Math.abs(Date.parse(startedAt) - Date.now()) < 600_000 };
}
const RAN = { status: 'SUCCEEDED', isOnTime: true };

describe.concurrent('Postgres as people have it', { timeout: 120_000 }, () => {
  test("its zone and date style, the address's options and the process's zone change nothing", async (t) => {
    const database = await createTestDatabase();
    t.onTestFinished(database.drop);
    const name = pg.escapeIdentifier(new URL(database.url).pathname.slice(1));
    await ask(
      database.url,
      `ALTER DATABASE ${name} SET TimeZone = 'Europe/Berlin'; ALTER DATABASE ${name} SET DateStyle = 'German'`,
    );
    const server = await startServerProcess({
      databaseUrl: `${database.url}?options=${encodeURIComponent('-c work_mem=8MB')}`,
      env: { TZ: 'Pacific/Auckland' },
    });
    t.onTestFinished(server.close);
    t.expect(await runOnceSoon(server)).toEqual(RAN);
  });

  test('after a silent failover queries fail, and hints are heard again; a slow query is left alone', async (t) => {
    const direct = await startTestApp({ worker: false, logLevel: 'silent' });
    t.onTestFinished(direct.close);
    const relay = await startDatabaseRelay(direct.databaseUrl);
    const app = await startTestApp({ databaseUrl: `${relay.url}?application_name=cut`, logLevel: 'silent' });
    t.onTestFinished(() => app.close().finally(relay.close));
    let heard = 0;
    app.feed.subscribe('example', null, () => heard++);
    const hears = async () => {
      heard = 0;
      await t.expect
        .poll(() => (direct.feed.publish(direct.db, 'example', 'x'), heard), { timeout: 60_000 })
        .not.toBe(0);
    };
    await hears();

    const slow = direct.db.query('SELECT 1 AS one FROM pg_sleep(7)');
    const cut = app.db.sqlTransaction(async (tx) => {
      relay.stall();
      await direct.db.query(
        `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'cut'`,
      );
      await tx.query('SELECT 1');
    });
    await t.expect(cut).rejects.toThrow('stopped answering');
    await hears();
    t.expect(await runOnceSoon(app)).toEqual(RAN);
    t.expect(await slow).toEqual([{ one: 1 }]);
  });

  test('PgBouncer works in session mode, and is refused in words in transaction mode', async (t) => {
    const database = await createTestDatabase();
    t.onTestFinished(database.drop);
    for (const server_round_robin of [0, 1]) {
      const sharing = await startPgBouncer(database.url, { pool_mode: 'transaction', server_round_robin });
      t.onTestFinished(sharing.close);
      await Promise.all([1, 2].map(() => ask(sharing.url, 'SELECT pg_sleep(0.1)')));
      await t.expect(refuseUnusableDatabase(sharing.url)).rejects.toThrow('pool_mode = session');
    }
    const bouncer = await startPgBouncer(database.url, { pool_mode: 'session' });
    t.onTestFinished(bouncer.close);
    const server = await startServerProcess({ databaseUrl: bouncer.url });
    t.onTestFinished(server.close);
    t.expect(await runOnceSoon(server)).toEqual(RAN);
    t.expect(server.output()).not.toMatch(/"level":"?(error|50)/);
  });

  test('a certificate is checked in every sslmode but no-verify, and a private CA can be named', async (t) => {
    const folder = mkdtempSync(join(tmpdir(), 'watchbill-ca-'));
    t.onTestFinished(() => rmSync(folder, { recursive: true }));
    const issue = (name, more) => {
      const request = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=${name} -keyout ${name}.key -out ${name}.pem`;
      execFileSync('openssl', [...request.split(' '), ...more], { cwd: folder, stdio: 'pipe' });
    };
    issue('ca', []);
    issue('db', '-CA ca.pem -CAkey ca.key -addext subjectAltName=DNS:localhost'.split(' '));
    const postgres = await startOwnPostgres({
      files: {
        ...Object.fromEntries(['db.key', 'db.pem'].map((name) => [name, readFileSync(join(folder, name))])),
        hba: 'hostssl all all all trust\n',
      },
      settings: { ssl: 'on', ssl_cert_file: '../db.pem', ssl_key_file: '../db.key', hba_file: 'hba' },
    });
    t.onTestFinished(postgres.close);
    const byName = postgres.url.replace('127.0.0.1', 'localhost');
    const ca = `sslrootcert=${join(folder, 'ca.pem')}`;
    const outcomeOf = (url) => refuseUnusableDatabase(url).then(() => 'works', String);

    for (const mode of ['prefer', 'require', 'verify-ca', 'verify-full'])
      t.expect(await outcomeOf(`${byName}?sslmode=${mode}`)).toContain('add sslrootcert=');
    t.expect(await outcomeOf(`${byName}?sslmode=disable`)).toContain('no encryption');
    t.expect(await outcomeOf(`${byName}?sslmode=no-verify`)).toBe('works');
    t.expect(await outcomeOf(`${byName}?sslrootcert=/missing.pem`)).toContain('/missing.pem');
    t.expect(await outcomeOf(`${postgres.url}?sslmode=verify-full&${ca}`)).toContain('sslmode=verify-ca');
    t.expect(await outcomeOf(`${postgres.url}?sslmode=verify-ca&${ca}`)).toBe('works');

    const server = await startServerProcess({ databaseUrl: `${byName}?sslmode=require&${ca}` });
    t.onTestFinished(server.close);
    t.expect(await runOnceSoon(server)).toEqual(RAN);
    t.expect(server.output()).not.toContain('WARNING');
  });
});
