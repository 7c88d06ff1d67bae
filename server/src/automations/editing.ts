import { ensureFolder } from '../access/folders.ts';
import { z } from 'zod';
import type { Actor } from '../access/actor.ts';
import type { Receipt } from '../platform/commands.ts';
import type { Store } from '../platform/database.ts';
import { AppError, failureOf } from '../platform/errors.ts';
import { type Precondition, refuseIfChanged } from '../platform/etag.ts';
import { storableText } from '../platform/json.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import { recordUsage } from '../platform/usage.ts';
import { saveNewWorkflow } from './agent-workflow.ts';
import { readAutomation } from './automation-rows.ts';
import { alreadyExists, changesWork, checkNew, checkRevision, type CheckedAutomation } from './checking.ts';
import { change, deedOnAutomation, revisionConflict, unarchived, type Applied } from './controls.ts';
import type { Deps } from './deps.ts';
import { redefined, type Automation } from './progress.ts';
import { firstTick } from './schedule.ts';
import { changesIn } from '../access/deeds.ts';
import { beyondReachOf, demandEdit, demandReach, granteeIdOf, steeredBySkillsOf } from '../access/reach.ts';
import { may } from '../access/policy.ts';
import { demandOn } from '../access/visible-rows.ts';
import { cadenceOf } from './trigger.ts';
import { lockLibrary } from '../access/rights.ts';
import type { Definition } from './definition.ts';
import { audit } from '../access/audit.ts';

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
    () => checkNew(deps, actor, edit.input),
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
  await demandEditOf(tx, actor, checked);
  const columns = await columnsOf(deps, tx, checked, webhookSecret);
  const { count } = await tx.prisma.automation.createMany({
    data: { ...columns, id, ...runningAs(actor), revision: 1, state: paused ? 'PAUSED' : 'ACTIVE' },
    skipDuplicates: true,
  });
  if (count === 0) throw alreadyExists('automation', id);
  if (newWorkflow) await saveNewWorkflow(deps.library, tx, actor, newWorkflow);
  await demandReachOf(tx, actor, checked);
  await recordRevision(tx, actor, checked, 1);
  await audit(
    tx,
    actor,
    deedOnAutomation(checked, 'created', [cadenceOf(definition.trigger), paused && 'paused']),
  );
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
    () => prepareRevision(deps, deps.db, actor, edit),
    async (tx, prepared) => {
      await storeRevision(deps, tx, actor, edit, prepared);
      return { id };
    },
  );
}

export type Update = Omit<Revision, 'commandId'>;

interface Prepared {
  checked: CheckedAutomation;
  current: Automation;
}

export async function prepareRevision(
  deps: Deps,
  store: Store,
  actor: Actor,
  edit: Update,
): Promise<Prepared> {
  await demandOn(store, actor, 'EDIT', { kind: 'automation', id: edit.id });
  const current = unarchived(await readAutomation(store, edit.id));
  if (current.revision !== (edit.expectedRevision ?? current.revision)) throw revisionConflict(current);
  return { checked: await checkRevision(deps, actor, current, edit.input, store), current };
}

export async function storeRevision(
  deps: Deps,
  tx: Store,
  actor: Actor,
  edit: Update,
  { checked, current }: Prepared,
): Promise<void> {
  const { id } = edit;
  const { definition } = checked;
  const base = current.revision;
  const isNewWork = changesWork(current.definition, definition) || edit.webhookSecret !== undefined;
  await demandEditOf(tx, actor, checked);
  // A move hands it to others, so it takes the same reach.
  if (isNewWork || checked.folder !== undefined) await demandReachOf(tx, actor, checked);
  const columns = await columnsOf(deps, tx, checked, edit.webhookSecret);
  await change(deps, tx, id, async (automation, changes) => {
    const { etag, folder } = await tx.prisma.automation.findUniqueOrThrow({
      where: { id },
      select: { etag: true, folder: true },
    });
    refuseIfChanged(`automation "${id}"`, etag, edit);
    if (unarchived(automation).revision !== base) throw revisionConflict(automation);
    await tx.prisma.automation.updateMany({
      where: { id },
      data: { ...columns, ...(isNewWork && runningAs(actor)), revision: base + 1 },
    });
    const moved =
      columns.folder !== undefined && changesIn({ folder }, { folder: columns.folder }, ['folder'])[0];
    await audit(
      tx,
      actor,
      deedOnAutomation(checked, 'changed', [
        ...revisionInWords(current.definition, definition),
        moved,
        edit.webhookSecret && 'a new webhook secret',
      ]),
    );
    await recordRevision(tx, actor, checked, base + 1);
    const edited = redefined(automation, definition, changes.now);
    if (definition.trigger.kind === automation.definition.trigger.kind) return edited;
    const message = 'The automation got another kind of trigger before its turn came.';
    return changes.dropQueue(edited, { code: 'trigger_changed', message });
  });
}

/** An automation runs as the person who last changed what it does. */
const runningAs = (actor: Actor) => ({ ownerId: actor.id, granteeId: granteeIdOf(actor) });

/** A role needs no lock, since no move of a folder can change what it allows. */
async function demandEditOf(tx: Store, actor: Actor, { id, folder }: CheckedAutomation): Promise<void> {
  if (may(actor, 'operate')) return;
  await lockLibrary(tx);
  await demandEdit(tx, actor, { kind: 'automation', id }, folder);
}

async function demandReachOf(
  tx: Store,
  actor: Actor,
  { uses, definition }: CheckedAutomation,
): Promise<void> {
  if (may(actor, 'operate')) return;
  await demandReach(tx, actor, uses);
  if (definition.skills.length === 0) return;
  if ((await beyondReachOf(tx, actor, await steeredBySkillsOf(tx, uses))).length > 0)
    throw new AppError(
      'forbidden',
      'skills: They would steer agents that reach further than you do. Ask an operator.',
    );
}

/** Inputs and prompts are only said to have changed. */
function revisionInWords(before: Definition, after: Definition): string[] {
  const inWords = (definition: Definition) => ({ ...definition, cadence: cadenceOf(definition.trigger) });
  const shown = [
    'title',
    'workflowId',
    'workflowVersion',
    'cadence',
    'toolApproval',
    'channels',
    'skills',
  ] as const;
  const others = (Object.keys(after) as (keyof Definition)[]).filter(
    (field) => !shown.includes(field as never),
  );
  return changesIn(inWords(before), inWords(after), [...shown], others);
}

/** A column that is undefined stays as it is. */
async function columnsOf(
  { keyring, feed }: Deps,
  tx: Store,
  { definition, folder }: CheckedAutomation,
  secret?: string,
) {
  const { webhookSecret } = parseOrRefuse(secretSchema, { webhookSecret: secret });
  return {
    title: storableText(definition.title),
    workflowId: definition.workflowId,
    definition: JSON.stringify(definition),
    folder: typeof folder === 'string' ? await ensureFolder(feed, tx, folder) : folder,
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
