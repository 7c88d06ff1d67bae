import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { ADMIN_TOKEN, apiClient } from '../../server/test/support/api-client.ts';
import { cleanEnvironment } from '../../server/test/support/server-process.ts';

const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));

/** The machine's own PATH, and so its own Node, without what package managers add for a script. */
export const MACHINE_PATH = process.env.PATH.split(delimiter)
  .filter((folder) => !folder.includes('node_modules'))
  .join(delimiter);

const machineEnvironment = () => ({
  ...Object.fromEntries(
    Object.entries(cleanEnvironment()).filter(([name]) => !/^(NODE_ENV|VITEST)/.test(name)),
  ),
  PATH: MACHINE_PATH,
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
});

async function run(cwd, line, ...more) {
  const [program, ...args] = [...line.split(' '), ...more];
  const options = { cwd, env: machineEnvironment(), maxBuffer: Infinity };
  return (await promisify(execFile)(program, args, options)).stdout;
}

/** A repository with the checkout's present files. Building in the checkout would pull files from under other tests. */
export async function snapshotCheckout(folder) {
  const files = await run(CHECKOUT, 'git ls-files -z --cached --others --exclude-standard');
  for (const file of files.split('\0').filter((file) => file && existsSync(join(CHECKOUT, file)))) {
    cpSync(join(CHECKOUT, file), join(folder, file));
  }
  await run(folder, 'git init --quiet');
  await run(folder, 'git add --all');
  await run(
    folder,
    'git -c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false commit --quiet --no-verify -m Snapshot',
  );
}

export async function installFromTarball(repository, folder) {
  await run(repository, 'npx -y pnpm@12 install --frozen-lockfile');
  await run(repository, 'npx -y pnpm@12 pack');
  return install(
    folder,
    join(
      repository,
      readdirSync(repository).find((name) => name.endsWith('.tgz')),
    ),
  );
}

export function installFromGit(repository, folder) {
  return install(folder, `git+${pathToFileURL(repository).href}`);
}

/** Gives the path of the `watchbill` command. */
async function install(folder, specifier) {
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{}');
  await run(folder, 'npm install', specifier);
  return join(folder, 'node_modules/.bin/watchbill');
}

/** A server with its embedded Postgres and its starter automation. `close` sends SIGTERM, and gives the exit code. */
export async function serveWith([program, ...args], dataDir, cwd = '/') {
  const env = {
    ...machineEnvironment(),
    WATCHBILL_DATA_DIR: dataDir,
    WATCHBILL_PORT: '0',
    WATCHBILL_ADMIN_TOKEN: ADMIN_TOKEN,
  };
  const child = spawn(program, args, { cwd, env });
  const closed = once(child, 'exit');
  const stop = () => child.kill();
  process.on('exit', stop);
  let output = '';
  const url = await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (text) => {
        const ready = /is running at (\S+)\n/.exec((output += text));
        if (ready) resolve(ready[1]);
      });
    }
    void closed.then(() => reject(new Error(`The installed server did not start:\n${output}`)));
  });
  return {
    ...apiClient(url),
    output: () => output,
    async close() {
      stop();
      return (await closed)[0];
    },
  };
}
