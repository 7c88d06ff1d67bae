import type { Json, JsonObject } from '../../platform/json.ts';
import { type NextServers, surroundingsInWords } from '../../runs/words.ts';
import type { Api } from './api.ts';
import { usageError } from './exit-codes.ts';
import { askText, choose } from './prompts.ts';
import type { Session } from './session.ts';
import { isInteractive, out, type Output, err } from './terminal.ts';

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
  run: { name: string; automationTitle: string | null; owner: { name: string } | null; inputs: JsonObject };
}

interface Answer {
  decision: 'RESUME' | 'SKIP' | 'REJECT';
  value?: string;
}

export interface AnswerOptions {
  approve?: boolean;
  reject?: boolean;
  skip?: boolean;
  value?: string;
  /** Picks one of several open waits. */
  path?: string;
}

export const WAIT_FIELDS = 'id kind path message payload approval';

/** Read for one wait at a time, because a run can have thousands and the servers take work to find. */
export async function withSurroundings(api: Api, wait: Wait): Promise<Wait> {
  const { surroundings } = await api.request<{ surroundings: Surroundings | null }>(
    `query ($id: ID!) {
      surroundings: wait(id: $id) { nextServers { names undecidedWithin } run { name automationTitle owner { name } inputs } }
    }`,
    { id: wait.id },
  );
  return { ...wait, surroundings: surroundings ?? undefined };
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
    const { name, automationTitle, owner, inputs } = surroundings.run;
    const origin = automationTitle
      ? `Automation: ${automationTitle}`
      : `Started by: ${owner?.name ?? 'unknown'}`;
    for (const line of [
      `Workflow: ${name}`,
      origin,
      ...surroundingsInWords(inputs, surroundings.nextServers),
    ])
      output.line(`  ${line}`);
  }
  if (payload !== null) output.line(JSON.stringify(payload, null, 2));
}

/** Undefined when the person leaves it for later. */
export async function askAnswer(wait: Wait, signal?: AbortSignal): Promise<Answer | undefined> {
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
    `mutation ($commandId: ID!, $waitId: ID!, $decision: WaitDecision!, $value: String) {
      answerWait(commandId: $commandId, waitId: $waitId, decision: $decision, value: $value) { duplicate }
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
  if (!decision) describeWait(err, await withSurroundings(api, wait));
  if (!decision && !isInteractive) throw usageError('Pass --approve, --reject, --skip or --value.');
  const answer = decision ? ({ decision, value } as const) : await askAnswer(wait);
  if (!answer) return;
  await sendAnswer(api, wait, answer);
  const verb = { RESUME: wait.approval ? 'Approved' : 'Resumed', SKIP: 'Skipped', REJECT: 'Rejected' }[
    answer.decision
  ];
  show({ waitId: wait.id, path: wait.path, ...answer }, () => out.line(`${verb} ${wait.path}.`));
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
