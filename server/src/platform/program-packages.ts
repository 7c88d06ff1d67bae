// Gets programs from conda-forge or Debian into a folder of our own, so that nothing is set up or started system-wide.
import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, globSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

export const isRoot = process.getuid?.() === 0;

/** One for the machine's user. Root's is outside its home, since the account that runs Postgres has to reach it. */
export function programCache(): string {
  if (process.env.WATCHBILL_CACHE_DIR) return process.env.WATCHBILL_CACHE_DIR;
  if (isRoot) return '/var/cache/watchbill';
  return join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'watchbill');
}

export function findOnPath(program: string, moreFolders: string[] = []): string | undefined {
  const folders = [...(process.env.PATH ?? '').split(delimiter).filter(Boolean), ...moreFolders];
  return folders.map((folder) => join(folder, program)).find((path) => existsSync(path));
}

/** Makes a folder of the cache appear complete or not at all. Of several processes that try at once, the first wins. */
export function cached(name: string, fill: (staging: string, folder: string) => void): string {
  const folder = join(programCache(), name);
  if (existsSync(folder)) return folder;
  if (mkdirSync(programCache(), { recursive: true })) chmodSync(programCache(), 0o755);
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
  runQuietly('micromamba', [
    'create',
    '--yes',
    '--override-channels',
    '--channel=conda-forge',
    '--always-copy',
    `--prefix=${staging}`,
    `--relocate-prefix=${folder}`,
    spec,
  ]);
}

/** Unpacks the packages, and those that they need and the machine lacks. Their install scripts do not run. */
export function unpackFromDebian(packages: string[], staging: string): void {
  const apt = `${staging}.apt`;
  for (const folder of ['lists/partial', 'archives/partial'])
    mkdirSync(join(apt, folder), { recursive: true });
  const options = [
    `Dir::State::Lists=${apt}/lists`,
    `Dir::Cache=${apt}`,
    'Debug::NoLocking=1',
    'APT::Sandbox::User=root',
  ].flatMap((setting) => ['-o', setting]);
  const download = ['install', '--yes', '--no-install-recommends', '--download-only', '--reinstall'];
  runQuietly('apt-get', [...options, 'update']);
  runQuietly('apt-get', [...options, ...download, ...packages]);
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

/** What the program wrote to stderr is in the error, if it fails. */
export function runQuietly(program: string, args: string[], cwd?: string): string {
  return execFileSync(program, args, { cwd, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });
}
