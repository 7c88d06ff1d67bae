import { z } from 'zod';
import type { Actor } from '../access/actor.ts';
import type { Receipt } from '../platform/commands.ts';
import type { Store } from '../platform/database.ts';
import { failureOf } from '../platform/errors.ts';
import { type Precondition, refuseIfChanged } from '../platform/etag.ts';
import { storableText } from '../platform/json.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import { recordUsage } from '../platform/usage.ts';
import { saveNewWorkflow } from './agent-workflow.ts';
import { readAutomation } from './automation-rows.ts';
import { alreadyExists, type CheckedAutomation, checkNew, checkRevision } from './checking.ts';
import { type Applied, change, revisionConflict, unarchived } from './controls.ts';
import type { Deps } from './deps.ts';
import { redefined } from './progress.ts';
import { firstTick } from './schedule.ts';

export interface Edit {
  commandId: string;
  /** Checked against `automationInputSchema`. */
  input: unknown;
  /** Kept apart from the definition, which people and models can read. */
  webhookSecret?: string;
}

const secretSchema = z.object({
  webhookSecret: z
    .string()
    .trim()
    .regex(/^[\x21-\x7e]{16,1000}$/, 'Use 16 or more ASCII characters with no spaces.')
    .optional(),
});

export function createAutomation(
  deps: Deps,
  actor: Actor,
  { commandId, ...edit }: Edit,
): Promise<Receipt<Applied>> {
  return deps.commands.prepareAndApply(
    { personId: actor.id, commandId, name: 'create automation', payload: edit },
    () => checkNew(deps, edit.input),
    async (tx, checked) => ({
      id: await insertAutomation(deps, tx, actor, checked, { webhookSecret: edit.webhookSecret }),
    }),
  );
}

export async function insertAutomation(
  deps: Deps,
  tx: Store,
  actor: Actor,
  checked: CheckedAutomation,
  { paused = false, webhookSecret }: { paused?: boolean; webhookSecret?: string } = {},
): Promise<string> {
  const { id, definition, newWorkflow } = checked;
  const columns = await columnsOf(deps, tx, checked, webhookSecret);
  const { count } = await tx.prisma.automation.createMany({
    data: { ...columns, id, ownerId: actor.id, revision: 1, state: paused ? 'PAUSED' : 'ACTIVE' },
    skipDuplicates: true,
  });
  if (count === 0) throw alreadyExists('automation', id);
  if (newWorkflow) await saveNewWorkflow(deps.library, tx, actor, newWorkflow);
  await recordRevision(tx, actor, checked, 1);
  await change(deps, tx, id, (automation, { now }) => ({
    ...automation,
    nextRunAt: firstTick(definition.trigger, now),
  }));
  return id;
}

export type Revision = Edit & Precondition & { id: string; expectedRevision?: number };

/** An edit that expects no revision is laid over whichever other edit got in first. */
export async function reviseAutomation(deps: Deps, actor: Actor, edit: Revision): Promise<Receipt<Applied>> {
  for (;;) {
    try {
      return await reviseCurrent(deps, actor, edit);
    } catch (error) {
      if (edit.expectedRevision !== undefined || failureOf(error).code !== 'revision_conflict') throw error;
    }
  }
}

function reviseCurrent(
  deps: Deps,
  actor: Actor,
  { commandId, ...edit }: Revision,
): Promise<Receipt<Applied>> {
  const { id } = edit;
  return deps.commands.prepareAndApply(
    { personId: actor.id, commandId, name: 'revise automation', payload: edit },
    async () => {
      const current = unarchived(await readAutomation(deps.db, id));
      if (current.revision !== (edit.expectedRevision ?? current.revision)) throw revisionConflict(current);
      return { checked: await checkRevision(deps, current, edit.input), base: current.revision };
    },
    async (tx, { checked, base }) => {
      const { definition } = checked;
      const columns = await columnsOf(deps, tx, checked, edit.webhookSecret);
      await change(deps, tx, id, async (automation, changes) => {
        const { etag } = await tx.prisma.automation.findUniqueOrThrow({
          where: { id },
          select: { etag: true },
        });
        refuseIfChanged(`automation "${id}"`, etag, edit);
        if (unarchived(automation).revision !== base) throw revisionConflict(automation);
        await tx.prisma.automation.updateMany({ where: { id }, data: { ...columns, revision: base + 1 } });
        await recordRevision(tx, actor, checked, base + 1);
        const edited = redefined(automation, definition, changes.now);
        if (definition.trigger.kind === automation.definition.trigger.kind) return edited;
        const message = 'The automation got another kind of trigger before its turn came.';
        return changes.dropQueue(edited, { code: 'trigger_changed', message });
      });
      return { id };
    },
  );
}

/** A column that is undefined stays as it is. */
async function columnsOf(
  { keyring, library }: Deps,
  tx: Store,
  { definition, folder }: CheckedAutomation,
  secret?: string,
) {
  const { webhookSecret } = parseOrRefuse(secretSchema, { webhookSecret: secret });
  return {
    title: storableText(definition.title),
    workflowId: definition.workflowId,
    definition: JSON.stringify(definition),
    folder: typeof folder === 'string' ? await library.ensureFolder(tx, folder) : folder,
    sealedWebhookSecret: webhookSecret && keyring.seal(webhookSecret),
  };
}

async function recordRevision(
  tx: Store,
  actor: Actor,
  checked: CheckedAutomation,
  revision: number,
): Promise<void> {
  await tx.prisma.automationRevision.createMany({
    data: {
      automationId: checked.id,
      revision,
      definition: JSON.stringify(checked.definition),
      authorId: actor.id,
    },
  });
  await recordUsage(tx, { kind: 'automation', id: checked.id }, checked.uses);
}
