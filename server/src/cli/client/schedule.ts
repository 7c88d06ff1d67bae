import { AppError } from '../../platform/errors.ts';
import type { JsonObject } from '../../platform/json.ts';
import { type Api, PAGE_INFO } from './api.ts';
import { usageError } from './exit-codes.ts';
import { assignedInputs, completeInputs, inputFieldsOf } from './inputs.ts';
import { askText, choose } from './prompts.ts';
import type { Session } from './session.ts';
import { err, isInteractive, out, timeText } from './terminal.ts';

interface ScheduleOptions {
  workflow?: string;
  set?: string[];
  agent?: string;
  every?: string;
  at?: string;
  zone?: string;
  on?: string;
  manual?: boolean;
  context?: string;
  approval?: string;
  keepQuiet?: string;
  id?: string;
  title?: string;
}

const OWN_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

const PRESETS = {
  '5m': '5 minutes',
  '30m': '30 minutes',
  '1h': 'hour',
  '8h': '8 hours',
  '24h': '24 hours',
  '7d': '7 days',
};

/** Makes an automation from four choices. At a terminal, it asks for those that the options leave open. */
export async function schedule(
  { api, show }: Session,
  task: string | undefined,
  options: ScheduleOptions,
): Promise<void> {
  if (options.zone !== undefined && options.at === undefined && (triggerOf(options) || !isInteractive))
    throw usageError('--zone needs --at.');
  const input = {
    id: options.id,
    title: options.title,
    keepQuietFor: options.keepQuiet,
    ...(await chooseWhat(api, task, options)),
    trigger: triggerOf(options) ?? (await askWhen(api, options.zone)),
    context: options.context?.toUpperCase() ?? (isInteractive ? await askContext() : undefined),
    toolApproval: options.approval?.toUpperCase() ?? (isInteractive ? await askApproval() : undefined),
  };
  const { receipt } = await api.command<{
    receipt: { automation: { id: string; title: string; cadence: string; nextRunAt: string | null } };
  }>(
    `mutation ($commandId: ID!, $input: AutomationInput!) {
      receipt: createAutomation(commandId: $commandId, input: $input) { automation { id title state cadence nextRunAt } }
    }`,
    { input },
  );
  const { id, title, cadence, nextRunAt } = receipt.automation;
  show(receipt.automation, () => {
    out.line(`Created ${id}: ${title}. ${cadence}${nextRunAt ? `, next at ${timeText(nextRunAt)}` : ''}.`);
    out.line(out.paint('dim', `${api.url}/automations/${encodeURIComponent(id)}`));
  });
}

async function chooseWhat(api: Api, task: string | undefined, options: ScheduleOptions) {
  const workflowId = options.workflow ?? (task ? undefined : await askWorkflow(api));
  if (!workflowId) {
    if (options.set) throw usageError('--set needs --workflow.');
    return { prompt: task || (await askText('What should the agent do?')), agentId: options.agent };
  }
  const fields = await inputFieldsOf(api, workflowId);
  const given = assignedInputs(options.set ?? [], fields);
  // A schedule keeps no typed password: it can only name a secret in the vault.
  for (const { id, type, label, missing } of isInteractive ? fields : []) {
    if (type !== 'password' || !missing || id in given) continue;
    given[id] = `{{ secrets.${(await askText(`Name of the vault secret for ${label}`)).trim()} }}`;
  }
  const inputs = await completeInputs(
    api.url,
    given,
    fields.filter(({ type }) => type !== 'password'),
  );
  return { workflowId, inputs, prompt: task || undefined };
}

/** Undefined for a prompt. */
async function askWorkflow(api: Api): Promise<string | undefined> {
  if (!isInteractive) throw usageError('Say what to run: give a task, or --workflow.');
  const workflows = await api.list<{ id: string; name: string }>(
    `query ($first: Int, $after: String) { page: workflows(first: $first, after: $after) { nodes { id name } ${PAGE_INFO} } }`,
  );
  if (workflows.length === 0) return undefined;
  const choices = workflows.map(({ id, name }) => ({ value: id, label: name, hint: id }));
  return (
    (await choose('What should run?', [{ value: '', label: 'A prompt for an agent' }, ...choices])) ||
    undefined
  );
}

function triggerOf({ every, at, zone, on, manual }: ScheduleOptions): JsonObject | undefined {
  if (every !== undefined) return { interval: { every } };
  if (on !== undefined) return { event: { type: on } };
  if (at === undefined) return manual ? { manual } : undefined;
  return { calendar: { times: at.split(/[\s,;]+/).filter(Boolean), timeZone: zone ?? OWN_ZONE } };
}

async function askWhen(api: Api, zone: string | undefined): Promise<JsonObject | undefined> {
  if (!isInteractive) throw usageError('Say when: pass --every, --at, --on or --manual.');
  const questions = {
    every: 'Interval, such as 90m',
    at: `Times of day in ${zone ?? OWN_ZONE}, such as 02:30, 21:00`,
    on: 'Event type',
  };
  const choice = await choose<string>('When?', [
    ...Object.entries(PRESETS).map(([value, words]) => ({ value, label: `Every ${words}` })),
    { value: 'every', label: 'At another interval' },
    { value: 'at', label: 'Daily, at set times' },
    { value: 'on', label: 'On an event' },
    { value: 'manual', label: 'Only when I run it' },
  ]);
  if (choice === 'manual') return { manual: true };
  if (choice in PRESETS) return triggerOf({ every: choice });
  for (;;) {
    const trigger = triggerOf({ zone, [choice]: await askText(questions[choice as keyof typeof questions]) });
    try {
      await api.request(`query ($input: AutomationInput!) { previewTrigger(input: $input) { cadence } }`, {
        input: { trigger },
      });
      return trigger;
    } catch (error) {
      // No answer to this question can put a wrong --zone right.
      if (
        !(error instanceof AppError) ||
        error.code !== 'invalid_input' ||
        error.message.includes('timeZone:')
      )
        throw error;
      err.line(err.paint('red', error.message.replaceAll(/^\S+: /gm, '')));
    }
  }
}

function askContext(): Promise<string> {
  return choose('Context?', [
    { value: 'INDEPENDENT', label: 'Independent', hint: 'each occurrence starts fresh' },
    { value: 'GROWING', label: 'Growing', hint: 'agents see the earlier turns' },
  ]);
}

function askApproval(): Promise<string> {
  return choose('Tool approval?', [
    { value: 'AUTO', label: 'Automatic', hint: 'creating it is your consent' },
    { value: 'ASK', label: 'Ask', hint: 'every batch of tool calls waits for a person' },
  ]);
}
