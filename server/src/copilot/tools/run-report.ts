// A run as a model is told of it: each error once, servers grouped by their result, and all of it masked and clipped.
import type { Run } from '../../platform/generated/prisma/client.ts';
import type { NodeRun } from '../../runs/history.ts';
import type { CopilotDeps } from '../deps.ts';
import { toJson } from './copilot-tool.ts';
import type { Failure } from '../../platform/errors.ts';
import { asText, type Json } from '../../platform/json.ts';
import { mayReadTyped } from '../../access/policy.ts';
import { hasEnded } from '../../runs/ledger/events.ts';
import { rowsFor } from '../../access/visible-rows.ts';
import { namesInWords } from '../../runs/words.ts';
import type { Actor } from '../../access/actor.ts';
import { hasServers } from '../../runs/plan-tree.ts';
import { isAdHoc } from '../../runs/launch/ad-hoc.ts';
import { clipped } from '../../agents/clipped.ts';

const RESPONSE_CHARS = 6000;
const NODE_OUTPUT_CHARS = 600;
const MAX_NODES = 100;
const MAX_GROUPS = 10;
const MAX_ITEMS = 10_000;
/** For all the groups of a run together. */
const GROUP_CHARS = 12_000;
/** An output is loaded whole before it is clipped. */
const MAX_LOADED_BYTES = 16 * 1024 * 1024;
const TOO_LARGE = '(Too much to load. Use read_run_logs with this node_id.)';

/** The caller has checked that the actor may see the run. */
export async function runReport(
  { db, runs }: CopilotDeps,
  actor: Actor,
  run: Omit<Run, 'output' | 'response'>,
): Promise<Json> {
  const nodes = await runs.nodes(run, '', { offset: 0, limit: MAX_NODES + 1 });
  const told = [run.errorMessage ?? ''];
  let bytes = 0;

  /** A failure is passed up from a server to its node and to the run, and its words need saying only once. */
  function errorOf(error: Failure | null): object | undefined {
    if (!error) return undefined;
    const isTold = told.some(
      (message) => message && (message.includes(error.message) || error.message.includes(message)),
    );
    told.push(error.message);
    return { code: error.code, message: isTold ? undefined : clipped(error.message, NODE_OUTPUT_CHARS) };
  }

  async function outputOf(
    source: Pick<NodeRun, 'readOutput'>,
    size: number,
    chars: number,
  ): Promise<string | undefined> {
    if (bytes + size > MAX_LOADED_BYTES) return TOO_LARGE;
    bytes += size;
    return clipped(asText(await source.readOutput()), chars) || undefined;
  }

  async function serversOf(path: string): Promise<object[]> {
    const all = await runs.outputGroups(run.id, path);
    // The odd ones out are what is being looked for.
    const groups = all
      .toSorted((a, b) => Number(b.status === 'FAILED') - Number(a.status === 'FAILED'))
      .slice(0, MAX_GROUPS);
    const chars = Math.min(
      RESPONSE_CHARS,
      Math.floor(GROUP_CHARS / groups.length / nodes.filter(({ node }) => hasServers(node)).length),
    );
    const reports: object[] = [];
    for (const group of groups) {
      const { servers, status, exitCode, error, stdout, stderr } = group;
      reports.push({
        servers: namesInWords(servers, 30),
        node_id: group.path,
        status,
        exit_code: exitCode || undefined,
        error: errorOf(error),
        output:
          (await outputOf(group, group.outputBytes, chars)) ??
          (stdout.slice(-chars).toWellFormed() || undefined),
        stderr: stderr.slice(-chars).toWellFormed() || undefined,
      });
    }
    const rest = all.filter((group) => !groups.includes(group));
    const others = [...Map.groupBy(rest, ({ status }) => status)].map(([status, same]) => ({
      servers: namesInWords(
        same.flatMap(({ servers }) => servers),
        50,
      ),
      status,
      output: '(Not shown. Use read_run_logs.)',
    }));
    return [...reports, ...others];
  }

  async function nodeReport(node: NodeRun): Promise<object> {
    const { path, kind, status, exitCode, error, record } = node;
    const head = { node_id: path, kind, status, exit_code: exitCode ?? undefined };
    const parts = await runs.nodes(run, path, { offset: 0, limit: MAX_ITEMS });
    const byStatus = Object.fromEntries(
      [...Map.groupBy(parts, (part) => part.status)].map(([each, same]) => [
        each,
        namesInWords(
          same.map(({ nodeId }) => nodeId),
          50,
        ),
      ]),
    );
    if (hasServers(node.node) && parts.length > 0)
      return {
        ...head,
        results: await serversOf(path),
        in_progress: hasEnded(status) ? undefined : byStatus,
      };
    const output = await outputOf(node, record.state.stored?.bytes ?? 0, NODE_OUTPUT_CHARS);
    return { ...head, error: errorOf(error), inside: parts.length > 0 ? byStatus : undefined, output };
  }

  const reports: object[] = [];
  for (const node of nodes.slice(0, MAX_NODES)) reports.push(await nodeReport(node));
  const failed = run.failedPath === null ? null : await runs.node(run, run.failedPath);
  const waits = await rowsFor(db, actor).wait.findMany({
    where: { runId: run.id, closedAt: null },
    select: { path: true, message: true, createdAt: true },
    take: MAX_GROUPS,
  });
  const { response = null } = isAdHoc(run) ? {} : ((await (await runs.result(run.id))?.read()) ?? {});
  return toJson({
    run_id: run.id,
    name: run.name,
    workflow_id: run.workflowId ?? undefined,
    script_id: run.scriptId ?? undefined,
    automation_id: run.automationId ?? undefined,
    status: run.status,
    tolerated_failures: run.toleratedFailures || undefined,
    failed_cleanups: run.failedCleanups === null ? undefined : clipped(run.failedCleanups, 2000),
    source: run.source,
    rerun_of: run.rerunOf ?? undefined,
    started_at: run.startedAt,
    finished_at: run.finishedAt,
    inputs: mayReadTyped(actor, run) ? clipped(run.inputs, RESPONSE_CHARS) : undefined,
    failure: run.errorCode
      ? { code: run.errorCode, message: clipped(run.errorMessage ?? '', 2000) }
      : undefined,
    failed_node: failed
      ? { node_id: failed.path, kind: failed.kind, exit_code: failed.exitCode ?? undefined }
      : undefined,
    open_waits:
      waits.length > 0
        ? waits.map(({ path, message, createdAt }) => ({
            node_id: path,
            question: clipped(message, NODE_OUTPUT_CHARS),
            since: createdAt,
          }))
        : undefined,
    nodes: reports,
    more_nodes: nodes.length > MAX_NODES || undefined,
    response: response === null ? undefined : clipped(response, RESPONSE_CHARS),
  });
}
