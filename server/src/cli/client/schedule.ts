import { randomBytes } from 'node:crypto';
import { type Api, PAGE_INFO } from './api.ts';
import { usageError } from './exit-codes.ts';
import { assignedInputs, completeInputs, inputFieldsOf } from './inputs.ts';
import { askText, choose } from './prompts.ts';
import type { Session } from './session.ts';
import { isInteractive, out, timeText } from './terminal.ts';
import { askTrigger, triggerIn } from './trigger-options.ts';

/** With those of trigger-options.ts. */
interface ScheduleOptions extends Record<string, unknown> {
  workflow?: string;
  set?: string[];
  agent?: string;
  context?: string;
  approval?: string;
  keepQuiet?: string;
  expect?: string;
  notifyAfter?: number;
  id?: string;
  title?: string;
}

/** Makes an automation from four choices. At a terminal, it asks for those that the options leave open. */
export async function schedule(
  { api, show }: Session,
  task: string | undefined,
  options: ScheduleOptions,
): Promise<void> {
  const given = triggerIn(options);
  const isHeartbeat = Boolean(given?.webhook && options.expect && !task && !options.workflow);
  const what = isHeartbeat ? {} : await chooseWhat(api, task, options);
  const asks = isInteractive && !isHeartbeat;
  const trigger = given ?? (await askTrigger(api, options));
  const webhookSecret = trigger.webhook ? randomBytes(24).toString('hex') : undefined;
  const input = {
    id: options.id,
    title: options.title,
    keepQuietFor: options.keepQuiet,
    expectSuccessWithin: options.expect,
    notifyAfterFailures: options.notifyAfter,
    ...what,
    trigger,
    webhookSecret,
    context: options.context?.toUpperCase() ?? (asks ? await askContext() : undefined),
    toolApproval: options.approval?.toUpperCase() ?? (asks ? await askApproval() : undefined),
  };
  const { receipt } = await api.command(
    `mutation ($commandId: ID!, $input: AutomationInput!) {
      receipt: createAutomation(commandId: $commandId, input: $input) { automation { id title state cadence nextRunAt } }
    }`,
    { input },
  );
  const { id, title, cadence, nextRunAt } = receipt.automation;
  const webhookUrl = webhookSecret && `${api.url}/hooks/${encodeURIComponent(id)}`;
  show({ ...receipt.automation, webhookUrl, webhookSecret }, () => {
    out.line(`Created ${id}: ${title}. ${cadence}${nextRunAt ? `, next at ${timeText(nextRunAt)}` : ''}.`);
    if (webhookUrl)
      out.line(`Post to ${webhookUrl} with this bearer token, which is not shown again:\n${webhookSecret}`);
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
  const workflows = await api.list(
    `query ($first: Int, $after: String) { page: workflows(first: $first, after: $after) { nodes { id name } ${PAGE_INFO} } }`,
  );
  if (workflows.length === 0) return undefined;
  const choices = workflows.map(({ id, name }) => ({ value: id, label: name, hint: id }));
  return (
    (await choose('What should run?', [{ value: '', label: 'A prompt for an agent' }, ...choices])) ||
    undefined
  );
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
