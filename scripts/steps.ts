import { spawnSync, type StdioOptions } from 'node:child_process';
import { hash } from 'node:crypto';
import { existsSync, globSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';

const STAMPS = 'node_modules/.cache/watchbill';

/** Runs a program in this terminal, and ends this script if it fails. */
export function run(
  program: string,
  args: string[],
  env: NodeJS.ProcessEnv = {},
  stdio: StdioOptions = 'inherit',
): void {
  const { status, error } = spawnSync(program, args, { stdio, env: { ...process.env, ...env } });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

interface Step {
  doing: string;
  inputs: string[];
  output: string;
  program: string;
  args: string[];
}

/** Skips a step whose output is there and whose inputs are as they were when it last ran. */
function runIfStale({ doing, inputs, output, program, args }: Step): void {
  const files = globSync([...inputs, 'pnpm-lock.yaml'], { exclude: ['**/generated/**'] }).sort();
  const state = hash('sha256', files.map((file) => `${file} ${contentHashOf(file)}`).join('\n'));
  const stamp = `${STAMPS}/${encodeURIComponent(output)}`;
  if (existsSync(output) && existsSync(stamp) && readFileSync(stamp, 'utf8') === state) return;
  console.error(`${doing}…`);
  // Stdin and stdout belong to the command that follows.
  run(program, args, {}, ['ignore', process.stderr.fd, process.stderr.fd]);
  mkdirSync(STAMPS, { recursive: true });
  writeFileSync(stamp, state);
}

function contentHashOf(path: string): string {
  return statSync(path).isFile() ? hash('sha256', readFileSync(path)) : '';
}

export function generate(): void {
  runIfStale({
    doing: 'Generating the database client and the GraphQL schema',
    inputs: ['prisma/schema/*', 'server/src/**/*.ts', 'scripts/generate.ts'],
    output: 'server/src/platform/generated',
    program: process.execPath,
    args: ['scripts/generate.ts'],
  });
}

export function buildClient(): void {
  runIfStale({
    doing: 'Building the web app',
    inputs: ['client/*.*', 'client/{src,public}/**/*.*', 'server/src/library/yaml-scalars.ts'],
    output: 'client/dist/index.html',
    program: 'vite',
    args: ['build', 'client', '--logLevel', 'warn'],
  });
}
