import type { Json, JsonObject } from '../../platform/json.ts';
import { approversInWords, surroundingsInWords, type NextServers } from '../../runs/words.ts';
import { PAGE_INFO, type Api } from './api.ts';
import { usageError } from './exit-codes.ts';
import { askText, choose } from './prompts.ts';
import type { Session } from './session.ts';
import { isInteractive, out, type Output, err } from './terminal.ts';
import { changeInWords, diffGroupsIn } from '../../runs/diff-groups.ts';

export interface Wait {
  id: string;
  kind: 'INTERRUPT' | 'QUESTION' | 'TOOL_APPROVAL';
  path: string;
  message: string;
  payload: Json;
  approval: boolean;
  /** Once `withSurroundings` has read them. */
  surroundings?: Surroundings;
}

interface Surroundings {
  nextServers: NextServers;
  title: string;
  inputs: JsonObject;
  startedBy: { name: string } | null;
  approvers: string[];
  notStarter: boolean;
  required: number;
  answers: { person: { name: string } | null; comment: string | null }[];
  whyNotAnswerable: string | null;
  /** Null for an approver who may not see it. */
  run: { name: string; automationTitle: string | null } | null;
}

interface Answer {
  decision: 'RESUME' | 'SKIP' | 'REJECT';
  value?: string;
  comment?: string;
}

export interface AnswerOptions {
  approve?: boolean;
  reject?: boolean;
  skip?: boolean;
  value?: string;
  comment?: string;
  /** Picks one of several open waits. */
  path?: string;
}

export const WAIT_FIELDS = 'id kind path message payload approval';

/** Read for one wait at a time, because a run can have thousands and the servers take work to find. */
export async function withSurroundings(api: Api, wait: Wait): Promise<Wait> {
  const { surroundings } = await api.request(
    `query ($id: ID!) {
      surroundings: wait(id: $id) { nextServers { names undecidedWithin } title inputs startedBy { name } run { name automationTitle }
        approvers notStarter required answers { person { name } comment } whyNotAnswerable }
    }`,
    { id: wait.id },
  );
  return {
    ...wait,
    surroundings: surroundings ? { ...surroundings, inputs: surroundings.inputs as JsonObject } : undefined,
  };
}

const MOST_DESCRIBED = 20;

export function firstWithSurroundings(api: Api, waits: Wait[]): Promise<Wait[]> {
  return Promise.all(
    waits.map(async (wait, index) => (index < MOST_DESCRIBED ? withSurroundings(api, wait) : wait)),
  );
}

export function describeWait(output: Output, { path, message, payload, surroundings }: Wait): void {
  output.line(`${output.status('WAITING', `${path} is waiting:`)} ${message.trimEnd()}`);
  if (surroundings) {
    const { run, title, inputs, startedBy, answers, nextServers } = surroundings;
    const needs = approversInWords(surroundings);
    const lines = [
      `Workflow: ${run?.name ?? title}`,
      run?.automationTitle && `Automation: ${run.automationTitle}`,
      startedBy && `Started by: ${startedBy.name}`,
      ...surroundingsInWords(inputs, nextServers),
      needs && `Needs: ${needs}`,
      ...answers.map(({ person, comment }) => `Approved by ${person?.name}${comment ? `: ${comment}` : ''}`),
      surroundings.whyNotAnswerable,
    ];
    for (const line of lines) if (line) output.line(`  ${line}`);
  }
  const groups = diffGroupsIn(payload);
  for (const group of groups ?? [])
    output.line(
      `${[changeInWords(group), group.names.join(', ')].filter(Boolean).join(': ')}\n${group.diff ?? ''}`.trimEnd(),
    );
  if (payload !== null && !groups) output.line(JSON.stringify(payload, null, 2));
}

/** Undefined when the person leaves it for later. */
export async function askAnswer(wait: Wait, signal?: AbortSignal): Promise<Answer | undefined> {
  if (wait.surroundings?.whyNotAnswerable) return undefined;
  const decision = await choose(
    'Your answer',
    [
      // First, so that an Enter typed while the log was scrolling approves nothing.
      { value: 'LATER', label: 'Later', hint: 'it stays open' },
      { value: 'RESUME', label: wait.approval ? 'Approve' : 'Resume' },
      ...(wait.approval
        ? []
        : [{ value: 'SKIP', label: 'Skip', hint: 'the run goes on with empty text' } as const]),
      { value: 'REJECT', label: 'Reject' },
    ],
    signal,
  );
  if (decision === 'LATER') return undefined;
  if (decision !== 'RESUME' || wait.approval) return { decision };
  return {
    decision,
    value: (await askText('Value', { optional: wait.kind !== 'QUESTION', signal })) || undefined,
  };
}

export async function sendAnswer(api: Api, wait: Wait, answer: Answer): Promise<void> {
  await api.command(
    `mutation ($commandId: ID!, $waitId: ID!, $decision: WaitDecision!, $value: String, $comment: String) {
      answerWait(commandId: $commandId, waitId: $waitId, decision: $decision, value: $value, comment: $comment) { duplicate }
    }`,
    { waitId: wait.id, ...answer },
  );
}

/** Answers one of the waits, as the options say or else by asking. */
export async function answerOneOf(
  { api, show }: Session,
  open: Wait[],
  options: AnswerOptions,
): Promise<void> {
  const wait = await pickWait(open.filter(({ path }) => path === (options.path ?? path)));
  const { approve, reject, skip, value } = options;
  const decision = reject ? 'REJECT' : skip ? 'SKIP' : approve || value !== undefined ? 'RESUME' : undefined;
  const described = decision ? wait : await withSurroundings(api, wait);
  if (!decision) describeWait(err, described);
  if (!decision && !isInteractive) throw usageError('Pass --approve, --reject, --skip or --value.');
  const answer = decision ? ({ decision, value } as const) : await askAnswer(described);
  if (!answer) return;
  await sendAnswer(api, wait, { ...answer, comment: options.comment });
  const { surroundings } = await withSurroundings(api, wait);
  const missing =
    answer.decision === 'RESUME' && surroundings ? surroundings.required - surroundings.answers.length : 0;
  const verb = { RESUME: wait.approval ? 'Approved' : 'Resumed', SKIP: 'Skipped', REJECT: 'Rejected' }[
    answer.decision
  ];
  show({ waitId: wait.id, path: wait.path, ...answer }, () =>
    out.line(`${verb} ${wait.path}.${missing > 0 ? ` It needs ${missing} more.` : ''}`),
  );
}

async function pickWait(waits: Wait[]): Promise<Wait> {
  const [first] = waits;
  if (!first) throw usageError('Nothing there is waiting for an answer.');
  if (waits.length === 1) return first;
  if (!isInteractive)
    throw usageError(`Choose a wait with --path: ${waits.map(({ path }) => path).join(', ')}.`);
  const id = await choose(
    'Which wait?',
    waits.map(({ id, path, message }) => ({ value: id, label: path, hint: message.slice(0, 60) })),
  );
  return waits.find((wait) => wait.id === id) ?? first;
}

/** These include those of runs that an approver may not see. */
export function listWaits(
  api: Api,
  filter: { runId?: string; answerable?: boolean },
): Promise<(Wait & { runId: string; title: string })[]> {
  return api.list(
    `query ($first: Int, $after: String, $runId: ID, $answerable: Boolean) {
      page: waits(first: $first, after: $after, runId: $runId, answerable: $answerable) { nodes { ${WAIT_FIELDS} runId title } ${PAGE_INFO} }
    }`,
    filter,
  );
}

export async function showWaits({ api, show }: Session): Promise<void> {
  const waits = await listWaits(api, { answerable: true });
  show(waits, () => {
    if (waits.length === 0) return err.line('Nothing waits for you.');
    out.table(
      ['run', 'name', 'node', 'message'],
      waits.map(({ runId, title, path, message }) => [runId, title, path, message.split('\n')[0] ?? '']),
    );
  });
}
