import type { Store } from '../../platform/database.ts';
import { AppError } from '../../platform/errors.ts';
import type { Run } from '../../platform/generated/prisma/client.ts';
import type { ThreadChange } from '../thread-change.ts';

export type FailedRun = Pick<Run, 'id' | 'workflowId' | 'scriptId'>;

/**
 * The run, if it failed and nothing has overtaken it. A re-run has the old run's inputs, so once a later run has
 * succeeded or is under way, it would undo that run's work.
 */
export async function openFailure({ prisma }: Store, runId: string | null): Promise<FailedRun | null> {
  if (runId === null) return null;
  const run = await prisma.run.findUnique({
    where: { id: runId, status: 'FAILED' },
    select: { id: true, workflowId: true, scriptId: true, automationId: true },
  });
  if (!run) return null;
  const { workflowId, scriptId, automationId } = run;
  const overtaking = await prisma.run.findFirst({
    where: {
      ...(workflowId === null ? { scriptId } : { workflowId }),
      id: { gt: runId },
      status: { not: 'CANCELLED' },
      OR: [
        { rerunOf: runId },
        { status: { not: 'FAILED' }, automationId: null },
        // Automations that share a workflow do different jobs, so one's success says nothing of another's failure.
        { status: { not: 'FAILED' }, automationId: automationId ?? undefined },
      ],
    },
    select: { id: true },
  });
  return overtaking ? null : run;
}

export async function requireOpenFailure(store: Store, runId: string | null): Promise<void> {
  if (await openFailure(store, runId)) return;
  throw new AppError(
    'nothing_to_rerun',
    runId === null
      ? 'This proposal does not fix a failed run. Apply it without a re-run.'
      : 'A later run has overtaken the one that failed. A re-run would bring the old inputs back.',
  );
}

/** A run that starts or ends can change whether a proposal has a failure left to re-run. */
export async function refreshFixes(change: ThreadChange): Promise<void> {
  const fixes = await change.tx.prisma.proposal.findMany({
    where: { threadId: change.thread.id, status: 'PENDING', fixesRunId: { not: null } },
    select: { id: true },
  });
  for (const { id } of fixes) await change.refreshCards(id);
}
