import { stringify } from 'yaml';
import { z } from 'zod';
import { type AutomationInput, automationInputSchema } from '../../automations/definition.ts';
import { invalidWorkflow } from '../../library/validation/problems.ts';
import { readSourceAside } from '../../library/validation/source-thread.ts';
import { AppError, notFound } from '../../platform/errors.ts';
import { isJsonObject, type Json } from '../../platform/json.ts';
import { LANGUAGES } from '../../ssh/languages.ts';
import { MASK } from '../../vault/masker.ts';
import { nameOf } from '../proposals/changes.ts';
import { propose, proposedChanges, proposedWorkflow } from '../proposals/propose.ts';
import { lastSeen, readerOfTurn } from '../proposals/seen-versions.ts';
import { type CopilotTool, type CopilotToolContext, defineCopilotTool, toJson } from './copilot-tool.ts';
import { currentScript, currentWorkflow } from './lookup-tools.ts';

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

const scriptParameters = z.strictObject({
  script_id: z.string().describe('Lower-case letters, digits and dashes, such as rotate-logs.'),
  source: z
    .string()
    .describe('The whole program. It is never a template: it reads its values from the environment.'),
  language: z
    .enum(LANGUAGES)
    .optional()
    .describe('bash for a new script, and unchanged for an existing one.'),
  description: z.string().optional().describe('One line, naming any environment variables that it reads.'),
  folder: z.string().optional().describe('Unchanged when left out.'),
});

async function proposeScript(
  intent: Intent,
  { script_id: id, source, ...given }: z.infer<typeof scriptParameters>,
  context: CopilotToolContext,
): Promise<Json> {
  const old = await currentScript(context, id);
  const baseVersionId = await baseOf(context, intent, { kind: 'script', id }, old);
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

const workflowParameters = z.strictObject({
  document: z.string().describe('The whole workflow document, as YAML text.'),
});

async function proposeWorkflow(intent: Intent, document: string, context: CopilotToolContext): Promise<Json> {
  const { value } = await readSourceAside(document);
  const id = isJsonObject(value) ? value.id : undefined;
  if (typeof id !== 'string')
    throw invalidWorkflow(undefined, (await context.library.validate(context.turn.actor, document)).problems);
  const old = await currentWorkflow(context, id);
  const baseVersionId = await baseOf(context, intent, { kind: 'workflow', id }, old);
  return propose(context, {
    kind: 'workflow',
    id,
    baseVersionId,
    before: old?.document ?? '',
    after: document,
  });
}

/** Calls are scrubbed before their batch runs, so the value of an input that the same batch adds has been masked. */
function refuseWithheldInputs(inputs: object | null | undefined): void {
  const [name] = Object.entries(inputs ?? {}).find(([, value]) => value === MASK) ?? [];
  if (name === undefined) return;
  throw new AppError(
    'invalid_input',
    `The value of "${name}" was withheld, because that input did not exist yet. Call create_automation again with it.`,
  );
}

const { shape } = automationInputSchema;

export const proposalTools: CopilotTool[] = [
  defineCopilotTool({
    ...proposing,
    name: 'create_script',
    label: 'Propose a new script',
    description: 'Proposes a new library script. Nothing is saved until the person applies the proposal.',
    parameters: scriptParameters,
    execute: (args, context) => proposeScript('create', args, context),
  }),
  defineCopilotTool({
    ...proposing,
    name: 'update_script',
    label: 'Propose a script edit',
    description: 'Proposes a new version of a library script. Read it first, and send the whole new source.',
    parameters: scriptParameters,
    execute: (args, context) => proposeScript('update', args, context),
  }),
  defineCopilotTool({
    ...proposing,
    name: 'create_workflow',
    label: 'Propose a new workflow',
    description:
      'Proposes a new workflow. An invalid document is refused with every problem and its line: fix them all and call again.',
    parameters: workflowParameters,
    execute: ({ document }, context) => proposeWorkflow('create', document, context),
  }),
  defineCopilotTool({
    ...proposing,
    name: 'update_workflow',
    label: 'Propose a workflow edit',
    description:
      "Proposes a new version of the workflow with the document's id. Read it first, and keep all else as it is written, so that the diff is small and a re-run keeps the finished nodes.",
    parameters: workflowParameters,
    execute: ({ document }, context) => proposeWorkflow('update', document, context),
  }),
  defineCopilotTool({
    ...proposing,
    name: 'create_automation',
    label: 'Propose an automation',
    description:
      'Proposes to put a workflow, or only a prompt, on a trigger. It starts paused. A trigger is one such as {"interval": {"every": "5m"}} or {"cron": {"expression": "30 2 * * 1-5", "timeZone": "UTC"}}.',
    parameters: z.strictObject({
      automation_id: shape.id.describe('Such as nightly-backup.'),
      title: shape.title,
      folder: shape.folder,
      workflow_id: shape.workflowId,
      inputs: shape.inputs,
      prompt: shape.prompt,
      agent_id: shape.agentId,
      trigger: shape.trigger,
      context: shape.context.describe('GROWING lets agents see earlier occurrences.'),
      tool_approval: shape.toolApproval.describe('ASK makes every tool call wait for a person.'),
      max_runs: shape.maxRuns,
    }),
    async execute({ automation_id, workflow_id, agent_id, tool_approval, max_runs, ...same }, context) {
      const renamed = {
        workflowId: workflow_id,
        agentId: agent_id,
        toolApproval: tool_approval,
        maxRuns: max_runs,
      };
      const asked = toJson({ id: automation_id, ...same, ...renamed }) as AutomationInput;
      const proposed = await proposedWorkflow(context, workflow_id ?? '');
      const { id, folder } = await context.automations.check(context.turn.actor, asked, {
        unsaved: proposed ? [proposed] : [],
      });
      refuseWithheldInputs(same.inputs);
      const input = { id, ...asked, folder: folder ?? undefined };
      const after = stringify({ ...input, state: 'PAUSED' });
      return propose(context, { kind: 'automation', id, baseVersionId: null, before: '', after, input });
    },
  }),
];
