// Runs the server, restarting it when its source changes, behind Vite, which reloads the page.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'vite';
import { settingsFrom } from '../server/src/cli/environment.ts';
import { generate } from './steps.ts';

generate();

// Imported only now, because it needs the generated client.
const { reachPostgres } = await import('../server/src/cli/database.ts');
// Holding Postgres here keeps it up while the server restarts.
const postgres = await reachPostgres(settingsFrom(process.env));
const vite = await (await createServer({ root: 'client', clearScreen: false })).listen();
const url = vite.resolvedUrls?.local[0];
console.error(`Open ${url}. After changing the Prisma or GraphQL schema, run \`pnpm generate\`.`);

const server = spawn(
  process.execPath,
  ['--watch', '--watch-preserve-output', 'server/src/cli/main.ts', 'serve'],
  {
    stdio: 'inherit',
    env: { ...process.env, WATCHBILL_PUBLIC_URL: url, WATCHBILL_DRAIN_SECONDS: '2' },
  },
);
// Vite's own listener would exit before Postgres is stopped.
process.removeAllListeners('SIGTERM');
for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => server.kill(signal));

await once(server, 'exit');
await vite.close();
await postgres.stop();
