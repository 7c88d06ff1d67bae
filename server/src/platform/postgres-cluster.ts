import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { chown, mkdir, open, readFile, rm, writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { type Account, accountFor, createWhole, programsFor, runProgram } from './postgres-programs.ts';

/** The files of one embedded Postgres, and the process that may be serving them. */
export interface Cluster {
  password: string;
  logFile: string;
  /** The process that serves it now, whoever started that. */
  postmaster(): Promise<{ pid: number; port: number } | undefined>;
  /** Starts a process that outlives this one. Resolves when that ends, which it does at once if another has the files. */
  launch(): Promise<void>;
}

const SETTINGS = [
  'listen_addresses=127.0.0.1',
  'unix_socket_directories=',
  'max_connections=300',
  'log_checkpoints=off',
];
// The built-in locale sorts the same on every machine, and after every upgrade of the system's C library.
const LOCALE = ['--encoding=UTF8', '--locale=C', '--locale-provider=builtin', '--builtin-locale=C.UTF-8'];

export async function openCluster(dataDir: string): Promise<Cluster> {
  const folder = join(dataDir, 'postgres');
  const data = join(folder, 'data');
  const logFile = join(dataDir, 'postgres.log');
  if (!existsSync(folder)) {
    const account = await accountFor(dataDir);
    await createWhole(folder, (staging) => initialise(staging, account));
  }
  const read = (name: string) => readFile(join(data, name), 'utf8').catch(() => '');

  return {
    password: await readFile(join(folder, 'password'), 'utf8'),
    logFile,

    async postmaster() {
      const [pid, , , port] = (await read('postmaster.pid')).split('\n').map(Number);
      return pid && port && (await isPostgres(pid)) ? { pid, port } : undefined;
    },

    async launch() {
      const account = await accountFor(folder);
      const program = join(await programsFor(account), 'postgres');
      // Other processes may still hold the last port in their pools.
      const lastPort = Number(/"-p" "(\d+)"/.exec(await read('postmaster.opts'))?.[1] ?? 0);
      const port = await freePort(lastPort).catch(() => freePort(0));
      // Postgres clears a stale lock by itself, unless its pid is now a zombie or another program of the same account.
      const lockedBy = Number.parseInt(await read('postmaster.pid'));
      if (exists(lockedBy) && !(await isPostgres(lockedBy)))
        await rm(join(data, 'postmaster.pid'), { force: true });

      const log = await open(logFile, 'a', 0o600);
      const args = [
        '-D',
        pathFor(account, data),
        '-p',
        String(port),
        ...SETTINGS.flatMap((setting) => ['-c', setting]),
      ];
      // Detached, so that Ctrl-C reaches only Watchbill, which drains before it stops Postgres.
      const child = spawn(program, args, {
        ...optionsFor(account, data),
        detached: true,
        stdio: ['ignore', log.fd, log.fd],
      });
      child.unref();
      await Promise.all([once(child, 'exit'), log.close()]);
    },
  };
}

async function initialise(folder: string, account: Account): Promise<void> {
  const data = join(folder, 'data');
  const password = join(folder, 'password');
  await mkdir(data, { mode: 0o700 });
  await writeFile(password, randomBytes(24).toString('hex'), { mode: 0o600 });
  if (account) for (const path of [folder, data, password]) await chown(path, account.uid, account.gid);
  await runProgram(
    join(await programsFor(account), 'initdb'),
    [
      '-D',
      pathFor(account, data),
      '--username=postgres',
      '--auth=scram-sha-256',
      '--pwfile=../password',
      ...LOCALE,
    ],
    optionsFor(account, data),
  );
}

/** The environment is left out: it holds the master key, and PG* variables would change what Postgres does. */
function optionsFor(account: Account, data: string) {
  return { ...account, cwd: data, env: { PATH: process.env.PATH, LC_ALL: 'C' } };
}

/**
 * Another account cannot walk a path through root's private folders. It can use the working directory that it
 * was started in, though, and Linux gives that a name. So the data stays where it was asked to be, and stays private.
 */
function pathFor(account: Account, data: string): string {
  return account && process.platform === 'linux' ? '/proc/self/cwd' : data;
}

async function freePort(wanted: number): Promise<number> {
  const probe = createServer().listen(wanted, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

function exists(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch {
    return false;
  }
}

async function isPostgres(pid: number): Promise<boolean> {
  if (process.platform !== 'linux') return exists(pid);
  return /^\d+ \(postgres\) [^Z]/.test(await readFile(`/proc/${pid}/stat`, 'utf8').catch(() => ''));
}
