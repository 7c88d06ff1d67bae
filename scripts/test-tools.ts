// The programs that the tests need. A test asks `testTool` for one, which fetches it if this machine lacks it.
import { spawnSync } from 'node:child_process';
import { existsSync, globSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import { accountFor, MAJORS, programsFor } from '../server/src/platform/postgres-programs.ts';
import {
  cached,
  findOnPath,
  installFromCondaForge,
  isRoot,
  unpackFromDebian,
  unpackedLibraries,
} from '../server/src/platform/program-packages.ts';
import { run } from './steps.ts';

/** `path` is where the package puts the program. Debian's are only fetched when the machine has no such program. */
type Tool = { debian: string[]; path: string } | { conda: string; path: string };

const hasMicromamba = Boolean(findOnPath('micromamba'));
const SSHD = { debian: ['openssh-server'], path: 'usr/sbin/sshd' };

const TOOLS = {
  sshd: SSHD,
  dropbear: { debian: ['dropbear-bin'], path: 'usr/sbin/dropbear' },
  dropbearkey: { debian: ['dropbear-bin'], path: 'usr/bin/dropbearkey' },
  faketime: { debian: ['faketime', 'libfaketime'], path: 'usr/bin/faketime' },
  pgbouncer: { debian: ['pgbouncer'], path: 'usr/sbin/pgbouncer' },
  'prometheus-alertmanager': { debian: ['prometheus-alertmanager'], path: 'usr/bin/prometheus-alertmanager' },
  promtool: { debian: ['prometheus'], path: 'usr/bin/promtool' },
  ntfy: { conda: 'ntfy', path: 'bin/ntfy' },
  zsh: { conda: 'zsh', path: 'bin/zsh' },
  fish: { conda: 'fish', path: 'bin/fish' },
  'current-sshd': hasMicromamba ? { conda: 'openssh>=10', path: 'bin/sshd' } : SSHD,
  'current-ssh': hasMicromamba
    ? { conda: 'openssh>=10', path: 'bin/ssh' }
    : { debian: ['openssh-client'], path: 'usr/bin/ssh' },
} satisfies Record<string, Tool>;

const CHROMIUM = {
  debian: ['chromium', 'chromium-common', 'fonts-dejavu-core'],
  path: 'usr/lib/chromium/chromium',
};

/** What tests, and the scripts that they run over SSH, call by name, each with its Debian package. */
const COMMANDS = {
  'ssh-keygen': 'openssh-client',
  openssl: 'openssl',
  python3: 'python3',
  ps: 'procps',
  git: 'git',
  curl: 'curl',
  ...(isRoot && { sudo: 'sudo' }),
};

/** The path of a program to run. The first call on a machine may take a while. */
export function testTool(name: keyof typeof TOOLS): string {
  return provide(name, TOOLS[name]);
}

/** The few tests of programs that come only from conda-forge are then skipped. CI must run them. */
export const lacksCondaForge: boolean = !hasMicromamba && !process.env.CI;

/** A machine with an old OpenSSH and no micromamba cannot run the few tests that need 9.8. CI must run them. */
export function lacksCurrentOpenSsh(): boolean {
  const { stderr } = spawnSync(testTool('current-ssh'), ['-V'], { encoding: 'utf8' });
  const isOld = /^OpenSSH_([0-8]\.|9\.[0-7])/.test(stderr);
  if (isOld && process.env.CI) throw new Error('The tests need OpenSSH 9.8, or micromamba to fetch it.');
  return isOld;
}

/** Gets everything ahead of the tests, whose time is limited. Gives the variables to run them with. */
export async function provideTestTools(): Promise<NodeJS.ProcessEnv> {
  const account = await accountFor('/');
  // The tests run on the best Postgres that can be had, and move data between the oldest and the newest.
  const postgresVersions = [MAJORS, MAJORS.slice(0, 1), MAJORS.slice(-1)];
  const fetches = [
    ...postgresVersions.map(
      (majors) => () => programsFor({ majors, account, dataDir: 'node_modules/.cache' }),
    ),
    ...Object.entries(TOOLS)
      .filter(([, tool]) => !('conda' in tool && lacksCondaForge))
      .map(
        ([name, tool]) =>
          () =>
            provide(name, tool),
      ),
  ];
  for (const fetch of fetches) {
    await Promise.try<unknown, []>(fetch).catch((error: unknown) =>
      console.error(`Some tests will fail. ${String(error)}`),
    );
  }
  const folders = provideCommands();
  return { CHROMIUM_PATH: provideChromium(), PATH: [process.env.PATH, ...folders].join(delimiter) };
}

function provide(name: string, tool: Tool): string {
  const [installer, wanted] =
    'conda' in tool ? ['micromamba', tool.conda] : ['apt-get', tool.debian.join(' ')];
  const installed = 'debian' in tool && findOnPath(basename(tool.path), ['/usr/sbin']);
  if (installed) return installed;

  const folder = cached(
    `test-${'conda' in tool ? wanted.replaceAll(/\W+/g, '-') : name}`,
    (staging, final) => {
      if (!findOnPath(installer))
        throw new Error(`Getting ${wanted} takes ${installer}, which is not on the PATH.`);
      console.error(`The tests need ${wanted}. Fetching it with ${installer} into ${final}.`);
      if ('conda' in tool) return installFromCondaForge(tool.conda, staging, final);
      unpackFromDebian(tool.debian, staging);
      writeWrapper(name, tool.path, staging, final);
    },
  );
  return join(folder, 'conda' in tool ? tool.path : `wrapper/${name}`);
}

/** Root installs them, since sudo only works that way. Gives the folders of those that were unpacked instead. */
function provideCommands(): string[] {
  const missing = Object.entries(COMMANDS).filter(([name]) => !findOnPath(name));
  if (missing.length > 0 && isRoot && findOnPath('apt-get')) {
    aptGetInstall(missing.map(([, debian]) => debian));
    return [];
  }
  return missing.map(([name, debian]) =>
    dirname(provide(name, { debian: [debian], path: `usr/bin/${name}` })),
  );
}

function provideChromium(): string | undefined {
  const installed = process.env.CHROMIUM_PATH ?? findOnPath('chromium') ?? findOnPath('google-chrome');
  if (installed) return installed;
  // Ubuntu has apt too, but its Chromium package only points at a snap.
  if (existsSync('/etc/debian_version') && !existsSync('/etc/dpkg/origins/ubuntu')) {
    if (isRoot) aptGetInstall(CHROMIUM.debian);
    return provide('chromium', CHROMIUM);
  }
  console.error("Chromium is missing. Getting Playwright's build of it.");
  run('playwright', ['install', 'chromium', ...(isRoot ? ['--with-deps'] : [])]);
  return undefined;
}

function aptGetInstall(packages: string[]): void {
  console.error(`The tests need ${packages.join(', ')}. Installing with apt-get.`);
  run('apt-get', ['-qq', 'update']);
  run('apt-get', ['-qq', 'install', '--no-install-recommends', ...packages], {
    DEBIAN_FRONTEND: 'noninteractive',
  });
}

/** A script that points an unpacked program at the libraries, fonts and helpers that were unpacked with it. */
function writeWrapper(name: string, path: string, staging: string, folder: string): void {
  // From 9.8, sshd hands each connection to programs at fixed paths.
  const helpers = Object.entries({ SshdSessionPath: 'sshd-session', SshdAuthPath: 'sshd-auth' }).flatMap(
    ([option, helper]) =>
      globSync(`usr/lib/openssh/${helper}`, { cwd: staging }).map((found) => `-o "${option}=$root/${found}"`),
  );
  const fonts = '<dir prefix="relative">usr/share/fonts</dir><cachedir prefix="relative">fonts</cachedir>';
  writeFileSync(join(staging, 'fonts.conf'), `<fontconfig>${fonts}</fontconfig>`);
  mkdirSync(join(staging, 'wrapper'));
  const script = `#!/bin/sh
root='${folder}'
export LD_LIBRARY_PATH="${unpackedLibraries(staging).replaceAll(staging, '$root')}" FONTCONFIG_FILE="$root/fonts.conf"
exec "$root/${path}" ${helpers.join(' ')} "$@"
`;
  writeFileSync(join(staging, 'wrapper', name), script, { mode: 0o755 });
}
