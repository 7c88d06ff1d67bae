import { z } from 'zod';
import { durationMs, durationSchema } from '../platform/duration.ts';
import { AppError } from '../platform/errors.ts';
import { type JsonObject, parseJson } from '../platform/json.ts';
import { anyJson } from '../platform/parse.ts';
import { type Trigger, triggerInputSchema, triggerOf } from './trigger.ts';
import { timeSchema } from './triggers/kind.ts';

export const CONTEXT_MODES = ['INDEPENDENT', 'GROWING'] as const;
export const TOOL_APPROVALS = ['AUTO', 'ASK'] as const;

export interface RetryPolicy {
  /** The first one included. */
  attempts: number;
  delay: string;
  maxDelay: string;
}

/** One revision of an automation. Plain JSON, with no secret in it. */
export interface Definition {
  title: string;
  /** Null for a heartbeat monitor. */
  workflowId: string | null;
  /** Null follows the current version. */
  workflowVersion: number | null;
  prompt: string | null;
  inputs: JsonObject;
  trigger: Trigger;
  context: (typeof CONTEXT_MODES)[number];
  toolApproval: (typeof TOOL_APPROVALS)[number];
  maxRuns: number | null;
  stopAt: string | null;
  skills: string[];
  /** The automation whose workspace it shares. Null uses its own. */
  workspace: string | null;
  /** Null means the default channels. */
  channels: string[] | null;
  retry: RetryPolicy;
  /** How long its quiet successes are kept. Without it, as long as the rest. */
  keepQuietFor?: string | null;
  /** It is overdue when this long passes with no success. */
  expectSuccessWithin?: string | null;
  /** How many failures in a row it takes before people are told. Without it, one. */
  notifyAfterFailures?: number | null;
}

export const DEFAULT_DEFINITION: Omit<Definition, 'title' | 'workflowId'> = {
  workflowVersion: null,
  prompt: null,
  inputs: {},
  trigger: { kind: 'MANUAL' },
  context: 'INDEPENDENT',
  toolApproval: 'AUTO',
  maxRuns: null,
  stopAt: null,
  skills: [],
  workspace: null,
  channels: null,
  retry: { attempts: 3, delay: '30s', maxDelay: '10m' },
};

const MAX_PROMPT_LENGTH = 100_000;

const names = z.array(z.string().trim().min(1)).max(100);

/** A field that is left out keeps its value, and null clears it. */
export const automationInputSchema = z.strictObject({
  id: z
    .string()
    .trim()
    .regex(
      /^[a-z\d][\w:.-]{0,119}$/i,
      'An id is up to 120 letters, digits and _ : . -, such as nightly-backup.',
    )
    .optional(),
  title: z.string().trim().min(1, 'A title cannot be empty.').max(200).optional(),
  folder: z.string().nullish(),
  workflowId: z
    .string()
    .trim()
    .transform((id) => id || undefined)
    .optional()
    .describe('The workflow to run. Leave it out to run only a prompt.'),
  workflowVersion: z.int().min(1).nullish().describe('Pins a version.'),
  prompt: z.string().trim().max(MAX_PROMPT_LENGTH).nullish().describe('The instruction of every occurrence.'),
  agentId: z.string().trim().optional().describe('Who answers the prompt when there is no workflow.'),
  inputs: z.record(z.string(), anyJson).optional().describe('A password can only be `{{ secrets.<name> }}`.'),
  trigger: triggerInputSchema.optional().describe('Exactly one kind. Manual when left out.'),
  context: z.enum(CONTEXT_MODES).optional(),
  toolApproval: z.enum(TOOL_APPROVALS).optional(),
  maxRuns: z.int().min(1).nullish(),
  stopAt: timeSchema.nullish(),
  skills: names.optional(),
  workspace: z.string().trim().nullish().describe('Another automation, to share its workspace.'),
  channels: names.nullish(),
  retry: z
    .strictObject({ attempts: z.int().min(1).max(20), delay: durationSchema, maxDelay: durationSchema })
    .partial()
    .optional(),
  keepQuietFor: durationSchema
    // Whoever writes 3M for three months must not lose all but three minutes.
    .pipe(z.string().refine((text) => durationMs(text) >= durationMs('1h'), 'Use 1h or more, such as 7d.'))
    .nullish()
    .describe('Deletes the successes that told nobody anything after this time.'),
  expectSuccessWithin: durationSchema
    .pipe(z.string().refine((text) => durationMs(text) >= durationMs('1s'), 'Use 1s or more, such as 26h.'))
    .nullish()
    .describe('It is overdue, and people are told, when this long passes with no success.'),
  notifyAfterFailures: z
    .int()
    .min(1)
    .max(1000)
    .nullish()
    .describe('Tells people only after this many failures in a row.'),
});

export type AutomationInput = z.output<typeof automationInputSchema>;

export function revised(base: Definition, input: AutomationInput, now: Date): Definition {
  const { id, folder, agentId, trigger, retry, ...plain } = input;
  const changesWorkflow = input.workflowId !== undefined && input.workflowId !== base.workflowId;
  return {
    ...base,
    ...(changesWorkflow && { workflowVersion: null }),
    ...Object.fromEntries(Object.entries(plain).filter(([, value]) => value !== undefined)),
    trigger: trigger ? triggerOf(trigger, now, base.trigger) : base.trigger,
    retry: { ...base.retry, ...retry },
  };
}

export function parseDefinition(text: string): Definition {
  return parseJson<Definition>(text);
}

/** For whatever needs a run. */
export function workflowOf(automationId: string, { workflowId }: Pick<Definition, 'workflowId'>): string {
  if (workflowId !== null) return workflowId;
  throw new AppError(
    'no_workflow',
    `"${automationId}" is a heartbeat monitor, and has nothing to run. Call its webhook.`,
  );
}

export function workspaceIdOf(automationId: string, { workspace }: Pick<Definition, 'workspace'>): string {
  return `automation:${workspace ?? automationId}`;
}
