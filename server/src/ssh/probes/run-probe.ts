import { randomBytes } from 'node:crypto';
import { AppError } from '../../platform/errors.ts';
import { type JsonObject, mapLeaves } from '../../platform/json.ts';
import { Masker } from '../../vault/masker.ts';
import type { Target } from '../../vault/targets.ts';
import type { Pool } from '../pool.ts';
import { runScript } from '../run-script.ts';
import { type ProbeName, PROBES } from './probes.ts';

const MAX_PRINTED_LENGTH = 2 * 1024 * 1024;
const MAX_TEXT_LENGTH = 200;

export async function runProbe(
  pool: Pool,
  target: Target,
  name: ProbeName,
  timeoutMs: number,
): Promise<JsonObject> {
  const { commands, read } = PROBES[name];
  const masker = new Masker();
  const found = read(await runCommands(pool, target, { name, commands, masker, timeoutMs }));
  // Masked after it is read, or a password such as 1024 would spoil the numbers.
  return mapLeaves(found, (leaf) =>
    typeof leaf === 'string'
      ? masker
          .text(leaf)
          .slice(0, MAX_TEXT_LENGTH)
          .replaceAll(/\p{Cc}/gu, '?')
          .toWellFormed()
      : leaf,
  ) as JsonObject;
}

export async function readCrontab(pool: Pool, target: Target, timeoutMs: number): Promise<string> {
  const commands = { table: 'crontab -l', complaint: 'crontab -l 2>&1 >/dev/null' };
  const { table = '', complaint = '' } = await runCommands(pool, target, {
    name: 'crontab',
    commands,
    masker: new Masker(),
    timeoutMs,
  });
  if (table) return table;
  throw new AppError(
    'no_crontab',
    `${target.displayName} gave no crontab: ${complaint.trim().slice(-MAX_TEXT_LENGTH) || 'it is empty'}`,
  );
}

/** Gives what each printed. Throws `timeout` after `timeoutMs`, which includes the time to connect. */
async function runCommands(
  pool: Pool,
  target: Target,
  {
    name,
    commands,
    masker,
    timeoutMs,
  }: { name: string; commands: Record<string, string>; masker: Masker; timeoutMs: number },
): Promise<Record<string, string>> {
  // Any account on the server can name a process or a mount, so a heading must be one that it cannot guess.
  const mark = `watchbill-${randomBytes(8).toString('hex')}`;
  const source = [
    'set +e; export LC_ALL=C PATH="$PATH:/usr/sbin:/sbin"',
    ...Object.values(commands).map((command) => `echo ${mark}; {\n${command}\n} 2>/dev/null`),
    'exit 0',
  ].join('\n');

  const stopping = new AbortController();
  const stop = (code: string, problem: string) =>
    stopping.abort(new AppError(code, `The ${name} probe ${problem} on ${target.displayName}.`));
  const timer = setTimeout(() => stop('timeout', `did not finish within ${timeoutMs / 1000}s`), timeoutMs);
  const printed = { stdout: '', stderr: '' };
  const { exitCode } = await runScript(pool, {
    source,
    language: 'sh',
    env: {},
    target,
    sudo: false,
    masker,
    signal: stopping.signal,
    beforeStart: async () => {},
    async onOutput(stream, text) {
      if (printed[stream].length + text.length > MAX_PRINTED_LENGTH)
        stop('output_too_large', 'printed more than 2 MB');
      else printed[stream] += text;
    },
  })
    .catch((error: unknown) => Promise.reject(stopping.signal.reason ?? error))
    .finally(() => clearTimeout(timer));

  const [, ...sections] = printed.stdout.split(`${mark}\n`);
  const headings = Object.keys(commands);
  if (exitCode !== 0 || sections.length !== headings.length) {
    const said = masker.text(printed.stderr).trim().slice(-MAX_TEXT_LENGTH) || 'it ended early';
    throw new AppError(
      'shell_failed',
      `Signed in to ${target.displayName}, but a script failed to run: ${said}`,
    );
  }
  return Object.fromEntries(headings.map((heading, index) => [heading, sections[index] ?? '']));
}
