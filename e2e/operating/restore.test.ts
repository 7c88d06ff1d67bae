import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { restore } from '../../server/src/cli/restore.ts';
import { tablesMadeBy } from '../../server/src/platform/migrate.ts';
import { SEALED_KINDS } from '../../server/src/restoring/lost-secrets.ts';
import { createAutomation, QUICK, revise } from '../../server/test/support/automations.ts';
import {
  answerWait,
  edges,
  endedRun,
  parkedRun,
  readRun,
  runToEnd,
  saveWorkflow,
  startRun,
} from '../../server/test/support/runs.ts';
import { addSshServer } from '../../server/test/support/sshd.ts';
import { startTestApp } from '../../server/test/support/test-app.ts';
import { releasedBackup, releaseHold, sendWebhook, useResources } from './support.ts';

const { keep, folder, emptyPlace } = useResources();
const SECRET = 'a-webhook-secret-for-the-test';
const OTHER_KEY = 'another-master-key-0123456789abcdef01234';
const backupFile = join(folder(), 'backup.tar');
const script = (env) => ({ id: 'use', kind: 'script', server: 'db-1', env, run: 'echo "${#VALUE}"' });
const OTHERS_TABLES = `
  CREATE TABLE invoice (id serial PRIMARY KEY); INSERT INTO invoice DEFAULT VALUES;
  CREATE SCHEMA shop;
  CREATE TABLE shop.run (id int PRIMARY KEY);
  CREATE TABLE shop.line (run_id int); INSERT INTO shop.line VALUES (7);
  ALTER TABLE shop.line ADD CONSTRAINT line_run FOREIGN KEY (run_id) REFERENCES shop.run NOT VALID`;
let original, keyFile, sshd, typedRun, fetchedRun, backupOutput;

async function query(url, text) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

/** In this process, which is much quicker than starting the command. Gives its JSON result. */
async function restoreInto({ env }, file, options = {}, moreEnv = {}) {
  for (const [name, value] of Object.entries({ WATCHBILL_SECRET_KEY: '', ...env, ...moreEnv }))
    vi.stubEnv(name, value);
  const printed = vi.spyOn(console, 'log').mockImplementation(() => {});
  await restore(file, { ...options, json: true });
  return JSON.parse(printed.mock.lastCall[0]);
}
afterEach(() => void (vi.unstubAllEnvs(), vi.restoreAllMocks()));

const start = async ({ databaseUrl, dataDir }) =>
  keep(await startTestApp({ databaseUrl, dataDir, secretKey: undefined }));
const namesIn = (file) => execFileSync('tar', ['tf', file], { encoding: 'utf8' }).split('\n');

beforeAll(async () => {
  const place = await emptyPlace();
  await query(place.databaseUrl, OTHERS_TABLES);
  original = await start(place);
  keyFile = join(place.dataDir, 'secret.key');
  sshd = keep(await addSshServer(original, { name: 'db-1' }));
  await original.graphql(`mutation {
    saveSecret(input: { name: "token", value: "twelve-chars" }) { id }
    saveModelKey(input: { name: "local", model: "m", baseUrl: "http://127.0.0.1:9/v1", apiKey: "sk-1", shared: true }) { id }
    saveEmailSettings(input: { host: "127.0.0.1", from: "ops@example.test", username: "ops", password: "p" }) { host }
    saveChannel(input: { id: "ops", kind: SLACK, isDefault: false, url: "http://127.0.0.1:9/" }) { id }
  }`);
  const sealedToken = original.keyring.seal('token');
  await original.db.prisma.mcpServer.create({
    data: { name: 'tools', url: 'http://127.0.0.1:9/', sealedToken, refreshedAt: new Date() },
  });
  await (
    await original.as('operator', { name: 'Operator' })
  ).graphql('mutation { saveModelKey(input: { name: "mine", model: "m", apiKey: "sk-2" }) { id } }');
  await createAutomation(original, {
    id: 'hook',
    workflow: QUICK,
    trigger: { webhook: {} },
    webhookSecret: SECRET,
  });
  const nodes = [
    { id: 'word', kind: 'input', type: 'password' },
    { id: 'gate', kind: 'interrupt', message: 'Go on?' },
    script({ VALUE: '{{ inputs.word }}' }),
  ];
  const workflow = await saveWorkflow(original, { nodes, edges: edges('word gate', 'gate use') });
  typedRun = await parkedRun(
    original,
    await startRun(original, workflow, { inputs: { word: 'typed-once' } }),
  );
  const fetching = [
    { id: 'fetch', kind: 'script', server: 'db-1', secret: true, run: 'echo fetched-once' },
    nodes[1],
    script({ VALUE: '{{ nodes.fetch.output }}' }),
  ];
  const fetcher = await saveWorkflow(original, { nodes: fetching, edges: edges('fetch gate', 'gate use') });
  fetchedRun = await parkedRun(original, await startRun(original, fetcher));
  backupOutput = (await place.cli.run(['backup', backupFile])).stdout;
});

describe('the master key', () => {
  test('is not in a backup, which says where it is', () => {
    expect(readFileSync(backupFile, 'latin1')).not.toContain(readFileSync(keyFile, 'utf8').trim());
    expect(backupOutput).toContain(`which is in ${keyFile}`);
    expect(backupOutput).toContain('apart from your backups');
  });

  test('is checked before anything changes', async () => {
    const dataDir = folder();
    const embedded = { env: { DATABASE_URL: '', WATCHBILL_DATA_DIR: dataDir } };
    const wrongFile = join(folder(), 'wrong.key');
    writeFileSync(wrongFile, OTHER_KEY);
    await expect(restoreInto(embedded, backupFile)).rejects.toThrow(/needs its master key.*--without-key/);
    await expect(restoreInto(embedded, backupFile, { keyFile: wrongFile })).rejects.toThrow(
      `${wrongFile} is not the one`,
    );
    for (const options of [{}, { keyFile }]) {
      await expect(
        restoreInto(embedded, backupFile, options, { WATCHBILL_SECRET_KEY: OTHER_KEY }),
      ).rejects.toThrow('WATCHBILL_SECRET_KEY is not the one');
    }
    expect(readdirSync(dataDir)).toEqual([]);
  });

  test('is taken from a file as an editor saves it, and kept in the data folder', async () => {
    const place = await emptyPlace();
    const copy = join(folder(), 'copy.key');
    writeFileSync(copy, `\uFEFF${readFileSync(keyFile, 'utf8').trim()}\r\n`);
    expect(await restoreInto(place, backupFile, { keyFile: copy })).toMatchObject({
      hasKey: true,
      lostSecrets: [],
    });
    expect(statSync(join(place.dataDir, 'secret.key')).mode & 0o777).toBe(0o600);
    const app = await start(place);
    await releaseHold(app, { others: 'RESUME' });
    await answerWait(app, typedRun.waits[0].id, 'RESUME');
    expect(await endedRun(app, typedRun.id)).toMatchObject({ status: 'SUCCEEDED', output: '10' });
  });

  test('can be done without: all else comes back, and each secret fails by name until it is entered again', async () => {
    const place = await emptyPlace();
    const { stdout } = await place.cli.run(['restore', backupFile, '--without-key']);
    const shared = [
      'address of the channel "ops"',
      `credential "default/login-${sshd.port}"`,
      'model key "local"',
      'password of the mail server',
      'secret "default/token"',
      'token of the MCP server "tools"',
      'webhook secret of the automation "hook"',
    ];
    expect(stdout.match(/(?<=^ {2}).+/gm)).toEqual([...shared, 'model key "mine" of Operator'].sort());

    const app = await start(place);
    const lost = async () =>
      (await app.graphql('{ lostSecrets { description } }')).lostSecrets.map(
        ({ description }) => description,
      );
    expect(await lost()).toEqual(shared);
    expect(await readRun(app, typedRun.id)).toEqual(typedRun);
    await releaseHold(app, { others: 'RESUME' });
    const useToken = () => runToEnd(app, { nodes: [script({ VALUE: '{{ secrets.token }}' })] });
    const refusal = (name) => ({ code: 'secret_lost', message: expect.stringContaining(name) });

    expect((await runToEnd(app, { nodes: [script({})] })).error).toEqual(refusal(shared[1]));
    await sshd.register(app, { name: 'db-1' });
    expect((await useToken()).error).toEqual(refusal('secret "default/token"'));
    await answerWait(app, typedRun.waits[0].id, 'RESUME');
    expect((await endedRun(app, typedRun.id)).error).toMatchObject({
      message: expect.stringMatching(/^use: .*password.*word/i),
    });
    await answerWait(app, fetchedRun.waits[0].id, 'RESUME');
    expect((await endedRun(app, fetchedRun.id)).error).toEqual({
      code: 'output_erased',
      message: expect.stringContaining('without its master key'),
    });
    const refused = await sendWebhook(app, 'hook', SECRET);
    expect([refused.status, (await refused.json()).error]).toEqual([503, refusal('automation "hook"')]);
    const { testChannel } = await app.graphql('mutation { testChannel(id: "ops") { code message } }');
    expect(testChannel).toEqual(refusal('channel "ops"'));

    await app.graphql(`mutation {
      saveSecret(input: { name: "token", value: "seven-c" }) { id }
      saveModelKey(input: { name: "local", model: "m", apiKey: "sk-3", shared: true }) { id }
      saveEmailSettings(input: { host: "127.0.0.1", from: "ops@example.test", username: "ops", password: "p" }) { host }
      saveChannel(input: { id: "ops", kind: SLACK, url: "http://127.0.0.1:9/" }) { id }
      deleteMcpServer(name: "tools")
    }`);
    const workflowId = await saveWorkflow(app, { ...QUICK, id: randomUUID() });
    await revise(app, 'hook', { workflowId, trigger: { webhook: {} }, webhookSecret: SECRET });
    expect(await lost()).toEqual([]);
    expect(await useToken()).toMatchObject({ status: 'SUCCEEDED', output: '7' });
    expect((await sendWebhook(app, 'hook', SECRET)).status).toBe(202);
  });

  test('seals nothing that a restore without it would forget to list', async () => {
    const columns = await original.db.query(
      `SELECT table_name || '.' || column_name AS name FROM information_schema.columns
       WHERE table_schema = current_schema() AND column_name LIKE 'sealed%'`,
    );
    const listed = SEALED_KINDS.map(({ table, sealed }) => `${table}.${sealed}`);
    // What belongs to one run or sign-in cannot be entered again.
    expect(
      columns.filter(({ name }) => !listed.includes(name) && !/^(run|occurrence|identity)/.test(name)),
    ).toEqual([]);
  });
});

describe("other programs' tables", () => {
  test('are not backed up, and every table of ours is', async () => {
    const tables = await original.db.query(
      'SELECT tablename FROM pg_tables WHERE schemaname = current_schema()',
    );
    const own = await tablesMadeBy(readdirSync('prisma/migrations'));
    const notOwn = tables.map(({ tablename }) => tablename).filter((name) => !own.includes(name));
    expect(notOwn.sort()).toEqual(['invoice', 'migration']);
    expect(namesIn(backupFile).join()).not.toMatch(/invoice|shop/);
  });

  test('are left as they are by a restore, also one into a schema of its own', async () => {
    const place = await emptyPlace();
    const ask = (text) => query(place.databaseUrl, text);
    const database = new URL(place.databaseUrl).pathname.slice(1);
    await ask(`${OTHERS_TABLES}; CREATE TABLE secret (id int); INSERT INTO secret VALUES (1);
      CREATE SCHEMA own; ALTER DATABASE ${database} SET search_path = own`);
    const others = () =>
      ask(`SELECT (SELECT oid FROM pg_constraint WHERE conname = 'line_run'),
        (SELECT count(*) FROM public.invoice) AS invoices, (SELECT count(*) FROM public.secret) AS secrets,
        (SELECT reltuples FROM pg_class WHERE oid = 'shop.line'::regclass) AS analysed`);
    const before = await others();
    await restoreInto(place, backupFile, { keyFile });
    expect(await others()).toEqual(before);
    expect(await ask('SELECT name FROM own.secret')).toEqual([{ name: 'token' }]);
  });
});

describe.for([
  ['a backup', () => backupFile],
  ['a backup of 0.2.0', () => releasedBackup('0.2.0')],
])('%s that is not whole', ([, fileOf]) => {
  let place, options;
  const damagedFile = join(folder(), 'damaged.tar');
  beforeAll(async () => {
    place = await emptyPlace();
    options = fileOf() === backupFile ? { keyFile } : {};
  });

  async function expectRefused(what) {
    await expect(restoreInto(place, damagedFile, options), what).rejects.toMatchObject({
      code: 'invalid_backup',
    });
  }

  /** Packs it again after an edit of its files, so that the tar itself is sound. */
  function repack(edit) {
    const files = folder();
    execFileSync('tar', ['xf', fileOf(), '-C', files]);
    edit((name) => join(files, name));
    execFileSync('tar', ['cf', damagedFile, '-C', files, ...readdirSync(files)]);
  }

  const rewrite = (path, edit) => writeFileSync(path, edit(readFileSync(path)));
  const flip = (at) => (bytes) => ((bytes[(at + bytes.length) % bytes.length] ^= 1), bytes);
  const editManifest = (edit) => (path) =>
    rewrite(path('manifest.json'), (bytes) => JSON.stringify(edit(JSON.parse(bytes))));

  test('is refused wherever it is cut', async () => {
    const whole = readFileSync(fileOf());
    for (const missing of [1, 512, 1024, 1536, 2048, 3072, 4096, 20_480, whole.length - 512, whole.length]) {
      writeFileSync(damagedFile, whole.subarray(0, whole.length - missing));
      await expectRefused(`without its last ${missing} bytes`);
    }
    writeFileSync(damagedFile, Buffer.from(whole).fill(0, whole.length - 4096));
    await expectRefused('with zeros for its last 4 KB');
  });

  test('is refused when a part is missing or damaged, and leaves the database free for a whole one', async () => {
    const damage = {
      'no manifest': (path) => rmSync(path('manifest.json')),
      'no file for a table': (path) => rmSync(path('public.wait.gz')),
      'an empty file for a table': (path) => writeFileSync(path('public.wait.gz'), ''),
      'a flipped bit in a table': (path) => rewrite(path('public.run_event.gz'), flip(40)),
      'a table without its end': (path) => rewrite(path('public.run.gz'), (bytes) => bytes.subarray(0, -4)),
      'a table that the manifest lacks': editManifest((manifest) => ({
        ...manifest,
        tables: manifest.tables.filter(({ name }) => name !== 'wait'),
      })),
      'a misspelt column': (path) =>
        rewrite(path('manifest.json'), (bytes) => String(bytes).replace('"answered_by"', '"answered_bx"')),
      ...(options.keyFile
        ? { 'no sums': (path) => rmSync(path('SHA256SUMS')) }
        : {
            'a damaged key': (path) => rewrite(path('secret.key'), flip(3)),
            'no counters': editManifest((manifest) => ({ ...manifest, sequences: [] })),
          }),
    };
    for (const [what, edit] of Object.entries(damage)) {
      repack(edit);
      await expectRefused(what);
    }
    expect(existsSync(join(place.dataDir, 'secret.key'))).toBe(false);
    expect(await query(place.databaseUrl, `SELECT 1 FROM pg_tables WHERE schemaname = 'public'`)).toEqual([]);
    repack(() => {});
    expect(await restoreInto(place, damagedFile, options)).toMatchObject({ hasKey: true, onHold: true });
  });
});
