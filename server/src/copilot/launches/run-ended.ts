import type { Run } from '../../platform/generated/prisma/client.ts';
import type { RunListener } from '../../runs/run-request.ts';
import type { CopilotDeps } from '../deps.ts';
import { ThreadChange } from '../thread-change.ts';
import { addFinishedTurn, queueTurn } from '../turns/lifecycle.ts';
import { refreshFixes } from './open-failure.ts';
import { mayOnRun } from '../../access/policy.ts';
import { isAdHoc } from '../../runs/launch/ad-hoc.ts';

/** This runs inside the commit that ends every run, so it only queues jobs. */
export function createRunListener({ queue }: CopilotDeps): RunListener {
  return {
    runsChanged: (tx, changes) =>
      queue.add(
        tx,
        changes
          .filter(({ threadId, status }) => threadId !== null && status !== 'WAITING')
          .map(({ runId }) => ({ data: { task: 'runEnded', id: runId } })),
      ),
  };
}

/** Goes on once: with the result or a diagnosis or, when the run was itself the test of a fix, with a question. */
export async function onRunEnded(deps: CopilotDeps, runId: string): Promise<void> {
  const { db } = deps;
  const launch = await db.prisma.threadLaunch.findUnique({ where: { runId }, include: { thread: true } });
  const run = await db.prisma.run.findUnique({
    where: { id: runId },
    omit: { output: true, response: true },
  });
  if (!launch || !run) return;
  const owner = await deps.access.actorOf(launch.thread.ownerId);
  const hasFailed = run.status === 'FAILED';
  const isToBeTold =
    (hasFailed || (launch.hearsResult && run.status === 'SUCCEEDED')) &&
    owner &&
    mayOnRun(owner, 'VIEW', run);
  const where = !isToBeTold ? null : hasFailed ? await whereItFailed(deps, run) : '';

  await db.transaction(async (tx) => {
    const change = await ThreadChange.open(deps, tx, { id: launch.threadId });
    const { count } = await tx.prisma.threadLaunch.updateMany({
      where: { runId, settled: false },
      data: { settled: true },
    });
    if (count === 0) return;
    await change.refreshCards(runId);
    await refreshFixes(change);
    if (where === null || change.thread.mode !== 'EXECUTION' || change.thread.mcpTokenName !== null) return;
    if (hasFailed && !isAdHoc(run)) await change.set({ failedRunId: runId });
    if (launch.hearsResult) {
      const text = `[Watchbill] The run ${runId} ${hasFailed ? `failed ${where}` : 'succeeded'}. The person has not written anything new. Go on with what they asked: say what this shows, and offer the next step or propose a fix if one is needed. You cannot launch anything in this turn.`;
      await queueTurn(deps, change, { text, diagnosedRunId: runId });
    } else if (launch.triesFix) {
      // No model is asked, so nothing that it might say can turn a failed fix into a loop.
      const reply = `The re-run failed too, ${where}. I have stopped here and will try nothing more by myself. Would you like me to look at the new logs, or do you want to take over?`;
      await change.show({ kind: 'COPILOT', text: reply });
      await addFinishedTurn(change, `[Watchbill] The re-run ${runId} failed ${where}.`, reply);
    } else {
      await change.show({ kind: 'NOTE', text: 'The run failed, so the copilot is looking into it.' });
      await queueTurn(deps, change, { text: diagnosisRequest(run, where), diagnosedRunId: runId });
    }
  });
}

/** Built from ids and numbers alone. An error's message can quote a log, and this text stays in the transcript. */
async function whereItFailed(
  { runs }: CopilotDeps,
  run: Pick<Run, 'id' | 'planId' | 'failedPath' | 'errorCode'>,
): Promise<string> {
  const node = run.failedPath === null ? null : await runs.node(run, run.failedPath);
  const how = node?.exitCode ? `with exit code ${node.exitCode}` : `with the error \`${run.errorCode}\``;
  return node ? `at \`${node.path}\` ${how}` : how;
}

function diagnosisRequest(run: Pick<Run, 'id' | 'workflowId' | 'scriptId'>, where: string): string {
  const subject = run.workflowId ? `the workflow "${run.workflowId}"` : `the script "${run.scriptId}"`;
  return (
    `[Watchbill] The run ${run.id} of ${subject} failed ${where}. The person has not written anything new. ` +
    'Read its logs and the source that failed, explain the cause, and propose one fix. ' +
    'If no edit can fix it, say what the person should do instead. You cannot launch anything in this turn.'
  );
}
