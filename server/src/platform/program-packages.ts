// Gets programs from conda-forge or Debian into a folder of our own, so that nothing is set up or started system-wide.
import { spawnSync } from 'node:child_process';
import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  globSync,
  mkdirSync,
  mkdtempSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';

export const isRoot = process.getuid?.() === 0;

/** One for the machine's user. Root's is outside its home, since the account that runs Postgres has to reach it. */
export function programCache(): string {
  return join(process.env.XDG_CACHE_HOME || (isRoot ? '/var/cache' : join(homedir(), '.cache')), 'watchbill');
}

/** Whether this account can write in the folder, or make it. */
export function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ENOENT' && isWritable(dirname(folder));
  }
}

export function findOnPath(program: string, moreFolders: string[] = []): string | undefined {
  const folders = [...(process.env.PATH ?? '').split(delimiter).filter(Boolean), ...moreFolders];
  return folders.map((folder) => join(folder, program)).find((path) => existsSync(path));
}

/** Makes a folder of the cache appear complete or not at all. Of several processes that try at once, the first wins. */
export function cached(
  name: string,
  fill: (staging: string, folder: string) => void,
  cache: string = programCache(),
): string {
  const folder = join(cache, name);
  if (existsSync(folder)) return folder;
  mkdirSync(cache, { recursive: true });
  // Whatever the umask is, the account that runs Postgres for root has to get in.
  chmodSync(cache, statSync(cache).mode | 0o555);
  const scratch = mkdtempSync(`${folder}.new-`);
  const staging = join(scratch, 'files');
  try {
    fill(staging, folder);
    runQuietly('chmod', ['-R', 'a+rX', staging]);
    renameSync(staging, folder);
  } catch (error) {
    if (!existsSync(folder)) throw error;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
  return folder;
}

/** Conda's programs hold their own path, so micromamba is told where the folder will end up. */
export function installFromCondaForge(spec: string, staging: string, folder: string): void {
  const options = ['--yes', '--override-channels', '--channel=conda-forge', '--always-copy'];
  // Its downloads go beside the staging folder, and are deleted with that. It also insists on a home to write in.
  const scratch = dirname(staging);
  runQuietly(
    'micromamba',
    ['create', ...options, `--prefix=${staging}`, `--relocate-prefix=${folder}`, spec],
    {
      HOME: isWritable(homedir()) ? homedir() : scratch,
      XDG_CACHE_HOME: scratch,
      MAMBA_ROOT_PREFIX: join(scratch, 'mamba'),
      CONDA_PKGS_DIRS: join(scratch, 'packages'),
    },
  );
}

/**
 * Unpacks the packages, and those that they need and the machine lacks. Their install scripts do not run, and it
 * takes no root. Of a list among them, the first that apt knows is taken.
 */
export function unpackFromDebian(packages: (string | string[])[], staging: string): void {
  const apt = `${staging}.apt`;
  for (const folder of ['lists/partial', 'archives/partial'])
    mkdirSync(join(apt, folder), { recursive: true });
  const options = [
    `Dir::State::Lists=${apt}/lists`,
    `Dir::Cache=${apt}`,
    'Debug::NoLocking=1',
    'APT::Sandbox::User=root',
  ].flatMap((setting) => ['-o', setting]);
  function firstKnown(names: string[]): string {
    const policies = runQuietly('apt-cache', [...options, 'policy', ...names], { LC_ALL: 'C' });
    const known: string[] = policies.match(/^\S+(?=:\n.*\n\s+Candidate: \d)/gm) ?? [];
    const name = names.find((name) => known.includes(name));
    if (!name) throw new Error(`this system's packages include no ${names.join(' or ')}`);
    return name;
  }

  runQuietly('apt-get', [...options, 'update']);
  const download = ['install', '--yes', '--no-install-recommends', '--download-only', '--reinstall'];
  runQuietly('apt-get', [...options, ...download, ...packages.map((names) => firstKnown([names].flat()))]);
  for (const archive of globSync('archives/*.deb', { cwd: apt })) {
    runQuietly('dpkg-deb', ['--extract', join(apt, archive), staging]);
  }
}

/** The value of LD_LIBRARY_PATH with which unpacked programs find the libraries that came with them. */
export function unpackedLibraries(folder: string): string {
  return globSync('{,usr/}lib/*-linux-gnu*{,/pulseaudio}', { cwd: folder })
    .map((path) => join(folder, path))
    .join(delimiter);
}

/** Gives its stdout, or throws with the end of its stderr. It is not told Watchbill's settings, which hold secrets. */
export function runQuietly(program: string, args: string[], moreEnv: NodeJS.ProcessEnv = {}): string {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(WATCHBILL_|DATABASE_URL$)/.test(name));
  const env = { ...Object.fromEntries(inherited), ...moreEnv };
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    env,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  if (error) throw error;
  if (status === 0) return stdout;
  throw new Error(
    `${program} failed: ${stderr
      .trim()
      .split(/\s*\n\s*/)
      .slice(-3)
      .join(' ')}`,
  );
}
