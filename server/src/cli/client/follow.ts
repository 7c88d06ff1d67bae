import { AppError, notFound } from '../../platform/errors.ts';
import { watchbillCommand } from '../../platform/own-command.ts';
import { failuresInWords, statusInWords } from '../../runs/words.ts';
import type { Api } from './api.ts';
import { EXIT } from './exit-codes.ts';
import { eventsOf, LogPrinter, type RunEvent } from './run-events.ts';
import { STATUS_FIELDS, statusText } from './run-status.ts';
import type { Session } from './session.ts';
import { durationText, err, isInteractive, out, type Output } from './terminal.ts';
import { askAnswer, describeWait, sendAnswer, type Wait, WAIT_FIELDS, withSurroundings } from './waits.ts';
import type { DataOf } from './documents.ts';

export const RESULT_FIELDS =
  `id name ${STATUS_FIELDS} createdAt finishedAt output response error { code message }
  cancelledBy { name } failedCleanups { path error { code message } }` as const;

export type RunResult = RunWith<typeof RESULT_FIELDS>;

export type RunWith<Fields extends string> =
  DataOf<`{ run(id: "") { ${Fields} } }`> extends { run: infer Run } ? NonNullable<Run> : never;

const NODE_OUTPUT =
  'query ($id: ID!, $path: String!) { run(id: $id) { node(path: $path) { path status output outputNote } } }';
type NodeOutput = NonNullable<NonNullable<DataOf<typeof NODE_OUTPUT>['run']>['node']>;

export async function readRun<const Fields extends string>(
  api: Api,
  id: string,
  fields: Fields,
): Promise<RunWith<Fields>> {
  const { run } = (await api.request(`query ($id: ID!) { run(id: $id) { ${fields} } }`, { id })) as {
    run: RunWith<Fields> | null;
  };
  if (!run) throw notFound('run', id);
  return run;
}

export async function readNodeOutput(api: Api, id: string, path: string): Promise<NodeOutput> {
  const { run } = await api.request(NODE_OUTPUT, { id, path });
  if (!run) throw notFound('run', id);
  if (!run.node) throw notFound('node in this run named', path);
  return run.node;
}

export async function openWaitsOf(api: Api, runId: string): Promise<Wait[]> {
  return (await readRun(api, runId, `waits { ${WAIT_FIELDS} }`)).waits;
}

export function exitCodeFor(status: string): number {
  return status === 'SUCCEEDED' ? 0 : status === 'CANCELLED' ? EXIT.cancelled : EXIT.failed;
}

/** Follows a run that this command started, prints its response, and sets the exit code by its outcome. */
export async function finishRun(
  { api, show }: Session,
  runId: string,
  { detach }: { detach?: boolean },
): Promise<void> {
  if (detach) return show({ id: runId }, () => out.line(runId));
  const run = await watchRun(api, runId);
  show(run, () => run.response && out.line(run.response));
  process.exitCode = exitCodeFor(run.status);
}

/** Shows a run until it ends. Ctrl-C ends the command, and says that the run goes on. */
export async function watchRun(api: Api, runId: string): Promise<RunResult> {
  const leave = () => {
    err.line(
      `\nThe run goes on. Follow it with \`${watchbillCommand()} logs -f ${runId}\`, or \`${watchbillCommand()} runs cancel\` it.`,
    );
    process.exit(EXIT.interrupted);
  };
  process.once('SIGINT', leave);
  try {
    return await showProgress(api, runId);
  } catch (error) {
    if (error instanceof AppError && error.code === 'interrupted') leave();
    throw error;
  } finally {
    process.off('SIGINT', leave);
  }
}

/** Prints progress and the log on stderr. At a terminal, the run's waits are answered in place. */
async function showProgress(api: Api, runId: string): Promise<RunResult> {
  err.line(err.paint('dim', `${api.url}/runs/${runId}`));
  void tellOfHold(api);
  const logs = new LogPrinter(err);
  const startedAt = new Map<string, string>();
  for await (const event of eventsOf(api, runId)) {
    if (event.type === 'LogAppended') {
      await logs.print(event);
      continue;
    }
    logs.endLine();
    const progress = progressOf(event, startedAt);
    if (progress) err.line(progress);
    if (event.type === 'WaitOpened') await attend(api, runId, event);
  }
  const run = await readRun(api, runId, RESULT_FIELDS);
  const outcome = `${run.name} ${run.status.toLowerCase()} in ${durationText(run.createdAt, run.finishedAt)}`;
  const failure = run.error ? `: ${run.error.message} (${run.error.code})` : '';
  err.line(statusText(err, run, [outcome, failuresInWords(run)].filter(Boolean).join(', ')) + failure);
  printFailedCleanups(err, run);
  return run;
}

export function printFailedCleanups(output: Output, { failedCleanups }: RunResult): void {
  for (const { path, error } of failedCleanups)
    output.line(`${output.status('FAILED', `The cleanup node ${path} did not finish:`)} ${error.message}`);
}

/** Otherwise the command would seem to hang. Following the run reports any trouble with the server. */
export async function tellOfHold(api: Api): Promise<void> {
  const reply = await api.request('{ hold { backupMadeAt } }').catch(() => undefined);
  if (reply?.hold)
    err.line(err.paint('yellow', 'Watchbill is on hold after a restore. The run waits for its release.'));
}

function progressOf(event: RunEvent, startedAt: Map<string, string>): string | undefined {
  if (event.type === 'CancelRequested')
    return err.paint(
      'yellow',
      `Cancelled${event.cancelledBy ? ` by ${event.cancelledBy}` : ''}. Cleaning up…`,
    );
  if (event.type === 'WaitAnswered' || event.type === 'InterruptCancelled') {
    return err.paint('dim', `${event.path}: ${event.answeredBy} chose to ${event.decision.toLowerCase()}`);
  }
  if (event.type !== 'NodeStatusChanged') return undefined;
  const { path, nodeStatus: status, attempt, kept, error, at } = event;
  const standing = { ...event, status };
  if (event.waitingFor) return err.paint('dim', `· ${path} is ${statusInWords(standing)}`);
  if (status === 'PENDING' || status === 'WAITING') return undefined;
  if (status === 'RUNNING') {
    if (attempt === null) return undefined;
    startedAt.set(path, at);
    return err.status(status, attempt > 1 ? `${path} (attempt ${attempt})` : path);
  }
  const start = startedAt.get(path);
  startedAt.delete(path);
  const note = kept
    ? 'kept'
    : status === 'SUCCEEDED'
      ? start && durationText(start, at)
      : status.toLowerCase();
  const notes = [note, failuresInWords(standing)].filter(Boolean).join(', ');
  return `${statusText(err, standing, path)} ${err.paint('dim', notes)}${error ? `: ${error.message}` : ''}`;
}

async function attend(
  api: Api,
  runId: string,
  { waitId, seq }: { waitId: string; seq: number },
): Promise<void> {
  const wait = (await openWaitsOf(api, runId)).find(({ id }) => id === waitId);
  if (!wait) return;
  describeWait(err, await withSurroundings(api, wait));
  const answer = isInteractive ? await askWhileOpen(api, runId, wait, seq) : undefined;
  if (answer === 'closed') return;
  if (!answer)
    return err.line(
      err.paint('dim', `Answer in the app, or with \`${watchbillCommand()} runs answer ${runId}\`.`),
    );
  await sendAnswer(api, wait, answer).catch((error: unknown) => {
    // Someone else answered first, or it timed out. The events say which.
    if (!(error instanceof AppError) || error.code !== 'wait_closed') throw error;
    err.line(error.message);
  });
}

/** Takes the prompt away if the wait closes meanwhile: someone else may answer it, or it may time out. */
async function askWhileOpen(api: Api, runId: string, wait: Wait, openedAt: number) {
  const over = new AbortController();
  const watch = async () => {
    for await (const event of eventsOf(api, runId, openedAt, over.signal)) {
      if ('waitId' in event && event.waitId === wait.id) return over.abort();
    }
  };
  // If watching fails, the prompt stays, and the answer reports what is wrong.
  watch().catch(() => {});
  try {
    return await askAnswer(wait, over.signal);
  } catch (error) {
    if (over.signal.aborted) return 'closed';
    throw error;
  } finally {
    over.abort();
  }
}
