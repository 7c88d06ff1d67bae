import type { Failure } from '../../platform/errors.ts';
import type { JsonObject } from '../../platform/json.ts';
import { PAGE_INFO } from './api.ts';
import { exitCodeFor, finishRun, openWaitsOf, readRun, RESULT_FIELDS, type RunResult } from './follow.ts';
import { assignedInputs, completeInputs, type InputField } from './inputs.ts';
import { choose } from './prompts.ts';
import { eventsOf, LogPrinter } from './run-events.ts';
import type { Session } from './session.ts';
import { durationText, err, isInteractive, out, timeText } from './terminal.ts';
import { answerOneOf, type AnswerOptions, describeWait, type Wait, WAIT_FIELDS } from './waits.ts';

type Timed = { status: string; startedAt: string | null; finishedAt: string | null };
type RunRow = Timed & { id: string; name: string; source: string; createdAt: string };
type NodeRow = Timed & { nodeId: string; kind: string; exitCode: number | null; error: Failure | null };

export async function listRuns(
  { api, show }: Session,
  options: { workflow?: string; automation?: string; status?: string; search?: string; limit: number },
): Promise<void> {
  const { workflow, automation, status, search, limit } = options;
  const runs = await api.list<RunRow>(
    `query ($first: Int, $after: String, $workflow: ID, $automation: ID, $status: RunStatus, $search: String) {
      page: runs(first: $first, after: $after, workflowId: $workflow, automationId: $automation, status: $status, search: $search) {
        nodes { id name workflowId automationId status source createdAt startedAt finishedAt error { code message } }
        ${PAGE_INFO}
      }
    }`,
    { workflow, automation, status: status?.toUpperCase(), search },
    limit,
  );
  show(runs, () => {
    if (runs.length === 0) return err.line('No runs.');
    out.table(
      ['id', 'name', 'status', 'source', 'created', 'took'],
      runs.map((run) => [
        run.id,
        run.name,
        out.status(run.status),
        run.source.toLowerCase(),
        timeText(run.createdAt),
        durationText(run.startedAt, run.finishedAt),
      ]),
    );
  });
}

export async function showRun({ api, show }: Session, id: string): Promise<void> {
  const run = await readRun<RunResult & { nodes: NodeRow[]; waits: Wait[] }>(
    api,
    id,
    `${RESULT_FIELDS} inputs waits { ${WAIT_FIELDS} }
     nodes { nodeId kind status exitCode startedAt finishedAt output error { code message } }`,
  );
  show(run, () => {
    out.line(`${out.paint('bold', run.name)}  ${out.status(run.status)}  ${timeText(run.createdAt)}\n`);
    out.table(
      ['node', 'kind', 'status', 'took', 'error'],
      run.nodes.map(({ nodeId, kind, status, startedAt, finishedAt, error }) => [
        nodeId,
        kind,
        out.status(status),
        durationText(startedAt, finishedAt),
        error?.message ?? '',
      ]),
    );
    for (const wait of run.waits) describeWait(out, wait);
    if (run.response) out.line(`\n${run.response}`);
  });
}

export async function answerRun(session: Session, id: string, options: AnswerOptions): Promise<void> {
  await answerOneOf(session, await openWaitsOf(session.api, id), options);
}

export async function cancelRun({ api, show }: Session, runId: string): Promise<void> {
  const { cancelRun } = await api.command<{ cancelRun: { run: { id: string; status: string } } }>(
    `mutation ($commandId: ID!, $runId: ID!) { cancelRun(commandId: $commandId, runId: $runId) { run { id status } } }`,
    { runId },
  );
  show(cancelRun.run, () => out.line(`Asked the run to stop. It is ${cancelRun.run.status.toLowerCase()}.`));
}

export async function rerun(
  session: Session,
  runId: string,
  options: { set?: string[]; fromFailure?: boolean; detach?: boolean },
): Promise<void> {
  const { api } = session;
  const { fromFailure = false } = options;
  const previewWith = async (inputs: JsonObject) => {
    const { preview } = await api.request<{
      preview: { fields: InputField[]; kept: string[]; toRun: string[] };
    }>(
      `query ($runId: ID!, $fromFailure: Boolean, $inputs: JSON) {
        preview: previewRerun(runId: $runId, fromFailure: $fromFailure, inputs: $inputs) {
          fields { id type label missing } kept toRun
        }
      }`,
      { runId, fromFailure, inputs },
    );
    return preview;
  };
  const given = assignedInputs(options.set ?? [], (await previewWith({})).fields);
  // A changed input can change what is kept.
  const plan = await previewWith(given);
  err.line(`Will run: ${plan.toRun.join(', ') || 'nothing'}\nKept: ${plan.kept.join(', ') || 'nothing'}`);
  const choices = [
    { value: 'yes', label: 'Re-run' },
    { value: 'no', label: 'Leave it' },
  ];
  if (isInteractive && (await choose('Go ahead?', choices)) === 'no') return;
  const { rerun } = await api.command<{ rerun: { run: { id: string } } }>(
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
  const { lastSeq } = await readRun<{ lastSeq: number }>(api, runId, 'lastSeq');
  if (!follow && lastSeq === 0) return;
  const logs = new LogPrinter(out);
  const isWanted = (path: string) =>
    node === undefined || (path.startsWith(node) && /^($|[/[])/.test(path.slice(node.length)));
  for await (const event of eventsOf(api, runId)) {
    if (event.type === 'LogAppended' && isWanted(event.path)) {
      const { type, ...entry } = event;
      if (json) out.json(entry);
      // One node's own log needs no prefix, and can be piped on as the script wrote it.
      else if (event.path === node) (event.stream === 'STDOUT' ? out : err).write(event.text);
      else await logs.print(event);
      await out.drained();
    }
    if (follow && event.type === 'RunStatusChanged') process.exitCode = exitCodeFor(event.runStatus);
    if (!follow && event.seq >= lastSeq) break;
  }
  logs.endLine();
}
