// A Postgres or a PgBouncer for one test alone, for what cannot be done to the shared server.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, chownSync, globSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { testTool } from '../../../scripts/test-tools.ts';
import { MAJORS, programsFor } from '../../src/platform/postgres-programs.ts';
import { freePort } from './sshd.ts';

const NOBODY = process.getuid() === 0 ? { uid: 65_534, gid: 65_534 } : {};

function folderWith(files, parent = tmpdir()) {
  const folder = mkdtempSync(join(parent, 'watchbill-own-'));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text, { mode: 0o600 });
  if (NOBODY.uid)
    for (const name of ['', ...Object.keys(files)]) chownSync(join(folder, name), NOBODY.uid, NOBODY.gid);
  return folder;
}

async function serve(folder, [program, ...args], { env = {}, ready, stopSignal }) {
  const child = spawn(program, args, {
    ...NOBODY,
    cwd: folder,
    env: { PATH: process.env.PATH, LC_ALL: 'C', ...env },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const stop = () => child.kill(stopSignal);
  process.on('exit', stop);
  const exited = once(child, 'exit');
  let log = '';
  await new Promise((resolve, reject) => {
    child.stderr.on('data', (text) => ready.test((log += text)) && resolve());
    exited.then(() => reject(new Error(`${program} did not start:\n${log}`)), reject);
  });
  return async () => {
    stop();
    await exited;
    process.off('exit', stop);
    rmSync(folder, { recursive: true, force: true });
  };
}

/** `files` are put beside its data folder, where a setting can name them as `../<name>`. `dataOn` moves all but its log. */
export async function startOwnPostgres({ settings = {}, files = {}, env = {}, dataOn } = {}) {
  const programs = await programsFor({ majors: MAJORS, account: NOBODY.uid && NOBODY, dataDir: tmpdir() });
  const postgres = join(programs.folder, 'postgres');
  const folder = folderWith(files);
  const data = dataOn ? folderWith({}, dataOn) : 'data';
  const initdb = [
    '-D',
    data,
    '-X',
    join(folder, 'log'),
    '-U',
    'postgres',
    '--auth=trust',
    '--no-sync',
    '-E',
    'UTF8',
    '--locale=C',
  ];
  await promisify(execFile)(join(programs.folder, 'initdb'), initdb, {
    ...NOBODY,
    cwd: folder,
    env: programs.env,
  });
  const port = await freePort();
  const all = { port, listen_addresses: '127.0.0.1', unix_socket_directories: '', ...settings };
  const args = Object.entries(all).flatMap((setting) => ['-c', setting.join('=')]);
  const close = await serve(folder, [postgres, '-D', data, ...args], {
    env: { ...programs.env, ...env },
    ready: /ready to accept connections/,
    stopSignal: 'SIGQUIT',
  });
  return { url: `postgres://postgres@127.0.0.1:${port}/postgres`, close };
}

/** The real PgBouncer, with its defaults but for `settings`, in front of a database. */
export async function startPgBouncer(databaseUrl, settings) {
  const url = new URL(databaseUrl);
  const port = await freePort();
  const all = {
    listen_addr: '127.0.0.1',
    listen_port: port,
    unix_socket_dir: '',
    auth_file: 'users',
    ...settings,
  };
  const folder = folderWith({
    users: `"${url.username}" "${url.password}"\n`,
    'pgbouncer.ini': [
      '[databases]',
      `* = host=${url.hostname} port=${url.port}`,
      '[pgbouncer]',
      `auth_type = ${url.password ? 'scram-sha-256' : 'trust'}`,
      ...Object.entries(all).map((setting) => setting.join(' = ')),
    ].join('\n'),
  });
  const close = await serve(folder, [testTool('pgbouncer'), 'pgbouncer.ini'], {
    ready: /process up/,
    stopSignal: 'SIGKILL',
  });
  url.host = `127.0.0.1:${port}`;
  return { url: url.href, close };
}

/** The time of day of the processes that are given `env`. Their monotonic clocks, and the machine's, are left alone. */
export function fakeTimeOfDay() {
  // The program is either installed, or a wrapper at the top of what was unpacked. Only its library is needed.
  const root = join(testTool('faketime'), '../..');
  const [library] = globSync(`${root}/{usr/,}lib/*/faketime/libfaketimeMT.so.1`);
  const folder = mkdtempSync(join(tmpdir(), 'watchbill-time-'));
  chmodSync(folder, 0o755);
  const file = join(folder, 'offset');
  let seconds = 0;
  function step(by) {
    seconds += by;
    writeFileSync(`${file}.new`, `${seconds < 0 ? '' : '+'}${seconds}\n`);
    renameSync(`${file}.new`, file);
  }
  step(0);
  return {
    env: {
      LD_PRELOAD: library,
      FAKETIME_TIMESTAMP_FILE: file,
      FAKETIME_NO_CACHE: '1',
      FAKETIME_DONT_FAKE_MONOTONIC: '1',
    },
    /** By a number of seconds. */
    step,
    close: () => rmSync(folder, { recursive: true, force: true }),
  };
}
