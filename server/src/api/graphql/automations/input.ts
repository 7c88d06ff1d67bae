import { CONTEXT_MODES, TOOL_APPROVALS } from '../../../automations/definition.ts';
import { WEEKDAYS, WHEN_BUSY } from '../../../automations/trigger.ts';
import { builder } from '../../builder.ts';

export const ContextModeEnum = builder.enumType('ContextMode', {
  description: 'With GROWING, agents get the newest earlier turns, up to 50,000 tokens.',
  values: CONTEXT_MODES,
});
export const ToolApprovalEnum = builder.enumType('ToolApproval', {
  description: "With ASK, every batch of an agent's tool calls waits for a person.",
  values: TOOL_APPROVALS,
});
export const WhenBusyEnum = builder.enumType('WhenBusy', {
  description: 'What becomes of an event that arrives during a run or its cooldown.',
  values: WHEN_BUSY,
});
export const WeekdayEnum = builder.enumType('Weekday', {
  description: 'A day of the week.',
  values: WEEKDAYS,
});

type InputFields = Parameters<Parameters<typeof builder.inputType>[1]['fields']>[0];

const filterFields = (t: InputFields) => ({
  when: t.string({ description: 'A condition on `trigger.payload`. What fails it is ignored.' }),
  dedupeKey: t.string({ description: 'A template. A repeat of a queued or running key merges into it.' }),
  maxAge: t.string({ description: 'How long an occurrence may stay queued, such as 10m.' }),
});

const eventFields = (t: InputFields) => ({
  ...filterFields(t),
  cooldown: t.string({ description: 'The quiet time after a run; 30s by default.' }),
  whenBusy: t.field({ type: WhenBusyEnum, description: 'SUPPRESS by default.' }),
});

const IntervalInput = builder.inputType('IntervalTriggerInput', {
  description: 'Fires at `startAt + k × every`.',
  fields: (t) => ({
    every: t.string({ required: true, description: 'A whole number with s, m, h or d, from 1s to 366d.' }),
    startAt: t.field({ type: 'DateTime', description: 'Now by default. A revision keeps the earlier one.' }),
  }),
});

const CalendarInput = builder.inputType('CalendarTriggerInput', {
  description: 'Fires at times of day: daily, on weekdays, or on days of the month.',
  fields: (t) => ({
    times: t.stringList({ required: true, description: 'Such as 02:30.' }),
    weekdays: t.field({ type: [WeekdayEnum] }),
    daysOfMonth: t.intList({
      description: '1 to 31, or -1 for the last. A month without that day is passed over.',
    }),
    timeZone: t.string({ required: true, description: 'An IANA zone, such as Europe/Berlin.' }),
  }),
});

const EventInput = builder.inputType('EventTriggerInput', {
  description: "Fires when an event's type matches exactly.",
  fields: (t) => ({ type: t.string({ required: true }), ...eventFields(t) }),
});

const SkillInput = builder.inputType('SkillTriggerInput', {
  description: 'Fires when this skill is fired.',
  fields: (t) => ({ id: t.id({ required: true }), ...eventFields(t) }),
});

const WebhookInput = builder.inputType('WebhookTriggerInput', {
  description: 'Fires on `POST /hooks/<id>` with the `webhookSecret`. Deliveries always queue.',
  fields: (t) => ({
    ...filterFields(t),
    cooldown: t.string({ description: 'The pause between runs; none by default.' }),
  }),
});

const TriggerInput = builder.inputType('TriggerInput', {
  description: 'When an automation fires. Give exactly one.',
  isOneOf: true,
  fields: (t) => ({
    manual: t.boolean({ description: 'Only by Run now.' }),
    interval: t.field({ type: IntervalInput }),
    once: t.field({ type: 'DateTime' }),
    calendar: t.field({ type: CalendarInput }),
    event: t.field({ type: EventInput }),
    skill: t.field({ type: SkillInput }),
    webhook: t.field({ type: WebhookInput }),
  }),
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
  description: 'Creating needs a workflowId or a prompt. In a revision, fields left out stay as they are.',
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
