import { plainNameSchema } from '../vault/names.ts';
import { z } from 'zod';
import { durationSchema } from '../platform/duration.ts';
import type { JsonObject } from '../platform/json.ts';
import { anyJson } from '../platform/parse.ts';
import { folderSchema } from '../access/folder-path.ts';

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
  lock: z.string().trim().min(1).optional().meta({
    description: 'Wait until no other node, in any run, holds the lock of this name.',
    template: true,
  }),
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
  /** Its nodes reach only what is in these vaults. */
  vaults?: string[];
  automationDefaults?: JsonObject;
  nodes: WorkflowNode[];
  edges: WorkflowEdge[];
}

export const MAX_DOCUMENT_BYTES = 1024 * 1024;
export const MAX_NODES = 2000;
export const MAX_NESTING = 8;

/** The id of a workflow or script. It appears in URLs and file names, and `/workflows/new` is a page. */
export const libraryIdSchema = z
  .string()
  .regex(
    /^(?!new$)[A-Za-z0-9][\w.:-]{0,199}$/,
    'Use up to 200 ASCII letters, digits and - _ . : starting with a letter or digit. "new" is reserved.',
  );

/** A node's id appears in paths such as `deploy[3]/restart`, in templates, and as an object's key. */
export const nodeIdSchema = z
  .string()
  .regex(/^\w[\w-]{0,99}$/, 'Use up to 100 ASCII letters, digits, - and _, not starting with -.')
  .refine((id) => !(id in Object.prototype), 'That id is reserved. Choose another.')
  .describe('Unique in the workflow.');

export const edgeSchema = z.strictObject({
  from: z.string().describe("The parent's id."),
  to: z.string().describe("The child's id."),
  label: z.string().optional().describe('On an edge from a conditional, the branch that activates it.'),
});

/** The fields of a document besides its nodes and edges. */
export const headerFields = {
  $schema: z.string().optional().describe('For text editors. Watchbill ignores it.'),
  id: libraryIdSchema.describe('Stable: saving a document with this id makes a new version.'),
  name: z
    .string()
    .trim()
    .min(1)
    .max(200)
    .refine((name) => !/\p{Cc}/u.test(name), 'A name is one line, with no control characters.')
    .describe('Shown in lists and on runs.'),
  description: z.string().optional().describe('What it is for.'),
  folder: folderSchema.optional().describe('A path such as `ops/health`. It is made if it is missing.'),
  vaults: z
    .array(plainNameSchema)
    .max(1000)
    .optional()
    .describe('Its names and tags find only what is in these vaults. Without it, they search all.'),
  automationDefaults: z
    .record(z.string(), anyJson)
    .optional()
    .describe("Prefills the form for a new automation, with the fields of the API's `AutomationInput`."),
};

export const INPUT_TYPES = ['text', 'number', 'boolean', 'json', 'password', 'server'] as const;
export type InputType = (typeof INPUT_TYPES)[number];
