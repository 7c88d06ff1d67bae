import { z } from 'zod';
import { type AutomationInput, automationInputSchema } from '../../automations/definition.ts';
import { automation, type AutomationValue } from '../../resources/kinds/automation.ts';
import { textOf, yamlOf } from '../../resources/kind.ts';
import { propose, proposedChanges, proposedWorkflow } from '../proposals/propose.ts';
import {
  defineCopilotTool,
  rowsOf,
  snakeCase,
  toJson,
  type CopilotTool,
  type CopilotToolContext,
} from './copilot-tool.ts';
import type { Json } from '../../platform/json.ts';
import { AppError, notFound } from '../../platform/errors.ts';
import { anyJson, parseOrRefuse } from '../../platform/parse.ts';
import { MASK } from '../../vault/masker.ts';

const proposing = { mode: 'GENERATION', closesGate: 'proposed' } as const;

const FIELDS = new Map(
  Object.keys(automationInputSchema.shape).map((field) => [
    field === 'id' ? 'automation_id' : snakeCase(field),
    field,
  ]),
);
/** The API's fields, under the names that the tools give them. */
export const automationArguments: Record<string, z.ZodType> = Object.fromEntries(
  [...FIELDS].map(([name, field]) => [name, automationInputSchema.shape[field as keyof AutomationInput]]),
);
export const AUTOMATION_ARGUMENTS: string[] = [...FIELDS.keys(), 'paused'];

/** The whole schema is half of a first request, so only the usual fields are declared. The guide has the rest. */
const parameters = z.looseObject({
  automation_id: z.string().optional(),
  title: z.string().optional(),
  workflow_id: z.string().optional(),
  inputs: z.record(z.string(), anyJson).optional(),
  trigger: z
    .record(z.string(), anyJson)
    .optional()
    .describe(
      'Such as {"interval":{"every":"5m"}} or {"cron":{"expression":"30 2 * * 1-5","timeZone":"UTC"}}.',
    ),
});

function inputOf(args: object): AutomationInput {
  const input = Object.entries(args).map(([name, value]) => {
    if (!FIELDS.has(name))
      throw new AppError(
        'invalid_arguments',
        `There is no field "${name}". There are: ${[...FIELDS.keys()].join(', ')}.`,
      );
    return [FIELDS.get(name), value];
  });
  const asked = toJson(Object.fromEntries(input)) as AutomationInput;
  parseOrRefuse(automationInputSchema, asked, 'invalid_arguments');
  return asked;
}

/** Calls are scrubbed before their batch runs, so the value of an input that the same batch adds has been masked. */
function refuseWithheldInputs({ inputs = {} }: AutomationInput): void {
  const [name] = Object.entries(inputs).find(([, value]) => value === MASK) ?? [];
  if (name === undefined) return;
  throw new AppError(
    'invalid_input',
    `The value of "${name}" was withheld, because it is a password or that input did not exist yet. Call again with it, or with {{ secrets.<name> }}.`,
  );
}

async function create(args: object, context: CopilotToolContext): Promise<Json> {
  const asked = inputOf(args);
  if (asked.id && (await rowsOf(context).automation.count({ where: { id: asked.id } })))
    throw new AppError(
      'already_exists',
      `The automation "${asked.id}" exists already. To change it, use update_automation.`,
    );
  const proposed = await proposedWorkflow(context, asked.workflowId ?? '');
  const { id, folder } = await context.automations.check(context.turn.actor, asked, {
    unsaved: proposed ? [proposed] : [],
  });
  refuseWithheldInputs(asked);
  const input = { id, ...asked, folder: folder ?? undefined };
  return propose(context, {
    kind: 'automation',
    id,
    baseVersionId: null,
    before: '',
    after: yamlOf({ ...input, state: 'PAUSED' }),
    input,
  });
}

async function update(
  { paused, ...args }: { automation_id: string; paused?: boolean },
  context: CopilotToolContext,
): Promise<Json> {
  const [asked, id] = [inputOf(args), args.automation_id];
  const stored = await context.resources.read(context.db, context.turn.actor, 'automation', id);
  if (!stored) throw notFound('automation', id);
  if (stored.retired === 'archived')
    throw new AppError('automation_archived', `"${id}" is archived. A person must restore it first.`);
  refuseWithheldInputs(asked);
  const old = { ...(stored.value as AutomationValue), webhookSecret: undefined };
  const earlier = (await proposedChanges(context)).find(
    (change) => change.kind === 'automation' && change.id === id,
  );
  const {
    archived: _archived,
    askedAgent: _agent,
    ...base
  } = (earlier as { input?: AutomationValue } | undefined)?.input ?? { ...old, paused: undefined };
  // Input by input, since the model cannot repeat a password.
  const inputs = Object.entries({
    ...(asked.workflowId && asked.workflowId !== base.workflowId ? {} : base.inputs),
    ...asked.inputs,
  });
  const input = {
    ...base,
    ...asked,
    id,
    paused: paused ?? base.paused,
    retry: { ...base.retry, ...asked.retry },
    inputs: Object.fromEntries(inputs.filter(([, value]) => value !== null)),
  };
  const next = automation.complete?.(
    parseOrRefuse(automation.schema, input, 'invalid_arguments') as AutomationValue,
    old,
  ) as AutomationValue;
  const [before = '', after = ''] = [old, next].map((value) => textOf(automation, value));
  return propose(context, {
    kind: 'automation',
    id,
    baseVersionId: earlier?.baseVersionId ?? stored.etag,
    before,
    after,
    input,
  });
}

export const automationProposalTools: CopilotTool[] = [
  defineCopilotTool({
    ...proposing,
    name: 'create_automation',
    label: 'Propose an automation',
    description:
      'Proposes to put a workflow, or only a `prompt`, on a trigger. The guide has its other fields and triggers.',
    parameters,
    execute: create,
  }),
  defineCopilotTool({
    ...proposing,
    name: 'update_automation',
    label: 'Propose an automation edit',
    description:
      'Proposes to change, pause or resume an automation. It takes the fields of create_automation, and the rest stay. Give a trigger whole.',
    parameters: parameters.extend({
      automation_id: z.string(),
      trigger: z.record(z.string(), anyJson).optional(),
      paused: z.boolean().optional(),
    }),
    execute: update,
  }),
];
