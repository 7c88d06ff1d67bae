import { type ChildProcess, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, existsSync, openSync } from 'node:fs';
import { chown, mkdir, mkdtemp, open, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { AppError, messageOf } from './errors.ts';
import { shellWord, watchbillCommand } from './own-command.ts';
import { type Account, accountFor, MAJORS, type Programs, programsFor } from './postgres-programs.ts';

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

/** `major` is the version of Postgres that a new data folder gets, and that one with data must have. */
export async function openCluster(dataDir: string, major?: number): Promise<Cluster> {
  const folder = join(dataDir, 'postgres');
  const data = join(folder, 'data');
  const logFile = join(dataDir, 'postgres.log');
  if (!existsSync(folder)) await create(dataDir, folder, major ? [major] : MAJORS);
  const read = (name: string) => readFile(join(data, name), 'utf8').catch(() => '');
  const password = await readFile(join(folder, 'password'), 'utf8');
  const ownMajor = Number(await readFile(join(data, 'PG_VERSION'), 'utf8'));
  const onlyOwnOpens = `The data in ${folder} belongs to Postgres ${ownMajor}, and no other major version can open it.`;
  if (major && major !== ownMajor) {
    throw new AppError(
      'postgres_version',
      `${onlyOwnOpens} To move it to ${major}, stop Watchbill, unset WATCHBILL_POSTGRES_VERSION, and run:\n${stepsToMove(dataDir, major)}`,
    );
  }

  return {
    password,
    logFile,

    async postmaster() {
      const [pid, , , port] = (await read('postmaster.pid')).split('\n').map(Number);
      return pid && port && (await isPostgres(pid)) ? { pid, port } : undefined;
    },

    async launch() {
      const account = await accountFor(folder);
      const programs = await programsFor({ majors: [ownMajor], account, dataDir }).catch((error: unknown) => {
        throw new AppError(
          'postgres_missing',
          `${onlyOwnOpens} ${messageOf(error)}
Install it, or put micromamba on the PATH. Otherwise move the data: copy ${dataDir} to a machine that can get Postgres
${ownMajor}, run the first of these there, bring its file back, and run the rest here:\n${stepsToMove(dataDir)}`,
        );
      });
      // Other processes may still hold the last port in their pools.
      const lastPort = Number(/"-p" "(\d+)"/.exec(await read('postmaster.opts'))?.[1] ?? 0);
      const port = await freePort(lastPort).catch(() => freePort(0));
      // Postgres clears a stale lock by itself, unless its pid is now a zombie or another program of the same account.
      const lockedBy = Number.parseInt(await read('postmaster.pid'));
      if (exists(lockedBy) && !(await isPostgres(lockedBy)))
        await rm(join(data, 'postmaster.pid'), { force: true });

      await using log = await open(logFile, 'a', 0o600);
      const args = ['-p', String(port), ...SETTINGS.flatMap((setting) => ['-c', setting])];
      // Detached, so that Ctrl-C reaches only Watchbill, which drains before it stops Postgres.
      const child = spawnOn(data, 'postgres', () => args, {
        account,
        programs,
        output: log.fd,
        detached: true,
      });
      child.unref();
      await once(child, 'exit');
    },
  };
}

/** A backup holds rows and not files, so any version can restore it. The old files are kept. */
function stepsToMove(dataDir: string, major?: number): string {
  const [command, folder] = [watchbillCommand(), shellWord(join(dataDir, 'postgres'))];
  const version = major ? `WATCHBILL_POSTGRES_VERSION=${major} ` : '';
  return `
  ${command} backup move.tar
  mv ${folder} ${folder}.old
  ${version}${command} restore move.tar

Then start Watchbill, and run \`${command} hold release --others resume\`.`;
}

/** The folder appears complete or not at all. Of several processes that try at once, the first one wins. */
async function create(dataDir: string, folder: string, majors: number[]): Promise<void> {
  const account = await accountFor(dataDir);
  const programs = await programsFor({ majors, account, dataDir }).catch((error: unknown) => {
    throw new AppError(
      'postgres_missing',
      `${messageOf(error)}\nInstall it, or set DATABASE_URL to use another server.`,
    );
  });
  const staging = await mkdtemp(`${folder}.new-`);
  try {
    await initialise(staging, account, programs);
    await rename(staging, folder).catch((error: unknown) => existsSync(folder) || Promise.reject(error));
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

async function initialise(folder: string, account: Account, programs: Programs): Promise<void> {
  const data = join(folder, 'data');
  const password = join(folder, 'password');
  await mkdir(data, { mode: 0o700 });
  await writeFile(password, randomBytes(24).toString('hex'), { mode: 0o600 });
  if (account) for (const path of [folder, data, password]) await chown(path, account.uid, account.gid);
  const args = (path: string) => [
    '--username=postgres',
    '--auth=scram-sha-256',
    `--pwfile=${path}/../password`,
    ...localeOf(programs.major),
  ];
  const child = spawnOn(data, 'initdb', args, { account, programs, output: 'pipe' });
  child.stdout?.resume();
  const [complaint, [code]] = await Promise.all([child.stderr && text(child.stderr), once(child, 'exit')]);
  if (code !== 0)
    throw new AppError('database_unavailable', `${programs.folder}/initdb failed:\n${complaint}`);
}

/** Sorts by code point, so the same on every machine and after every upgrade of the C library, and knows all letters' cases. */
function localeOf(major: number): string[] {
  const letters =
    major >= 17
      ? ['--locale-provider=builtin', '--builtin-locale=C.UTF-8']
      : [`--lc-ctype=${process.platform === 'darwin' ? 'en_US' : 'C'}.UTF-8`];
  return ['--encoding=UTF8', '--locale=C', ...letters];
}

/**
 * Another account cannot walk a path through root's private folders. It can use a folder that it is handed open,
 * though, and Linux gives that a name. So the data stays where it was asked to be, and stays private.
 */
function spawnOn(
  data: string,
  program: string,
  argsFor: (dataPath: string) => string[],
  {
    account,
    programs,
    output,
    detached,
  }: { account: Account; programs: Programs; output: number | 'pipe'; detached?: boolean },
): ChildProcess {
  const handed = openSync(data, 'r');
  const path = account && process.platform === 'linux' ? '/proc/self/fd/3' : data;
  try {
    return spawn(join(programs.folder, program), ['-D', path, ...argsFor(path)], {
      ...account,
      cwd: '/',
      env: programs.env,
      stdio: ['ignore', output, output, handed],
      detached,
    });
  } finally {
    closeSync(handed);
  }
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
