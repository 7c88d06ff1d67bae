import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ADMIN_TOKEN, apiClient, SECRET_KEY } from './api-client.ts';
import { createTestDatabase } from './postgres.ts';

export const CLI_PATH = fileURLToPath(new URL('../../src/cli/main.ts', import.meta.url));

const running = new Set();
process.on('exit', () => running.forEach((child) => child.kill('SIGKILL')));

/** This process's environment without any Watchbill settings of the person who runs the tests. */
export function cleanEnvironment() {
  return Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(WATCHBILL_|DATABASE_URL$)/.test(name)),
  );
}

/**
 * A real `watchbill serve` or `watchbill worker`, ready to use. It gets a new database unless given `databaseUrl`
 * or `embedded`, and no starter automation unless `firstBoot` is null. An `env` value of undefined unsets it.
 */
export async function startServerProcess({
  command = 'serve',
  args = [],
  env = {},
  nodeArgs = [],
  openFiles = 0,
  databaseUrl,
  embedded = false,
  dataDir,
  firstBoot = '{}',
} = {}) {
  const database = databaseUrl || embedded ? undefined : await createTestDatabase();
  const scratch = mkdtempSync(join(tmpdir(), 'watchbill-'));
  const firstBootArgs =
    command === 'serve' && firstBoot !== null ? ['--config', join(scratch, 'first-boot.yaml')] : [];
  if (firstBootArgs.length > 0) writeFileSync(firstBootArgs[1], firstBoot);
  let child;
  let exited;
  let output = '';

  const server = {
    ...apiClient(''),
    pid: 0,
    databaseUrl: databaseUrl ?? database?.url,
    dataDir: dataDir ?? join(scratch, 'data'),
    /** Everything printed so far, on both streams and across restarts. */
    output: () => output,
    /** Resolves with the exit code once the process has ended; at once for SIGSTOP and SIGCONT. */
    async kill(signal = 'SIGKILL') {
      child.kill(signal);
      return signal === 'SIGSTOP' || signal === 'SIGCONT' ? null : (await exited)[0];
    },
    /** Kills the process if it still runs, and starts another on the same port and database. */
    async restart(changedEnv = {}) {
      await server.kill();
      await launch(changedEnv);
    },
    async close() {
      await server.kill(embedded ? 'SIGTERM' : 'SIGKILL');
      await database?.drop();
      rmSync(scratch, { recursive: true, force: true });
    },
  };

  async function launch(changedEnv) {
    const from = output.length;
    const limit = openFiles ? ['sh', '-c', `ulimit -n ${openFiles} && exec "$@"`, 'sh'] : [];
    const [program, ...words] = [...limit, process.execPath, ...nodeArgs, CLI_PATH, command];
    child = spawn(program, [...words, ...firstBootArgs, ...args], {
      stdio: ['ignore', 'pipe', 'pipe'],
      env: {
        ...cleanEnvironment(),
        DATABASE_URL: server.databaseUrl,
        WATCHBILL_DATA_DIR: server.dataDir,
        WATCHBILL_PORT: URL.parse(server.url)?.port ?? '0',
        WATCHBILL_ADMIN_TOKEN: ADMIN_TOKEN,
        WATCHBILL_SECRET_KEY: SECRET_KEY,
        ...env,
        ...changedEnv,
      },
    });
    running.add(child);
    exited = once(child, 'close').finally(() => running.delete(child));
    const url = await new Promise((resolve, reject) => {
      let isReady = false;
      for (const stream of [child.stdout, child.stderr]) {
        stream.setEncoding('utf8').on('data', (text) => {
          output += text;
          const ready =
            !isReady && /Watchbill (?:worker is running|is running at (\S+))\n/.exec(output.slice(from));
          if (!ready) return;
          isReady = true;
          resolve(ready[1] ?? '');
        });
      }
      void exited.then(() => reject(new Error(`watchbill ${command} did not start:\n${output.slice(from)}`)));
    });
    Object.assign(server, apiClient(url), { pid: child.pid });
  }

  await launch({}).catch(async (error) => {
    await server.close();
    throw error;
  });
  return server;
}
