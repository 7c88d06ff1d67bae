import { z } from 'zod';
import { durationSchema } from '../platform/duration.ts';
import type { JsonObject } from '../platform/json.ts';

/** The options of every node. Each kind spreads them into its schema; a map's body has them too. */
export const nodeOptions = {
  name: z.string().optional().describe('Shown in place of the id.'),
  position: z
    .strictObject({ x: z.number(), y: z.number() })
    .optional()
    .describe('Where the editor draws it.'),
  timeout: durationSchema.optional().describe('How long one attempt may take, waits included.'),
  retries: z.int().min(0).max(100).optional().describe('Further attempts after a failure.'),
  retryDelay: durationSchema.optional().describe('The pause between attempts.'),
  repeatable: z.boolean().optional().describe('Safe to run again when its outcome is unknown.'),
  always: z.boolean().optional().describe('Also runs after a failure, timeout or cancel.'),
  undoes: z.string().optional().describe('Like `always`, but only if this earlier node started.'),
  onError: z.enum(['fail', 'continue']).optional().describe('With `continue`, its children still run.'),
};

export type NodeOptions = z.infer<z.ZodObject<typeof nodeOptions>>;

/** A node without its id, as its kind's schema returned it. A map's body is one. */
export interface NodeBody extends NodeOptions {
  kind: string;
}

export interface WorkflowNode extends NodeBody {
  id: string;
}

export interface WorkflowEdge {
  from: string;
  to: string;
  label?: string;
}

export interface WorkflowDocument {
  id: string;
  name: string;
  description?: string;
  folder?: string;
  automationDefaults?: JsonObject;
  nodes: WorkflowNode[];
  edges: WorkflowEdge[];
}

export const INPUT_TYPES = ['text', 'number', 'boolean', 'json', 'password'] as const;
export type InputType = (typeof INPUT_TYPES)[number];

export const LANGUAGES = ['sh', 'bash', 'python', 'node', 'pwsh'] as const;
export type Language = (typeof LANGUAGES)[number];
