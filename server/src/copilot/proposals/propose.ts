import { v7 as uuid } from 'uuid';
import { automationsBrokenBy } from '../../automations/input-fit.ts';
import type { WorkflowDocument } from '../../library/document.ts';
import { AppError } from '../../platform/errors.ts';
import type { Json } from '../../platform/json.ts';
import { reachOf } from '../../platform/usage.ts';
import { openFailure } from '../launches/open-failure.ts';
import type { ThreadChange } from '../thread-change.ts';
import { type CopilotToolContext, toJson } from '../tools/copilot-tool.ts';
import { automationsAffectedBy } from '../../automations/affected.ts';
import { changesOf, documentsOf, isEdit, nameOf, saveChanges, staleChanges, type Change } from './changes.ts';
import { secretUsesOf } from './secret-uses.ts';

const MAX_CHANGES = 50;

/** What this turn has proposed so far. */
export async function proposedChanges({ db, turn }: CopilotToolContext): Promise<Change[]> {
  const proposal = await db.prisma.proposal.findUnique({ where: { turnId: turn.id } });
  return proposal ? changesOf(proposal) : [];
}

export async function proposedWorkflow(
  context: CopilotToolContext,
  id: string,
): Promise<WorkflowDocument | undefined> {
  const documents = await documentsOf(context, context.turn.actor, await proposedChanges(context));
  return documents.find((document) => document.id === id);
}

/** Adds a change to the turn's one proposal, in place of any earlier change to the same thing. */
export async function propose(context: CopilotToolContext, added: Change): Promise<Json> {
  const { db, turn } = context;
  if (added.before === added.after) {
    throw new AppError('no_change', `That is what the ${nameOf(added)} already says.`);
  }
  const changes = [
    ...new Map([...(await proposedChanges(context)), added].map((each) => [nameOf(each), each])).values(),
  ];
  if (changes.length > MAX_CHANGES) {
    throw new AppError('too_many_changes', `A proposal holds at most ${MAX_CHANGES} changes.`);
  }
  await rehearse(context, changes);
  await turn.change((change) => store(change, turn.id, changes));
  const broken = await automationsBrokenBy(
    db,
    turn.actor,
    await documentsOf(context, context.turn.actor, changes),
  );
  const stale = (await staleChanges(context, db, changes)).map(nameOf);
  return toJson({
    status: 'proposed',
    changes: changes.map(nameOf),
    affected_automations: await automationsAffectedBy(db, turn.actor, changes.filter(isEdit)),
    broken_automations: broken.length > 0 ? broken : undefined,
    warning:
      stale.length > 0
        ? `Someone saved the ${stale.join(' and the ')} after you last read it, so applying will be refused with proposal_stale. Read it again, and propose your change on top of theirs.`
        : undefined,
    link: turn.link,
    note: 'Nothing has changed yet. The person sees the diff, and decides whether to apply it.',
  });
}

class Rehearsed extends Error {}

/** Saves the changes and rolls back, so that a proposal is validated exactly as applying it will be. */
async function rehearse(context: CopilotToolContext, changes: Change[]): Promise<void> {
  await context.library
    .change(async (tx) => {
      await saveChanges(context, tx, context.turn.actor, changes);
      for (const change of changes) change.secretUses = await secretUsesOf(context.library, tx, change);
      throw new Rehearsed();
    })
    .catch((error: unknown) => {
      if (!(error instanceof Rehearsed)) throw error;
    });
}

async function store(change: ThreadChange, turnId: string, changes: Change[]): Promise<void> {
  const { tx, thread } = change;
  const fields = { changes: JSON.stringify(changes), fixesRunId: await runFixedBy(change, changes) };
  const { id } = await tx.prisma.proposal.upsert({
    where: { turnId },
    create: { id: uuid(), threadId: thread.id, turnId, ...fields },
    update: fields,
  });
  await change.show({ id, kind: 'PROPOSAL', subjectId: id });

  const names = new Set(changes.map(nameOf));
  const others = await tx.prisma.proposal.findMany({
    where: { threadId: thread.id, status: 'PENDING', id: { not: id } },
  });
  for (const other of others.filter((each) => changesOf(each).every((old) => names.has(nameOf(old))))) {
    await tx.prisma.proposal.update({ where: { id: other.id }, data: { status: 'SUPERSEDED' } });
    await change.refreshCards(other.id);
  }
}

/** The failure that the thread last looked into, if it is still open and these changes reach what it ran. */
async function runFixedBy({ tx, thread }: ThreadChange, changes: Change[]): Promise<string | null> {
  const run = await openFailure(tx, thread.failedRunId);
  if (!run) return null;
  const reach = await reachOf(tx, changes);
  const isReached = reach.some(
    ({ kind, id }) =>
      (kind === 'workflow' && id === run.workflowId) || (kind === 'script' && id === run.scriptId),
  );
  return isReached ? run.id : null;
}
