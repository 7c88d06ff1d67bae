import { z } from 'zod';
import { oneByOne, textOf, type Kind } from '../kind.ts';
import { secretField, standInFor } from '../secret-fields.ts';
import { secretReferenceIn } from '../../library/templates.ts';
import { asText } from '../../platform/json.ts';
import { cadenceOf, triggerInputOf, triggerOf } from '../../automations/trigger.ts';
import { folderSchema } from '../../access/folder-path.ts';
import { automationInputSchema, DEFAULT_DEFINITION, parseDefinition } from '../../automations/definition.ts';
import { isLost } from '../../vault/keyring.ts';
import { foldersWith } from '../../access/policy.ts';
import { AppError } from '../../platform/errors.ts';
import { triggerProblem } from '../../automations/checking.ts';

const schema = automationInputSchema
  .extend({
    id: automationInputSchema.shape.id.unwrap(),
    paused: z
      .boolean()
      .optional()
      .describe('Left out, a pause that a person made stays, and a new automation starts.'),
    webhookSecret: secretField,
  })
  .superRefine(({ trigger }, context) => {
    const problem = trigger && triggerProblem(triggerOf(trigger, new Date()));
    if (problem) context.addIssue({ code: 'custom', path: problem.path, message: problem.message });
  });

export type AutomationValue = z.output<typeof schema> & { archived?: true; askedAgent?: string };

const { trigger: _manual, ...DEFAULTS } = DEFAULT_DEFINITION;

export const automation: Kind<AutomationValue> = {
  name: 'automation',
  path: 'automations/{id}',
  schema,
  blank: {
    id: null,
    title: undefined,
    folder: null,
    archived: undefined,
    paused: undefined,
    workflowId: undefined,
    agentId: undefined,
    trigger: { manual: true },
    webhookSecret: undefined,
    ...DEFAULTS,
    keepQuietFor: null,
    expectSuccessWithin: null,
    notifyAfterFailures: null,
  },
  secretFields: ['webhookSecret'],
  idOf: ({ id }) => id,
  summaryOf: ({ title, trigger = { manual: true }, paused }) =>
    `${title}: ${cadenceOf(triggerOf(trigger, new Date()))}${paused ? ', paused' : ''}`,
  needsOf: ({ inputs = {} }) =>
    Object.values(inputs)
      .flatMap((value) => secretReferenceIn(asText(value)) ?? [])
      .map((name) => ({ kind: 'secret', name })),

  complete(given, stored) {
    const now = new Date();
    // Through the stored trigger, so that an interval keeps its grid.
    const earlier = stored?.trigger && triggerOf(stored.trigger, now);
    const trigger =
      given.trigger && stored ? triggerInputOf(triggerOf(given.trigger, now, earlier)) : given.trigger;
    // One that was made from a prompt has had a workflow of its own since.
    const hasOwnWorkflow = !given.workflowId && given.prompt && stored?.workflowId === given.id;
    return {
      ...given,
      trigger,
      title: given.title ?? stored?.title,
      folder: given.folder && folderSchema.parse(given.folder),
      prompt: given.prompt || null,
      paused: (given.paused ?? (stored?.archived ? false : stored?.paused)) || undefined,
      retry: { ...DEFAULTS.retry, ...given.retry },
      workflowId: hasOwnWorkflow ? given.id : given.workflowId,
      agentId: given.agentId === stored?.askedAgent ? undefined : given.agentId,
    };
  },

  async read({ store, actor, keyring }, ids) {
    const rows = await store.query<{
      id: string;
      etag: string;
      birth: string;
      folder: string | null;
      state: string;
      definition: string;
      sealed: string | null;
      askedAgent: string | null;
    }>(
      `SELECT id, etag, created_at::text AS birth, folder, state::text, definition, sealed_webhook_secret AS sealed, (
         SELECT substring(graph FROM '"agent":"([^"]+)"') FROM workflow JOIN workflow_version v ON v.id = version_id
         WHERE workflow.id = a.id AND a.workflow_id = a.id) AS "askedAgent"
       FROM automation a WHERE ($1::text[] IS NULL OR id = ANY($1)) AND ($2::text[] IS NULL OR folder = ANY($2))`,
      [ids ?? null, foldersWith(actor, 'VIEW')],
    );
    return rows.map(({ state, definition, sealed, askedAgent, ...row }) => {
      const { trigger, workflowId, ...rest } = parseDefinition(definition);
      const webhookSecret =
        trigger.kind === 'WEBHOOK' && sealed && !isLost(sealed) ? keyring.open(sealed) : undefined;
      const value: AutomationValue = {
        ...rest,
        id: row.id,
        folder: row.folder,
        workflowId: workflowId ?? undefined,
        trigger: triggerInputOf(trigger),
        paused: state === 'PAUSED' || undefined,
        archived: state === 'ARCHIVED' || undefined,
        askedAgent: askedAgent ?? undefined,
        webhookSecret: webhookSecret && standInFor('automation', row.id, 'webhookSecret'),
      };
      const retired = state === 'ARCHIVED' ? 'archived' : state === 'COMPLETED' ? 'completed' : undefined;
      return { ...row, value, secrets: { webhookSecret }, retired };
    });
  },

  save: oneByOne(async ({ automations, store, actor }, { id, value, before, secrets: { webhookSecret } }) => {
    const { paused = false, webhookSecret: _name, archived: _archived, askedAgent: _agent, ...input } = value;
    if (!before) return automations.insert(store, actor, input, { paused, webhookSecret });
    if (before.value.workflowId && !input.workflowId)
      throw new AppError('invalid_input', `workflowId: Give one. It now runs "${before.value.workflowId}".`);
    if (before.value.archived) await automations.controlIn(store, actor, id, 'restore');
    const workOf = (of: AutomationValue) =>
      textOf(automation, { ...of, paused: undefined, archived: undefined });
    if (webhookSecret || workOf(value) !== workOf(before.value))
      await automations.update(store, actor, { id, input, webhookSecret, expectedEtag: before.etag });
    if (paused !== Boolean(before.value.paused ?? before.value.archived))
      await automations.controlIn(store, actor, id, paused ? 'pause' : 'resume');
  }),

  /** Its history stays. */
  remove: ({ automations, store, actor }, { id }) => automations.controlIn(store, actor, id, 'archive'),
};
