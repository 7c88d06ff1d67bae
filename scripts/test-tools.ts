import { execFileSync } from 'node:child_process';
import { existsSync, globSync, mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { run } from './steps.ts';

const CACHE = resolve('node_modules/.cache/test-tools');
const UNPACKED = join(CACHE, 'root');
const WRAPPERS = join(CACHE, 'bin');
const SEARCH_PATH = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin', WRAPPERS];
const isRoot = process.getuid?.() === 0;

interface Tool {
  program: string;
  /** Debian's packages, and where the first of them puts the program. */
  packages: string[];
  path: string;
}

const CHROMIUM = {
  program: 'chromium',
  packages: ['chromium', 'chromium-common', 'fonts-dejavu-core'],
  path: 'usr/lib/chromium/chromium',
};
const SSHD = { program: 'sshd', packages: ['openssh-server'], path: 'usr/sbin/sshd' };

/** What the tests, and the scripts that they run over SSH, call. */
const HELPERS: Tool[] = Object.entries({
  'ssh-keygen': 'openssh-client',
  openssl: 'openssl',
  python3: 'python3',
  ps: 'procps',
  git: 'git',
  curl: 'curl',
  ...(isRoot && { sudo: 'sudo' }),
}).map(([program, name]) => ({ program, packages: [name], path: `usr/bin/${program}` }));

/** Gets the programs that the tests need and this machine lacks. Gives the variables that tell the tests where they are. */
export function provideTestTools(): NodeJS.ProcessEnv {
  const chromium = () => process.env.CHROMIUM_PATH ?? find('chromium') ?? find('google-chrome');
  const sshd = () => process.env.SSHD_PATH ?? find('sshd');
  const missing = [
    ...(chromium() || !isDebian() ? [] : [CHROMIUM]),
    ...(sshd() ? [] : [SSHD]),
    ...HELPERS.filter(({ program }) => !find(program)),
  ];

  if (missing.length > 0 && !find('apt-get')) {
    console.error(`The tests need ${programsOf(missing)}. Install that, and run them again.`);
    process.exit(1);
  }
  // Installing the OpenSSH server would also start it on port 22, so not even root installs that.
  const installable = missing.filter((tool) => isRoot && tool !== SSHD);
  install(installable);
  unpack(missing.filter((tool) => !installable.includes(tool)));

  if (!chromium()) {
    console.error("Chromium is missing. Getting Playwright's build of it.");
    run('playwright', ['install', 'chromium', ...(isRoot ? ['--with-deps'] : [])]);
  }
  return { CHROMIUM_PATH: chromium(), SSHD_PATH: sshd(), PATH: `${process.env.PATH}${delimiter}${WRAPPERS}` };
}

function find(program: string): string | undefined {
  return SEARCH_PATH.map((folder) => join(folder, program)).find((path) => existsSync(path));
}

/** Ubuntu has apt too, but its Chromium package only points at a snap. */
function isDebian(): boolean {
  return existsSync('/etc/debian_version') && !existsSync('/etc/dpkg/origins/ubuntu');
}

function programsOf(tools: Tool[]): string {
  return tools.map(({ program }) => program).join(', ');
}

function aptGetInstall(tools: Tool[], settings: string[], flags: string[] = []): void {
  const options = ['-qq', ...settings.flatMap((setting) => ['-o', setting])];
  const packages = tools.flatMap((tool) => tool.packages);
  run('apt-get', [...options, 'update']);
  run('apt-get', [...options, 'install', '--no-install-recommends', ...flags, ...packages], {
    DEBIAN_FRONTEND: 'noninteractive',
  });
}

function install(tools: Tool[]): void {
  if (tools.length === 0) return;
  console.error(`The tests need ${programsOf(tools)}. Installing with apt-get.`);
  aptGetInstall(tools, []);
}

/** Needs no root: apt works in folders of our own, and the packages are unpacked, not installed. */
function unpack(tools: Tool[]): void {
  if (tools.length === 0) return;
  console.error(`The tests need ${programsOf(tools)}. Unpacking the system's packages into ${CACHE}.`);
  for (const folder of ['lists/partial', 'archives/partial', 'bin'])
    mkdirSync(join(CACHE, folder), { recursive: true });
  const settings = [
    `Dir::State::Lists=${CACHE}/lists`,
    `Dir::Cache=${CACHE}`,
    'Debug::NoLocking=1',
    'APT::Sandbox::User=root',
  ];
  aptGetInstall(tools, settings, ['--download-only', '--reinstall']);
  for (const archive of globSync('archives/*.deb', { cwd: CACHE })) {
    execFileSync('dpkg-deb', ['--extract', join(CACHE, archive), UNPACKED]);
  }
  writeFileSync(
    join(CACHE, 'fonts.conf'),
    `<fontconfig><dir prefix="relative">root/usr/share/fonts</dir><cachedir prefix="relative">fonts</cachedir></fontconfig>`,
  );
  for (const tool of tools) writeFileSync(join(WRAPPERS, tool.program), wrapperFor(tool), { mode: 0o755 });
}

/** A script that points an unpacked program at the libraries, fonts and helpers that were unpacked with it. */
function wrapperFor(tool: Tool): string {
  const unpacked = (pattern: string) => globSync(pattern, { cwd: UNPACKED }).map((path) => `$root/${path}`);
  const libraries = unpacked('{,usr/}lib/*-linux-gnu*{,/pulseaudio}').join(':');
  // From 9.8, sshd hands each connection to programs at fixed paths.
  const helpers = [
    ...unpacked('usr/lib/openssh/sshd-session').map((path) => `-o "SshdSessionPath=${path}"`),
    ...unpacked('usr/lib/openssh/sshd-auth').map((path) => `-o "SshdAuthPath=${path}"`),
  ];
  return `#!/bin/sh
root=$(dirname "$(dirname "$0")")/root
export LD_LIBRARY_PATH="${libraries}" FONTCONFIG_FILE="$root/../fonts.conf"
exec "$root/${tool.path}" ${tool === SSHD ? helpers.join(' ') : ''} "$@"
`;
}
