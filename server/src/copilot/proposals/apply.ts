import type { Actor } from '../../access/actor.ts';
import { automationsBrokenBy, type BrokenAutomation } from '../../automations/input-fit.ts';
import type { Receipt } from '../../platform/commands.ts';
import type { Store } from '../../platform/database.ts';
import { AppError, notFound } from '../../platform/errors.ts';
import type { Proposal } from '../../platform/generated/prisma/client.ts';
import type { CopilotDeps } from '../deps.ts';
import { checkLaunch, commitLaunch } from '../launches/launch.ts';
import { requireOpenFailure } from '../launches/open-failure.ts';
import { requireMode } from '../modes.ts';
import { requireQuota } from '../quotas.ts';
import { ThreadChange } from '../thread-change.ts';
import { automationsAffectedBy } from '../../automations/affected.ts';
import { applyChanges, changesOf, documentsOf, isEdit, nameOf, type Change } from './changes.ts';
import { readerOfThread } from './seen-versions.ts';
import { readActor } from '../../access/actors.ts';
import { audit } from '../../access/audit.ts';

export interface Proposals {
  /** The result is the thread's id. With `rerun`, the thread has its new run or its secure form by then. */
  applyProposal(
    actor: Actor,
    commandId: string,
    proposalId: string,
    rerun: boolean,
    start?: boolean,
  ): Promise<Receipt<string>>;
  /** Returns the thread's id. */
  discardProposal(actor: Actor, proposalId: string): Promise<string>;
  automationsAffectedBy(actor: Actor, changes: Change[]): Promise<string[]>;
  automationsBrokenBy(actor: Actor, changes: Change[]): Promise<BrokenAutomation[]>;
}

/** The request that applies a fix starts its re-run. The job does so only if that process dies in between. */
const RERUN_JOB_DELAY_MS = 10_000;

export function createProposals(deps: CopilotDeps): Proposals {
  const { db, commands, queue } = deps;

  /** Locks the thread first, so that of two decisions at once the second sees the first. */
  async function openPending(tx: Store, actor: Actor, id: string): Promise<[ThreadChange, Proposal]> {
    const where = { id, thread: { ownerId: actor.id } };
    const found = await tx.prisma.proposal.findFirst({ where, select: { threadId: true } });
    if (!found) throw notFound('proposal', id);
    const change = await ThreadChange.open(deps, tx, { id: found.threadId });
    const proposal = await tx.prisma.proposal.findUniqueOrThrow({ where: { id } });
    if (proposal.status !== 'PENDING') {
      throw new AppError('proposal_closed', `This proposal was already ${proposal.status.toLowerCase()}.`);
    }
    if (change.thread.activeTurnId === proposal.turnId) {
      throw new AppError(
        'thread_busy',
        'The copilot may still add to this proposal. Wait for it, or stop it.',
      );
    }
    await change.refreshCards(id);
    return [change, proposal];
  }

  async function requireRerunPossible({ tx, thread }: ThreadChange, proposal: Proposal): Promise<void> {
    await requireOpenFailure(tx, proposal.fixesRunId);
    if (thread.mode !== 'EXECUTION') {
      throw new AppError('tool_not_allowed', 'Switch the thread to Execution mode to re-run, or only apply.');
    }
    await requireQuota(tx, thread.updatedAt, thread.ownerId, 'launches');
  }

  return {
    async applyProposal(actor, commandId, proposalId, rerun, start) {
      const receipt = await commands.prepareAndApply(
        { personId: actor.id, commandId, name: 'applyProposal', payload: { proposalId, rerun, start } },
        () => requireMode(deps, actor, rerun ? 'EXECUTION' : 'GENERATION'),
        async (tx) => {
          const [change, proposal] = await openPending(tx, actor, proposalId);
          if (rerun) await requireRerunPossible(change, proposal);
          await applyChanges(
            deps,
            tx,
            actor,
            readerOfThread(change.thread),
            changesOf(proposal),
            start ?? false,
          );
          await audit(tx, actor, {
            verb: 'applied',
            kind: "copilot's proposal",
            detail: [...changesOf(proposal).map(nameOf), `from thread ${proposal.threadId}`],
          });
          await tx.prisma.proposal.update({
            where: { id: proposalId },
            data: { status: 'APPLIED', rerunDue: rerun },
          });
          const startAfter = RERUN_JOB_DELAY_MS / 1000;
          if (rerun) await queue.add(tx, [{ data: { task: 'rerun', id: proposalId }, startAfter }]);
          return proposal.threadId;
        },
      );
      // A run fixes its versions from what is committed, so it cannot share the transaction that saves them.
      if (rerun) await startDueRerun(deps, proposalId);
      return receipt;
    },

    discardProposal: (actor, proposalId) =>
      db.transaction(async (tx) => {
        const [, { threadId }] = await openPending(tx, actor, proposalId);
        await tx.prisma.proposal.update({ where: { id: proposalId }, data: { status: 'DISCARDED' } });
        return threadId;
      }),

    automationsAffectedBy: (actor, changes) => automationsAffectedBy(db, actor, changes.filter(isEdit)),
    automationsBrokenBy: async (actor, changes) =>
      automationsBrokenBy(db, actor, await documentsOf(deps, actor, changes)),
  };
}

/** Starts the one re-run that "Apply and re-run" asked for, or says in the thread why it cannot. */
export async function startDueRerun(deps: CopilotDeps, id: string): Promise<void> {
  const { db } = deps;
  const where = { id, rerunDue: true };
  const proposal = await db.prisma.proposal.findFirst({ where, include: { thread: true } });
  if (!proposal?.fixesRunId) return;
  const { id: threadId, ownerId } = proposal.thread;

  const once = (work: (change: ThreadChange) => Promise<unknown>) =>
    db.transaction(async (tx) => {
      const change = await ThreadChange.open(deps, tx, { id: threadId });
      const { count } = await tx.prisma.proposal.updateMany({ where, data: { rerunDue: false } });
      if (count > 0) await work(change);
    });

  try {
    const target = { rerunOf: proposal.fixesRunId, fromFailure: true };
    const checked = await checkLaunch(deps, await readActor(db, ownerId), {
      ownerId,
      threadId,
      target,
      triesFix: true,
    });
    await once((change) => commitLaunch(deps, change, checked));
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    const { code, message } = error;
    const text = `The fix was applied, but the re-run did not start. ${message}`;
    await once((change) => change.show({ kind: 'NOTE', text, data: { error: { code, message } } }));
  }
}
