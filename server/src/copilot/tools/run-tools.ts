import { z } from 'zod';
import { clipped } from '../../agents/clipped.ts';
import { notFound } from '../../platform/errors.ts';
import type { Run } from '../../platform/generated/prisma/client.ts';
import { RunStatus } from '../../platform/generated/prisma/enums.ts';
import { parseJson, type Json, type JsonObject } from '../../platform/json.ts';
import { openFailure } from '../launches/open-failure.ts';
import { type CopilotTool, type CopilotToolContext, defineCopilotTool, toJson } from './copilot-tool.ts';
import { rowsFor } from '../../access/visible-rows.ts';
import { runReport } from './run-report.ts';
import { durationMs, durationSchema } from '../../platform/duration.ts';
import { namesInWords } from '../../runs/words.ts';
import { excerptsOf, type Excerpt } from '../../runs/log-excerpt.ts';
import { timeSchema } from '../../automations/triggers/kind.ts';
import { parseOrRefuse } from '../../platform/parse.ts';

const LOG_TAIL_CHARS = 6000;
const ERROR_CHARS = 300;
const timeField = z.string().optional().describe('An ISO time with its zone, or a time ago such as 24h.');

const runId = z.string();

/** Looking into an open failure makes it the one that the thread's next proposal can offer to re-run. */
async function lookInto(
  id: string,
  { db, turn }: CopilotToolContext,
): Promise<Omit<Run, 'output' | 'response'>> {
  const run = await rowsFor(db, turn.actor).run.findUnique({
    where: { id },
    omit: { output: true, response: true },
  });
  if (!run) throw notFound('run', id);
  if (!turn.link && (await openFailure(db, id)))
    await turn.change((change) => change.set({ failedRunId: id }));
  return run;
}

async function report({ run_id }: { run_id: string }, context: CopilotToolContext): Promise<Json> {
  return runReport(context, context.turn.actor, await lookInto(run_id, context));
}

const listRuns = defineCopilotTool({
  name: 'list_runs',
  mode: 'RESEARCH',
  label: 'List runs',
  description:
    "Lists runs, newest first. Filter by status, server or time to be sure of their errors' messages.",
  parameters: z.strictObject({
    workflow_id: z.string().optional(),
    script_id: z.string().optional(),
    automation_id: z.string().optional(),
    status: z.enum(RunStatus).optional(),
    server: z.string().optional().describe('One that the run reached.'),
    since: timeField,
    until: timeField,
    limit: z.int().min(1).max(50).default(10),
  }),
  remembered(text) {
    const { runs } = parseJson<{ runs: JsonObject[] }>(text);
    return JSON.stringify({ runs: runs.map(({ error: _quotesLogs, ...run }) => run) });
  },
  async execute(args, { db, runs: engine, clock, turn }) {
    const [since, until] = [args.since, args.until].map((text) =>
      text ? timeIn(text, clock.now()) : undefined,
    );
    const filter = {
      workflowId: args.workflow_id,
      scriptId: args.script_id,
      automationId: args.automation_id,
      status: args.status,
      server: args.server,
      since,
      until,
    };
    const runs = await rowsFor(db, turn.actor).run.findMany({
      where: await engine.matching(turn.actor, filter),
      select: {
        id: true,
        name: true,
        workflowId: true,
        scriptId: true,
        status: true,
        source: true,
        toleratedFailures: true,
        errorCode: true,
        errorMessage: true,
        automationId: true,
        failedPath: true,
        createdAt: true,
      },
      orderBy: { id: 'desc' },
      take: args.limit,
    });
    // A message can quote a log, which costs the turn its launch. So one that could launch gets it only by asking for trouble.
    const givesMessages =
      (await turn.refresh()) !== 'EXECUTION' || Boolean(args.status ?? args.server ?? since ?? until);
    if (givesMessages && runs.some(({ errorMessage }) => errorMessage)) turn.gate.close('readOutput');
    const failedServers = await Promise.all(runs.map(({ id }) => engine.failedServers(id)));
    if (runs.length > 0 && !turn.link) {
      await turn.change((change) =>
        change.show({ kind: 'HISTORY', data: { runIds: runs.map(({ id }) => id) } }),
      );
    }
    return toJson({
      runs: runs.map((run, index) => ({
        run_id: run.id,
        name: run.name,
        workflow_id: run.workflowId ?? undefined,
        script_id: run.scriptId ?? undefined,
        status: run.status,
        source: run.source,
        tolerated_failures: run.toleratedFailures || undefined,
        error_code: run.errorCode ?? undefined,
        error: givesMessages && run.errorMessage ? clipped(run.errorMessage, ERROR_CHARS) : undefined,
        failed_node: run.failedPath ?? undefined,
        failed_servers: namesInWords(failedServers[index]?.map(({ name }) => name) ?? [], 10) || undefined,
        automation_id: run.automationId ?? undefined,
        created_at: run.createdAt,
      })),
    });
  },
});

const getWorkflowRun = defineCopilotTool({
  name: 'get_workflow_run',
  mode: 'RESEARCH',
  closesGate: 'readOutput',
  label: 'Inspect run',
  description: "Gives a run's error, open waits, and each node's and server's result.",
  parameters: z.strictObject({ run_id: runId }),
  execute: report,
});

const getScriptRun = defineCopilotTool({
  name: 'get_script_run',
  mode: 'RESEARCH',
  closesGate: 'readOutput',
  label: 'Inspect run',
  description: 'The same, for a run of a library script.',
  parameters: z.strictObject({ run_id: runId }),
  execute: report,
});

const readRunLogs = defineCopilotTool({
  name: 'read_run_logs',
  mode: 'RESEARCH',
  closesGate: 'readOutput',
  label: 'Read logs',
  description: `Gives ${LOG_TAIL_CHARS} characters of a node's masked stdout and stderr: the end, by default.`,
  parameters: z.strictObject({
    run_id: runId,
    node_id: z
      .string()
      .optional()
      .describe('Such as deploy[web-1]/restart. By default the failed node, else the whole run.'),
    search: z
      .string()
      .min(1)
      .max(200)
      .optional()
      .describe('Gives the lines with this plain text instead, each with its offset.'),
    offset: z
      .int()
      .min(-10_000_000)
      .optional()
      .describe('In characters. A negative one counts from the end.'),
  }),
  async execute({ run_id, node_id, ...part }, context) {
    const run = await lookInto(run_id, context);
    const path = node_id || (run.failedPath ?? '');
    const node = path === '' ? null : await context.runs.node(run, path);
    if (path !== '' && !node) throw notFound('node in this run named', path);
    const { stdout, stderr } = await excerptsOf(
      context.runs,
      run_id,
      path,
      { ...part, chars: LOG_TAIL_CHARS },
      context.signal,
    );
    return toJson({
      run_id,
      node_id: node?.path,
      status: (node ?? run).status,
      exit_code: node?.exitCode,
      stdout: stdout.text,
      stdout_extent: extentOf(stdout),
      stderr: stderr.text,
      stderr_extent: extentOf(stderr),
    });
  },
});

function extentOf({ text, size, from = 0, matches, shown }: Excerpt): string {
  if (matches !== undefined) return `${shown} of ${matches} matching lines, in ${size} characters.`;
  if (text.length === size) return `All ${size} characters.`;
  return `Cut: characters ${from} to ${from + text.length} of ${size}. Use offset or search for the rest.`;
}

function timeIn(text: string, now: Date): Date {
  const ago = durationSchema.safeParse(text).data;
  return ago
    ? new Date(+now - durationMs(ago))
    : new Date(parseOrRefuse(timeSchema, text, 'invalid_arguments'));
}

export const runTools: CopilotTool[] = [listRuns, getWorkflowRun, getScriptRun, readRunLogs];
