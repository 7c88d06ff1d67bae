import { text as readAll } from 'node:stream/consumers';
import { join as quoted } from 'shlex';
import { AppError, type Failure } from '../../platform/errors.ts';
import { asText, type Json } from '../../platform/json.ts';
import { watchbillCommand } from '../../platform/own-command.ts';
import { groupOutcomeInWords, namesInWords } from '../../runs/words.ts';
import type { Api } from './api.ts';
import { EXIT, usageError } from './exit-codes.ts';
import { readNodeOutput, readRun, tellOfHold } from './follow.ts';
import { choose } from './prompts.ts';
import { eventsOf, LogPrinter } from './run-events.ts';
import type { Session } from './session.ts';
import { err, isInteractive, out } from './terminal.ts';

interface ExecOptions {
  tag?: string;
  server?: string[];
  retry?: string;
  sudo?: boolean;
  language?: string;
  concurrency?: number;
  timeout?: string;
  yes?: boolean;
  quiet?: boolean;
  detach?: boolean;
}

interface Group {
  servers: string[];
  path: string;
  status: string;
  exitCode: number | null;
  output: Json;
  outputIsLong?: boolean;
  stdout: string;
  stderr: string;
  error: Failure | null;
}

const MOST_NAMED = 50;
const RESULT_FIELDS = `id status error { code message } outputGroups {
  servers path status exitCode output: shortOutput outputIsLong stdout stderr error { code message } }`;

export async function exec(session: Session, words: string[], options: ExecOptions): Promise<void> {
  const { api, show } = session;
  if (options.retry && words.length > 0)
    throw usageError('--retry repeats the same command, so give no other.');
  const id = options.retry ? await retry(api, options.retry) : await start(api, words, options);
  if (options.detach) return show({ id }, () => out.line(id));
  await follow(api, id, options);

  const run = await readRun(api, id, RESULT_FIELDS);
  const groups = run.outputGroups;
  for (const group of groups) await completeOutput(api, id, group);
  show(run, () => groups.forEach(printGroup));

  const servers = groups.flatMap((group) => group.servers);
  const failed = groups.flatMap((group) => (group.status === 'SUCCEEDED' ? [] : group.servers));
  const isWhole = run.status === 'SUCCEEDED' && failed.length === 0;
  err.line(
    err.status(
      isWhole ? 'SUCCEEDED' : 'FAILED',
      `${servers.length - failed.length} of ${servers.length} succeeded`,
    ),
  );
  if (servers.length === 0 && run.error) err.line(run.error.message);
  if (!isWhole)
    err.line(err.paint('dim', `Repeat it on the others with \`${watchbillCommand()} exec --retry ${id}\`.`));
  process.exitCode = isWhole ? 0 : run.status === 'CANCELLED' ? EXIT.cancelled : EXIT.failed;
}

async function start(api: Api, words: string[], options: ExecOptions): Promise<string> {
  const { tag, server: servers, sudo, language, concurrency, timeout } = options;
  if (tag === undefined && !servers) throw usageError('Say where it runs, with --tag or --server.');
  const run = await sourceOf(words);
  const { found } = await api.request(
    `query ($tag: String, $servers: [String!]) {
      found: matchingServers(tag: $tag, servers: $servers) { displayName qualifiedName }
    }`,
    { tag, servers },
  );
  const names = found.map(({ displayName }) => displayName);
  err.line(`${counted(names)}${sudo ? ', as root' : ''}: ${namesInWords(names, MOST_NAMED)}`);
  if (isInteractive && !options.yes) await confirm(`Run it on ${counted(names)}?`);

  const expectedServers = found.map(({ qualifiedName }) => qualifiedName);
  const { receipt } = await api.command(
    `mutation ($commandId: ID!, $input: AdHocInput!) {
      receipt: runAdHoc(commandId: $commandId, input: $input) { run { id } }
    }`,
    { input: { run, tag, servers, expectedServers, sudo, language, concurrency, timeout } },
  );
  return receipt.run.id;
}

/** One word is a line for the shell. Several stay the words that they are, so a path with a space is never split. */
async function sourceOf(words: string[]): Promise<string> {
  if (words.length > 1) return quoted(words);
  const source = words[0] ?? (process.stdin.isTTY ? '' : await readAll(process.stdin));
  if (source.trim() === '') throw usageError('Give a command after --, or a script on stdin.');
  return source;
}

async function confirm(question: string): Promise<void> {
  const choices = [
    { value: 'run', label: 'Run' },
    { value: 'stop', label: 'Stop' },
  ];
  if ((await choose(question, choices)) === 'stop') throw new AppError('interrupted', 'Nothing was run.');
}

async function retry(api: Api, runId: string): Promise<string> {
  if (!(await readRun(api, runId, 'adHoc { sudo }')).adHoc)
    throw usageError(`That is not an ad-hoc run. Use \`${watchbillCommand()} runs rerun\`.`);
  const { receipt } = await api.command(
    `mutation ($commandId: ID!, $runId: ID!) {
      receipt: rerun(commandId: $commandId, runId: $runId, fromFailure: true) { run { id } }
    }`,
    { runId },
  );
  return receipt.run.id;
}

/** Ctrl-C stops the command on the servers, as it would over ssh. A second one leaves without waiting for that. */
async function follow(api: Api, runId: string, { quiet }: ExecOptions): Promise<void> {
  err.line(err.paint('dim', `${api.url}/runs/${runId}`));
  void tellOfHold(api);
  const logs = new LogPrinter(err);
  const cancel = () => {
    logs.endLine();
    err.line(err.paint('yellow', 'Stopping it on the servers…'));
    api
      .command(
        `mutation ($commandId: ID!, $runId: ID!) { cancelRun(commandId: $commandId, runId: $runId) { duplicate } }`,
        { runId },
      )
      .catch((error: Error) => err.line(`It could not be stopped: ${error.message}`));
  };
  process.once('SIGINT', cancel);
  for await (const event of eventsOf(api, runId)) {
    if (event.type === 'LogAppended' && !quiet)
      await logs.print({ ...event, path: event.path.replace(/^.*\[|\]$/g, '') });
  }
  logs.endLine();
  process.off('SIGINT', cancel);
}

/** Long outputs are read one by one, because together they may not fit in a reply. */
async function completeOutput(api: Api, runId: string, group: Group): Promise<void> {
  if (group.outputIsLong) group.output = (await readNodeOutput(api, runId, group.path)).output;
  delete group.outputIsLong;
}

function printGroup(group: Group): void {
  const { servers, status, output, stdout, stderr, exitCode, error } = group;
  const outcome = status === 'SUCCEEDED' ? '' : `, ${groupOutcomeInWords(group)}`;
  out.line(out.status(status, `${namesInWords(servers, MOST_NAMED)} (${servers.length}${outcome})`));
  // With an exit code, the error only repeats that and the end of stderr.
  const parts = [asText(output), stdout, stderr, exitCode === null ? (error?.message ?? '') : ''];
  for (const part of parts.filter(Boolean)) out.line(part.replace(/\n$/, ''));
  out.line();
}

function counted({ length }: string[]): string {
  return `${length} ${length === 1 ? 'server' : 'servers'}`;
}
