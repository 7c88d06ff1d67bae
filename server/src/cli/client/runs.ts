import { asText, type JsonObject } from '../../platform/json.ts';
import { isWithin, LogLines } from '../../runs/log-lines.ts';
import { isReplyTooLarge, PAGE_INFO } from './api.ts';
import {
  exitCodeFor,
  finishRun,
  openWaitsOf,
  printFailedCleanups,
  readNodeOutput,
  readRun,
  RESULT_FIELDS,
} from './follow.ts';
import { assignedInputs, completeInputs, INPUT_FIELDS, type InputField } from './inputs.ts';
import { choose } from './prompts.ts';
import { eventsOf } from './run-events.ts';
import { STATUS_FIELDS, statusText } from './run-status.ts';
import type { Session } from './session.ts';
import { durationText, err, isInteractive, out, timeText } from './terminal.ts';
import {
  answerOneOf,
  describeWait,
  firstWithSurroundings,
  listWaits,
  WAIT_FIELDS,
  type AnswerOptions,
} from './waits.ts';
import { parseOrRefuse } from '../../platform/parse.ts';
import { durationMs, durationSchema } from '../../platform/duration.ts';

export async function listRuns(
  { api, show }: Session,
  options: {
    workflow?: string;
    automation?: string;
    status?: string;
    search?: string;
    server?: string;
    since?: string;
    limit: number;
  },
): Promise<void> {
  const { workflow, automation, status, search, server, limit } = options;
  const since =
    options.since && new Date(Date.now() - durationMs(parseOrRefuse(durationSchema, options.since)));
  const runs = await api.list(
    `query ($first: Int, $after: String, $workflow: ID, $automation: ID, $status: RunStatus, $search: String, $server: String, $since: DateTime) {
      page: runs(first: $first, after: $after, workflowId: $workflow, automationId: $automation, status: $status, search: $search, server: $server, since: $since) {
        nodes { id name workflowId automationId ${STATUS_FIELDS} source createdAt startedAt finishedAt error { code message } }
        ${PAGE_INFO}
      }
    }`,
    { workflow, automation, status: status?.toUpperCase(), search, server, since },
    limit,
  );
  show(runs, () => {
    if (runs.length === 0) return err.line('No runs.');
    out.table(
      ['id', 'name', 'status', 'source', 'created', 'took'],
      runs.map((run) => [
        run.id,
        run.name,
        statusText(out, run),
        run.source.toLowerCase(),
        timeText(run.createdAt),
        durationText(run.startedAt, run.finishedAt),
      ]),
    );
  });
}

export async function showRun(session: Session, id: string, options: { node?: string }): Promise<void> {
  if (options.node !== undefined) return showOutput(session, id, options.node);
  const { api, json, show } = session;
  const read = (output: 'output' | '') =>
    readRun(
      api,
      id,
      `${RESULT_FIELDS} inputs waits { ${WAIT_FIELDS} } reruns { id ${STATUS_FIELDS} }
     keptAnswers: answeredWaits { path keptFrom answeredBy { name } }
     nodes {
       nodeId kind status toleratedFailures toleratedOutOf waitingFor exitCode startedAt finishedAt ${output}
       error { code message }
     }`,
    );
  const run = await read(json ? 'output' : '').catch((error: unknown) => {
    if (!isReplyTooLarge(error)) throw error;
    err.line("The nodes' outputs pass 32 MB together, so they are left out. Read each with --node <path>.");
    return read('');
  });
  run.waits = await firstWithSurroundings(api, run.waits);
  run.keptAnswers = run.keptAnswers.filter(({ keptFrom }) => keptFrom);
  show(run, () => {
    out.line(`${out.paint('bold', run.name)}  ${statusText(out, run)}  ${timeText(run.createdAt)}`);
    if (run.cancelledBy) out.line(`Cancelled by ${run.cancelledBy.name}.`);
    for (const rerun of run.reruns) out.line(`Re-run as ${rerun.id}: ${statusText(out, rerun)}`);
    for (const { path, answeredBy } of run.keptAnswers)
      out.line(`${path} keeps the answer of ${answeredBy?.name}.`);
    out.line();
    out.table(
      ['node', 'kind', 'status', 'took', 'error'],
      run.nodes.map((node) => [
        node.nodeId,
        node.kind,
        statusText(out, node),
        durationText(node.startedAt, node.finishedAt),
        node.error?.message ?? '',
      ]),
    );
    printFailedCleanups(out, run);
    for (const wait of run.waits) describeWait(out, wait);
    if (run.response) out.line(`\n${run.response}`);
  });
}

async function showOutput({ api, show }: Session, id: string, path: string): Promise<void> {
  const node = await readNodeOutput(api, id, path);
  show(node, () => (node.outputNote ? err.line(node.outputNote) : out.line(asText(node.output))));
}

export async function answerRun(session: Session, id: string, options: AnswerOptions): Promise<void> {
  const open = await listWaits(session.api, { runId: id });
  // With none, the run itself says whether it exists.
  await answerOneOf(session, open.length > 0 ? open : await openWaitsOf(session.api, id), options);
}

export async function cancelRun({ api, show }: Session, runId: string): Promise<void> {
  const before = await readRun(api, runId, 'status cleaningUp cancelledBy { name } finishedAt');
  if (before.cleaningUp && isInteractive) {
    err.line(
      `It is cleaning up after a cancel${before.cancelledBy ? ` by ${before.cancelledBy.name}` : ''}.`,
    );
    const choices = [
      { value: 'no', label: 'Let it finish' },
      { value: 'yes', label: 'Stop the cleanup', hint: 'what it undoes may stay half done' },
    ];
    if ((await choose('Cancel again?', choices)) === 'no') return;
  }
  const { cancelRun } = await api.command(
    `mutation ($commandId: ID!, $runId: ID!, $stopCleanup: Boolean) {
      cancelRun(commandId: $commandId, runId: $runId, stopCleanup: $stopCleanup) { run { id ${STATUS_FIELDS} } }
    }`,
    { runId, stopCleanup: before.cleaningUp },
  );
  show(cancelRun.run, () => {
    if (before.finishedAt) out.line(`The run had already ended: ${statusText(out, before)}`);
    else if (before.cleaningUp)
      out.line('Asked the run to stop the cleanup nodes in progress. Later ones still start.');
    else out.line('Asked the run to stop. Its cleanup nodes still run, and a second cancel would stop them.');
  });
}

interface RerunPreview {
  fields: InputField[];
  kept: string[];
  toRun: string[];
  targets: { servers: string[] }[];
  earlierAnswers: { path: string; answeredBy: string | null; askedAgainBecause: string | null }[];
}

function describeRerun({ toRun, kept, targets, earlierAnswers }: RerunPreview): void {
  err.line(`Will run: ${toRun.join(', ') || 'nothing'}\nKept: ${kept.join(', ') || 'nothing'}`);
  const servers = new Set(targets.flatMap((target) => target.servers));
  if (servers.size > 0) err.line(`Servers: ${[...servers].join(', ')}`);
  for (const { path, answeredBy, askedAgainBecause } of earlierAnswers) {
    const answer = `${path}: the answer${answeredBy ? ` of ${answeredBy}` : ''}`;
    err.line(askedAgainBecause ? `${answer} is asked for again. ${askedAgainBecause}` : `${answer} is kept.`);
  }
}

export async function rerun(
  session: Session,
  runId: string,
  options: { set?: string[]; fromFailure?: boolean; detach?: boolean },
): Promise<void> {
  const { api } = session;
  const { fromFailure = false } = options;
  const previewWith = async (inputs: JsonObject) => {
    const { preview } = await api.request(
      `query ($runId: ID!, $fromFailure: Boolean, $inputs: JSON) {
        preview: previewRerun(runId: $runId, fromFailure: $fromFailure, inputs: $inputs) {
          fields { ${INPUT_FIELDS} missing } kept toRun targets { servers }
          earlierAnswers { path answeredBy askedAgainBecause }
        }
      }`,
      { runId, fromFailure, inputs },
    );
    return preview;
  };
  const given = assignedInputs(options.set ?? [], (await previewWith({})).fields);
  // A changed input can change what is kept.
  const plan = await previewWith(given);
  describeRerun(plan);
  const choices = [
    { value: 'yes', label: 'Re-run' },
    { value: 'no', label: 'Leave it' },
  ];
  if (isInteractive && (await choose('Go ahead?', choices)) === 'no') return;
  const { rerun } = await api.command(
    `mutation ($commandId: ID!, $runId: ID!, $inputs: JSON, $fromFailure: Boolean) {
      rerun(commandId: $commandId, runId: $runId, inputs: $inputs, fromFailure: $fromFailure) { run { id } }
    }`,
    { runId, fromFailure, inputs: await completeInputs(api.url, given, plan.fields) },
  );
  await finishRun(session, rerun.run.id, options);
}

export async function printLogs(
  { api, json }: Session,
  runId: string,
  { follow, node }: { follow?: boolean; node?: string },
): Promise<void> {
  const { lastSeq } = await readRun(api, runId, 'lastSeq');
  if (!follow && lastSeq === 0) return;
  const lines = new LogLines((prefix, isStderr) => out.paint(isStderr ? 'yellow' : 'dim', prefix));
  for await (const event of eventsOf(api, runId)) {
    if (event.type === 'LogAppended' && isWithin(event.path, node ?? '')) {
      const { type, ...entry } = event;
      const isStderr = event.stream === 'STDERR';
      if (json) out.json(entry);
      // One node's own log needs no prefix, and can be piped on as the script wrote it.
      else if (event.path === node) (isStderr ? err : out).write(event.text);
      else out.write(lines.push({ ...entry, isStderr }));
      await out.drained();
    }
    if (event.type === 'NodeStatusChanged') out.write(lines.end(event.path));
    if (follow && event.type === 'RunStatusChanged') process.exitCode = exitCodeFor(event.runStatus);
    if (!follow && event.seq >= lastSeq) break;
  }
  out.write(lines.end());
}
