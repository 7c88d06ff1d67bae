import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { afterAll, expect, test } from 'vitest';
import { browserClient } from '../../server/test/support/browser-client.ts';
import {
  answerWait,
  edges,
  endedRun,
  logOf,
  parkedRun,
  readRun,
  runToEnd,
  saveWorkflow,
  startRun,
} from '../../server/test/support/runs.ts';
import { CLI_PATH, cleanEnvironment, startServerProcess } from '../../server/test/support/server-process.ts';
import { addSshServer } from '../../server/test/support/sshd.ts';

// One install's life, in order. Like a home folder, this one is closed to every other account.
const home = mkdtempSync(join(tmpdir(), 'watchbill home '));
const dataDir = join(home, 'data');
const backupFile = join(home, 'backup.tar');
const keyFile = join(dataDir, 'secret.key');
const SCRIPT = {
  nodes: [{ id: 'say', kind: 'script', server: 'db-1', run: String.raw`printf 'tab\t\\ € \0 end\n'` }],
};
const opened = [];
let server;
let finished;
let parked;

afterAll(async () => {
  for (const each of opened.toReversed()) await each.close();
  rmSync(home, { recursive: true, force: true });
});

async function start(options = {}) {
  opened.push(
    await startServerProcess({
      embedded: true,
      dataDir,
      env: { WATCHBILL_SECRET_KEY: undefined },
      ...options,
    }),
  );
  return opened.at(-1);
}

function watchbill(args, folder = dataDir) {
  const env = { ...cleanEnvironment(), WATCHBILL_DATA_DIR: folder };
  return promisify(execFile)(process.execPath, [CLI_PATH, ...args], { env });
}

const pidFile = join(dataDir, 'postgres/data/postmaster.pid');
function postmaster() {
  const [pid, , , port] = readFileSync(pidFile, 'utf8').split('\n').map(Number);
  return { pid, port };
}

function setPassword(url, output, password) {
  return browserClient(url).request(
    `mutation ($token: String!, $password: String!) {
      acceptInvitation(token: $token, name: "Admin", email: "admin@example.com", password: $password) { id }
    }`,
    { token: /token=(\S+)/.exec(output)[1], password },
  );
}

test('a server and a worker started together share one private Postgres', async () => {
  const starting = [start(), start({ command: 'worker' })];
  const [, worker] = ([server] = await Promise.all(starting));
  expect(await worker.kill('SIGTERM')).toBe(0);

  opened.push(await addSshServer(server, { name: 'db-1' }));
  finished = await runToEnd(server, SCRIPT);
  expect(finished.status).toBe('SUCCEEDED');
  await setPassword(server.url, server.output(), 'the first password');

  expect(statSync(dataDir).mode & 0o777).toBe(0o700);
  expect(statSync(join(dataDir, 'server.json')).mode & 0o777).toBe(0o600);
  const guess = new pg.Client(`postgres://postgres:postgres@127.0.0.1:${postmaster().port}/postgres`);
  await expect(guess.connect()).rejects.toThrow('password authentication failed');
});

test('after kill -9, the server takes over the Postgres that was left', async () => {
  const before = postmaster();
  await server.restart();
  expect(postmaster()).toEqual(before);
  expect(await readRun(server, finished.id)).toEqual(finished);
  expect(server.output().match(/one-time link/g)).toHaveLength(1);
});

test('a Postgres that is killed is started again, on the same port', async () => {
  const before = postmaster();
  process.kill(before.pid, 'SIGKILL');
  await expect.poll(() => postmaster().pid).not.toBe(before.pid);
  await expect.poll(() => readRun(server, finished.id)).toEqual(finished);
  expect(postmaster().port).toBe(before.port);
});

test('a backup is taken while the server runs', async () => {
  const nodes = [{ id: 'ask', kind: 'interrupt', message: 'Go on?' }, ...SCRIPT.nodes];
  parked = await parkedRun(
    server,
    await startRun(server, await saveWorkflow(server, { nodes, edges: edges('ask say') })),
  );
  const { stdout } = await watchbill(['backup', backupFile, '--json']);
  expect(JSON.parse(stdout)).toEqual({ file: backupFile, holdsKey: false, keyFile });
  expect(statSync(backupFile).mode & 0o777).toBe(0o600);
  await expect(watchbill(['restore', backupFile])).rejects.toThrow('a restore replaces nothing');
  await expect(watchbill(['backup'], join(home, 'mistyped'))).rejects.toThrow(
    'There is no Watchbill database',
  );
});

test("the machine's owner resets a lost password", async () => {
  const { stdout } = await watchbill(['reset-password']);
  expect(stdout).toContain(`${server.url}/welcome?token=`);
  await setPassword(server.url, stdout, 'the second password');
  expect(
    (await browserClient(server.url).signIn('admin@example.com', 'the second password')).errors,
  ).toBeUndefined();
});

test('the last process to stop takes Postgres with it', async () => {
  expect(await server.kill('SIGTERM')).toBe(0);
  expect([existsSync(pidFile), existsSync(join(dataDir, 'server.json'))]).toEqual([false, false]);
});

test('a restore brings back history, waits and credentials', async () => {
  const restoredDir = join(home, 'restored');
  await watchbill(['restore', backupFile, '--key-file', keyFile], restoredDir);
  const restored = await start({ dataDir: restoredDir });
  expect(await readRun(restored, finished.id)).toEqual(finished);
  expect(await logOf(restored, finished.id)).toMatch(/^tab\t\\ € . end\n$/);
  expect(
    (await browserClient(restored.url).signIn('admin@example.com', 'the first password')).errors,
  ).toBeUndefined();
  await watchbill(['hold', 'release', '--resume', parked.id], restoredDir);
  await answerWait(restored, parked.waits[0].id, 'RESUME', 'yes');
  expect(await endedRun(restored, parked.id)).toMatchObject({ status: 'SUCCEEDED', output: finished.output });
});
