import { z } from 'zod';
import { invalidWorkflow } from '../../library/validation/problems.ts';
import { readSourceAside } from '../../library/validation/source-thread.ts';
import { AppError, notFound } from '../../platform/errors.ts';
import type { Json } from '../../platform/json.ts';
import { LANGUAGES } from '../../ssh/languages.ts';
import { nameOf } from '../proposals/changes.ts';
import { propose, proposedChanges } from '../proposals/propose.ts';
import { lastSeen, readerOfTurn } from '../proposals/seen-versions.ts';
import { type CopilotTool, type CopilotToolContext, defineCopilotTool } from './copilot-tool.ts';
import { currentScript, currentWorkflow } from './lookup-tools.ts';
import { valueAt } from '../../platform/parse.ts';
import { plainText } from '../../platform/diff.ts';

type Intent = 'create' | 'update';

const proposing = { mode: 'GENERATION', closesGate: 'proposed' } as const;

/**
 * The version that a change was written against, or null for something new. It keeps a model that has mixed up its ids
 * from overwriting one thing when it meant to make another.
 */
async function baseOf(
  context: CopilotToolContext,
  intent: Intent,
  subject: { kind: 'workflow' | 'script'; id: string },
  current: { versionId: string } | null,
): Promise<string | null> {
  if (intent === 'create' && current) {
    const advice = `Choose another id, or use update_${subject.kind}.`;
    throw new AppError('already_exists', `There is already a ${nameOf(subject)}. ${advice}`);
  }
  if (intent === 'create') return null;
  const proposed = (await proposedChanges(context)).find((change) => nameOf(change) === nameOf(subject));
  if (!current && proposed) return proposed.baseVersionId;
  if (!current) throw notFound(subject.kind, subject.id);
  return (await lastSeen(context.db, readerOfTurn(context.turn), subject)) ?? current.versionId;
}

const editsField = z
  .array(z.strictObject({ old_text: z.string().min(1), new_text: z.string() }))
  .min(1)
  .max(100)
  .optional()
  .describe('In place of the whole text. Each old_text must match exactly once.');
type Edits = z.infer<typeof editsField>;

const scriptParameters = z.strictObject({
  script_id: z.string(),
  source: z.string().describe('Never a template: it reads its values from the environment.'),
  language: z.enum(LANGUAGES).optional(),
  description: z.string().optional(),
  folder: z.string().optional(),
});
const scriptUpdate = scriptParameters.extend({ source: z.string().optional(), edits: editsField });

/** The text that a change gives, and its base. Edits go on top of this turn's proposal, or else of what is saved now. */
async function textAndBase(
  context: CopilotToolContext,
  intent: Intent,
  subject: { kind: 'workflow' | 'script'; id: string },
  current: { versionId: string; text: string } | null,
  { whole, edits }: { whole?: string; edits?: Edits },
): Promise<{ text: string; baseVersionId: string | null }> {
  if ((whole === undefined) === (edits === undefined))
    throw new AppError('invalid_arguments', 'Give either the whole text or `edits`.');
  const baseVersionId = await baseOf(context, intent, subject, current);
  if (whole !== undefined) return { text: whole, baseVersionId };
  const proposed = (await proposedChanges(context)).find((change) => nameOf(change) === nameOf(subject));
  let text = plainText(
    proposed?.kind === 'script' ? proposed.input.source : (proposed?.after ?? current?.text ?? ''),
  );
  for (const [index, { old_text, new_text }] of (edits ?? []).entries()) {
    const old = plainText(old_text);
    const at = text.indexOf(old);
    if (at < 0 || text.includes(old, at + 1)) {
      const why =
        at < 0
          ? 'matches nothing. Copy it exactly, with its indentation.'
          : 'matches more than once. Include more of its surroundings.';
      throw new AppError('edit_mismatch', `edits[${index}].old_text ${why}`);
    }
    text = text.slice(0, at) + new_text + text.slice(at + old.length);
  }
  return { text, baseVersionId: proposed ? proposed.baseVersionId : (current?.versionId ?? null) };
}

async function proposeScript(
  intent: Intent,
  { script_id: id, source: whole, edits, ...given }: z.infer<typeof scriptUpdate>,
  context: CopilotToolContext,
): Promise<Json> {
  const old = await currentScript(context, id);
  const { text: source, baseVersionId } = await textAndBase(
    context,
    intent,
    { kind: 'script', id },
    old && { ...old, text: old.source },
    { whole, edits },
  );
  const language = given.language ?? old?.language ?? 'bash';
  const description = given.description ?? old?.description ?? null;
  // These are in the diff only when they change.
  const settings = [
    ['language', old?.language ?? 'bash', language],
    ['description', old?.description ?? null, description],
    ['folder', old?.folder ?? null, given.folder ?? old?.folder ?? null],
  ].filter(([, before, after]) => before !== after);
  const heading = (side: 1 | 2) =>
    settings.map((row) => (row[side] ? `[${row[0]}] ${row[side]}\n` : '')).join('');
  return propose(context, {
    kind: 'script',
    id,
    baseVersionId,
    before: old ? heading(1) + old.source : '',
    after: heading(2) + source,
    input: { id, source, language, description, folder: given.folder },
  });
}

const workflowUpdate = z.strictObject({
  workflow_id: z.string().optional(),
  edits: editsField,
  document: z.string().optional(),
});

async function idIn(document: string, context: CopilotToolContext): Promise<string> {
  const id = valueAt((await readSourceAside(document)).value, ['id']);
  if (typeof id === 'string') return id;
  throw invalidWorkflow(undefined, (await context.library.validate(context.turn.actor, document)).problems);
}

async function proposeWorkflow(
  intent: Intent,
  { workflow_id, document: whole, edits }: z.infer<typeof workflowUpdate>,
  context: CopilotToolContext,
): Promise<Json> {
  const id = whole === undefined ? workflow_id : await idIn(whole, context);
  if (id === undefined)
    throw new AppError('invalid_arguments', 'Give `workflow_id` with `edits`, or the whole `document`.');
  const old = await currentWorkflow(context, id);
  const { text, baseVersionId } = await textAndBase(
    context,
    intent,
    { kind: 'workflow', id },
    old && { ...old, text: old.document },
    { whole, edits },
  );
  // Or the card would name one workflow, and the apply save another.
  if ((await idIn(text, context)) !== (workflow_id ?? id))
    throw new AppError('invalid_arguments', `Its \`id\` must stay "${workflow_id}".`);
  return propose(context, { kind: 'workflow', id, baseVersionId, before: old?.document ?? '', after: text });
}

export const proposalTools: CopilotTool[] = [
  defineCopilotTool({
    ...proposing,
    name: 'create_script',
    label: 'Propose a new script',
    description: 'Proposes a new library script.',
    parameters: scriptParameters,
    execute: (args, context) => proposeScript('create', args, context),
  }),
  defineCopilotTool({
    ...proposing,
    name: 'update_script',
    label: 'Propose a script edit',
    description: 'Proposes a change to a library script. What is left out stays.',
    parameters: scriptUpdate,
    execute: (args, context) => proposeScript('update', args, context),
  }),
  defineCopilotTool({
    ...proposing,
    name: 'create_workflow',
    label: 'Propose a new workflow',
    description: 'Proposes a new workflow, as YAML text.',
    parameters: z.strictObject({ document: z.string() }),
    execute: (args, context) => proposeWorkflow('create', args, context),
  }),
  defineCopilotTool({
    ...proposing,
    name: 'update_workflow',
    label: 'Propose a workflow edit',
    description: 'Proposes a change to a workflow: `workflow_id` with `edits`, or else the whole `document`.',
    parameters: workflowUpdate,
    execute: (args, context) => proposeWorkflow('update', args, context),
  }),
];
