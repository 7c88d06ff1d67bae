import { AppError, notFound, type Failure } from '../../platform/errors.ts';
import type { JsonObject } from '../../platform/json.ts';
import { watchbillCommand } from '../../platform/own-command.ts';
import type { Standing } from '../../runs/words.ts';
import { type Api, isReplyTooLarge, PAGE_INFO } from './api.ts';
import { finishRun, openWaitsOf } from './follow.ts';
import { assignedInputs, completeInputs, inputFieldsOf, type LaunchOptions } from './inputs.ts';
import { STATUS_FIELDS, statusText } from './run-status.ts';
import type { Session } from './session.ts';
import { cadenceText, err, isInteractive, out, timeText } from './terminal.ts';
import { answerOneOf, describeWait, firstWithSurroundings, type AnswerOptions, type Wait } from './waits.ts';
import { usageError } from './exit-codes.ts';

interface Automation {
  id: string;
  title: string;
  /** Null for a heartbeat monitor. */
  workflowId: string | null;
  state: string;
  cadence: string;
  trigger: { at: string | null };
  missed: boolean;
  nextRunAt: string | null;
  busy: boolean;
  waiting: boolean;
  currentRunIds: string[];
  health: string;
  worstProblem: { since: string; reason: string; key: string | null } | null;
  mute: { until: string; reason: string } | null;
  lastOccurrence: Pick<Occurrence, 'status' | 'lastRun'> | null;
}

interface Occurrence {
  number: number;
  key: string | null;
  resolvedAt: string | null;
  status: string;
  prompt: string;
  answer: string | null;
  error: Failure | null;
  lastRunId: string | null;
  lastRun: Standing | null;
}

const FIELDS =
  `id title folder workflowId state missed cadence trigger { at } nextRunAt busy waiting currentRunId currentRunIds
  health worstProblem { since reason key } mute { until reason }
  lastOccurrence { status lastRun { ${STATUS_FIELDS} } }` as const;

const CONTROLS = {
  pause: ['pauseAutomation', 'Paused'],
  resume: ['resumeAutomation', 'Resumed'],
  stop: ['stopCurrentOccurrence', 'Stopped the current occurrence of'],
  archive: ['archiveAutomation', 'Archived'],
  restore: ['restoreAutomation', 'Restored and paused'],
  unmute: ['unmuteAutomation', 'Unmuted'],
  clear: ['clearAutomationProblems', 'Cleared the problems of'],
} as const;

export type Control = keyof typeof CONTROLS;

function statusOf({ lastRun, ...own }: Pick<Occurrence, 'status' | 'lastRun'>): string {
  return statusText(out, { ...lastRun, ...own });
}

export async function listAutomations(
  { api, show }: Session,
  { archived, unhealthy, search }: { archived?: boolean; unhealthy?: boolean; search?: string },
): Promise<void> {
  const automations = await api.list(
    `query ($first: Int, $after: String, $states: [AutomationState!], $search: String, $health: [Health!]) {
      page: automations(first: $first, after: $after, states: $states, search: $search, health: $health) { nodes { ${FIELDS} } ${PAGE_INFO} }
    }`,
    {
      search,
      health: unhealthy ? ['DEGRADED', 'FAILING', 'OVERDUE', 'CANNOT_START'] : undefined,
      states: archived ? ['ARCHIVED'] : ['ACTIVE', 'PAUSED', 'COMPLETED'],
    },
  );
  show(automations, () => {
    if (automations.length === 0 && unhealthy) return err.line('No automation is unhealthy.');
    if (automations.length === 0 && search) return err.line(`No automation matches "${search}".`);
    if (automations.length === 0)
      return err.line(`No automations. Make one with \`${watchbillCommand()} schedule\`.`);
    out.table(
      ['id', 'title', 'when', 'state', 'health', 'next run', 'last result'],
      automations.map((automation) => [
        automation.id,
        automation.title,
        cadenceText(automation),
        stateOf(automation),
        healthOf(automation),
        timeText(automation.nextRunAt),
        automation.lastOccurrence ? statusOf(automation.lastOccurrence) : '-',
      ]),
    );
  });
}

export async function openAutomation(
  { api, show }: Session,
  id: string,
  { limit }: { limit: number },
): Promise<void> {
  const read = (answer: string) =>
    readAutomation<{ occurrences: { nodes: Occurrence[] } }>(
      api,
      id,
      `occurrences(first: ${limit}) {
        nodes { number key resolvedAt status prompt ${answer} lastRunId lastRun { ${STATUS_FIELDS} } error { code message } }
      }`,
    );
  const { occurrences: page, ...automation } = await read('answer').catch((error: unknown) => {
    if (!isReplyTooLarge(error)) throw error;
    err.line('The answers pass 32 MB together, so each is cut short. `watchbill runs open` shows one whole.');
    return read('answer(maxLength: 10000)');
  });
  const waits = await firstWithSurroundings(api, await waitsOf(api, automation));
  show({ ...automation, occurrences: page.nodes, waits }, () => {
    const next = automation.nextRunAt ? `, next at ${timeText(automation.nextRunAt)}` : '';
    out.line(
      `${out.paint('bold', automation.title)}: ${cadenceText(automation)}, ${stateOf(automation)}${next}`,
    );
    const { worstProblem: problem, mute } = automation;
    if (problem)
      out.line(
        `${healthOf(automation)} since ${timeText(problem.since)}: ${problem.key ? `${problem.key}: ` : ''}${problem.reason}`,
      );
    if (mute) out.line(`Muted until ${timeText(mute.until)}: ${mute.reason}`);
    for (const occurrence of page.nodes.toReversed()) {
      const { number, key, prompt, answer, error, lastRunId } = occurrence;
      out.line(
        `\n#${number} ${key ? `${key} ` : ''}${statusOf(occurrence)} ${out.paint('dim', lastRunId ?? '')}`,
      );
      out.line(out.paint('dim', prompt.trimEnd().replaceAll(/^/gm, '> ')));
      if (answer || error) out.line(answer || error?.message);
    }
    for (const wait of waits) describeWait(out, wait);
    if (waits.length > 0) out.line(`Answer with \`${watchbillCommand()} automations answer ${id}\`.`);
  });
}

export async function answerAutomation(
  session: Session,
  id: string,
  { key, ...options }: AnswerOptions & { key?: string },
): Promise<void> {
  const { api } = session;
  const automation = await readAutomation<{ occurrences: { nodes: Occurrence[] } }>(
    api,
    id,
    key === undefined ? '' : 'occurrences(first: 500) { nodes { key lastRunId } }',
  );
  const ofKey = (runId: string) =>
    key === undefined || automation.occurrences.nodes.some((it) => it.key === key && it.lastRunId === runId);
  const currentRunIds = automation.currentRunIds.filter(ofKey);
  if (currentRunIds.length > 1 && !isInteractive)
    throw usageError(`${currentRunIds.length} of its keys are in progress. Choose one with --key.`);
  await answerOneOf(session, await waitsOf(api, { currentRunIds }), options);
}

async function waitsOf(api: Api, { currentRunIds }: Pick<Automation, 'currentRunIds'>): Promise<Wait[]> {
  return (await Promise.all(currentRunIds.map((runId) => openWaitsOf(api, runId)))).flat();
}

export async function muteAutomation(
  { api, show }: Session,
  id: string,
  duration: string,
  { reason }: { reason: string },
): Promise<void> {
  const { receipt } = await api.command(
    `mutation ($commandId: ID!, $id: ID!, $duration: String!, $reason: String!) {
      receipt: muteAutomation(commandId: $commandId, id: $id, duration: $duration, reason: $reason) { automation { ${FIELDS} } }
    }`,
    { id, duration, reason },
  );
  const { title, mute } = receipt.automation;
  show(receipt.automation, () => out.line(`Muted ${title} until ${timeText(mute?.until ?? null)}.`));
}

export async function controlAutomation({ api, show }: Session, control: Control, id: string): Promise<void> {
  const [mutation, done] = CONTROLS[control];
  const wasIdle = control === 'stop' && !(await readAutomation(api, id)).busy;
  const { receipt } = await api.command(
    `mutation ($commandId: ID!, $id: ID!) { receipt: ${mutation}(commandId: $commandId, id: $id) { automation { ${FIELDS} } } }`,
    { id },
  );
  const { title } = receipt.automation;
  show(receipt.automation, () => out.line(wasIdle ? `${title} had nothing running.` : `${done} ${title}.`));
}

export async function runAutomation(session: Session, id: string, options: LaunchOptions): Promise<void> {
  const { api } = session;
  const {
    workflowId,
    workflowVersion,
    inputs: saved,
  } = await readAutomation<{ workflowVersion: number | null; inputs: JsonObject }>(
    api,
    id,
    'workflowVersion inputs',
  );
  // A manual automation may leave inputs to Run now. What a pinned version lacks is left to the server to name.
  const fields = (workflowId ? await inputFieldsOf(api, workflowId) : []).map((field) => ({
    ...field,
    missing: field.missing && workflowVersion === null && !Object.hasOwn(saved, field.id),
  }));
  const inputs = await completeInputs(api.url, assignedInputs(options.set ?? [], fields), fields);
  const { receipt } = await api.command(
    `mutation ($commandId: ID!, $id: ID!, $inputs: JSON, $input: String) {
      receipt: runAutomationNow(commandId: $commandId, id: $id, inputs: $inputs, input: $input) { occurrence { lastRunId } }
    }`,
    { id, inputs, input: options.input },
  );
  const runId = receipt.occurrence?.lastRunId;
  if (!runId)
    throw new AppError('not_started', `It started no run. \`watchbill automation show ${id}\` says why.`);
  await finishRun(session, runId, options);
}

async function readAutomation<More>(api: Api, id: string, more = ''): Promise<Automation & More> {
  const { automation } = await api.request(`query ($id: ID!) { automation(id: $id) { ${FIELDS} ${more} } }`, {
    id,
  });
  if (!automation) throw notFound('automation', id);
  return automation;
}

function stateOf({ state, waiting, busy, missed }: Automation): string {
  if (waiting) return out.paint('yellow', 'waiting for you');
  if (missed) return out.paint('yellow', state === 'COMPLETED' ? 'missed' : `${state.toLowerCase()}, missed`);
  return busy ? `${state.toLowerCase()}, running` : state.toLowerCase();
}

function healthOf({ health, mute }: Automation): string {
  const words = health.toLowerCase().replace('_', ' ') + (mute ? ', muted' : '');
  return health === 'OK' ? words : out.paint(health === 'DEGRADED' ? 'yellow' : 'red', words);
}
