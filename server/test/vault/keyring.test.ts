import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { pino } from 'pino';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { openDatabase } from '../../src/platform/database.ts';
import { migrate } from '../../src/platform/migrate.ts';
import { openKeyring, rotateMasterKey } from '../../src/vault/keyring.ts';
import { createTestDatabase } from '../support/postgres.ts';
import { cleanEnvironment, CLI_PATH } from '../support/server-process.ts';

const FIRST = 'the-first-master-key-0123456789abcdef';
const SECOND = 'the-second-master-key-0123456789abcdef';
let database, db, dataDir, keyFile;

beforeAll(async () => {
  database = await createTestDatabase();
  db = openDatabase(database.url, pino({ level: 'silent' }));
  await migrate(db);
});
beforeEach(async () => {
  await db.prisma.keyring.deleteMany();
  dataDir = mkdtempSync(join(tmpdir(), 'watchbill-keyring-'));
  keyFile = join(dataDir, 'secret.key');
});
afterEach(() => rmSync(dataDir, { recursive: true }));
afterAll(async () => {
  await db.close();
  await database.drop();
});

const deps = (secretKey) => ({ db, config: { dataDir, secretKey } });
const watchbill = (command, env = {}) =>
  promisify(execFile)(process.execPath, [CLI_PATH, command], {
    env: { ...cleanEnvironment(), DATABASE_URL: database.url, WATCHBILL_DATA_DIR: dataDir, ...env },
  });

test('processes that boot together make one key file, for its owner alone', async () => {
  const keyrings = await Promise.all(Array.from({ length: 6 }, () => openKeyring(deps())));
  const sealed = keyrings[0].seal('hello');
  expect(keyrings.map((keyring) => keyring.open(sealed))).toEqual(Array(6).fill('hello'));
  expect(readdirSync(dataDir)).toEqual(['secret.key']);
  expect(statSync(keyFile).mode & 0o777).toBe(0o600);
});

test('sealed text differs each time, and is refused once altered', async () => {
  const keyring = await openKeyring(deps(FIRST));
  expect(keyring.seal('hello')).not.toBe(keyring.seal('hello'));
  const altered = Buffer.from(keyring.seal('hello'), 'base64');
  altered[13] ^= 1;
  expect(() => keyring.open(altered.toString('base64'))).toThrow('cannot be opened');
});

test('another master key, then none, stops start-up and makes no new key', async () => {
  const sealed = (await openKeyring(deps(FIRST))).seal('kept');
  await expect(watchbill('worker', { WATCHBILL_SECRET_KEY: SECOND })).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringContaining('WATCHBILL_SECRET_KEY is not the one'),
  });
  await expect(openKeyring(deps())).rejects.toMatchObject({ code: 'master_key_missing' });
  expect(readdirSync(dataDir)).not.toContain('secret.key');
  expect((await openKeyring(deps(FIRST))).open(sealed)).toBe('kept');
});

test('rotation keeps data and digests, and does not disturb a running process', async () => {
  const running = await openKeyring(deps(FIRST));
  const before = running.seal('before');
  await expect(rotateMasterKey(deps(FIRST))).rejects.toThrow('WATCHBILL_NEW_SECRET_KEY');
  await rotateMasterKey(deps(FIRST), SECOND);

  const restarted = await openKeyring(deps(SECOND));
  expect([before, running.seal('after')].map(restarted.open)).toEqual(['before', 'after']);
  expect(restarted.digest('x')).toBe(running.digest('x'));
  await expect(openKeyring(deps(FIRST))).rejects.toMatchObject({ code: 'master_key_wrong' });
});

test('`rotate-key` replaces a key file and keeps the old one for backups', async () => {
  const sealed = (await openKeyring(deps())).seal('kept');
  const old = readFileSync(keyFile, 'utf8');
  const { stdout } = await watchbill('rotate-key');
  expect(readFileSync(/The old key is in (\S+)\. /.exec(stdout)[1], 'utf8')).toBe(old);
  expect(statSync(keyFile).mode & 0o777).toBe(0o600);
  expect((await openKeyring(deps())).open(sealed)).toBe('kept');
  await expect(openKeyring(deps(old.trim()))).rejects.toMatchObject({ code: 'master_key_wrong' });
});

test('a rotation that died after its commit is finished at the next start', async () => {
  const sealed = (await openKeyring(deps())).seal('kept');
  const { retiredFile } = await rotateMasterKey(deps());
  const current = readFileSync(keyFile, 'utf8');
  renameSync(keyFile, `${keyFile}.new`);
  renameSync(retiredFile, keyFile);
  expect((await openKeyring(deps())).open(sealed)).toBe('kept');
  expect(readFileSync(keyFile, 'utf8')).toBe(current);
});
