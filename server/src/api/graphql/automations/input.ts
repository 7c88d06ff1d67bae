import { CONTEXT_MODES, TOOL_APPROVALS } from '../../../automations/definition.ts';
import { builder } from '../../builder.ts';
import { TriggerInput } from './triggers.ts';

export const ContextModeEnum = builder.enumType('ContextMode', {
  description: 'With GROWING, agents get the newest earlier turns, up to 50,000 tokens.',
  values: CONTEXT_MODES,
});
export const ToolApprovalEnum = builder.enumType('ToolApproval', {
  description: "With ASK, every batch of an agent's tool calls waits for a person.",
  values: TOOL_APPROVALS,
});

const RetryInput = builder.inputType('RetryPolicyInput', {
  description: 'How a failed occurrence is tried again, from its failed node, if that node is repeatable.',
  fields: (t) => ({
    attempts: t.int({ description: 'The first one included; 3 by default.' }),
    delay: t.string({ description: 'Before the second attempt, then doubling; 30s by default.' }),
    maxDelay: t.string({ description: '10m by default.' }),
  }),
});

export const AutomationInput = builder.inputType('AutomationInput', {
  description:
    'Creating needs a workflowId or a prompt, except that a webhook with `expectSuccessWithin` alone is a heartbeat monitor. ' +
    'In a revision, fields left out stay as they are.',
  fields: (t) => ({
    id: t.id({ description: 'Made from the title by default.' }),
    title: t.string(),
    folder: t.string({ description: "The workflow's by default. Null is the top." }),
    workflowId: t.id(),
    workflowVersion: t.int({ description: 'Pins a version. Null follows the current one.' }),
    prompt: t.string({
      description: 'The instruction. With no workflowId, a workflow is made that asks an agent.',
    }),
    agentId: t.id({ description: 'That agent; `default` by default.' }),
    inputs: t.field({ type: 'JSON', description: 'A password can only be `{{ secrets.<name> }}`.' }),
    trigger: t.field({ type: TriggerInput, description: 'Manual by default.' }),
    webhookSecret: t.string({ description: '16 characters or more. Write-only.' }),
    context: t.field({ type: ContextModeEnum }),
    toolApproval: t.field({ type: ToolApprovalEnum }),
    maxRuns: t.int({ description: 'Completes after this many occurrences. Run now does not count.' }),
    stopAt: t.field({ type: 'DateTime', description: 'Nothing automatic starts from this time on.' }),
    skills: t.idList({ description: 'Given to every agent, beside its own.' }),
    workspace: t.id({ description: 'Another automation, to share its workspace. Null uses its own.' }),
    channels: t.idList({ description: 'Where its notices go. Null means the default channels.' }),
    retry: t.field({ type: RetryInput }),
    keepQuietFor: t.string({
      description:
        'Deletes successes that told nobody anything after this time, such as 7d. Null keeps them like the rest.',
    }),
    expectSuccessWithin: t.string({
      description: 'Such as 26h. It is OVERDUE when this long passes with no success, unless it is paused.',
    }),
    notifyAfterFailures: t.int({
      description: 'Tells people only after this many failures in a row; 1 by default.',
    }),
  }),
});

const CLEARABLE = [
  'folder',
  'workflowVersion',
  'prompt',
  'maxRuns',
  'stopAt',
  'workspace',
  'channels',
  'keepQuietFor',
  'expectSuccessWithin',
  'notifyAfterFailures',
];

/** The input as plain JSON. Clients send null for "not given", so it is dropped unless it can clear a field. */
export function editOf({ inputs, webhookSecret, ...fields }: typeof AutomationInput.$inferInput): {
  input: object;
  webhookSecret?: string;
} {
  const input = JSON.parse(JSON.stringify(fields), (key, value: unknown) =>
    value === null && !CLEARABLE.includes(key) ? undefined : value,
  ) as object;
  return { input: inputs == null ? input : { ...input, inputs }, webhookSecret: webhookSecret ?? undefined };
}
