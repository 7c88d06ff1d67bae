// The interpreter takes a run from wherever its ledger stands to its end, or to where it can only wait.
//
// Holding. One worker holds a run at a time. Claiming raises the run's epoch, and every write is conditional on that
// epoch, so a holder that froze and was replaced can write nothing. The holder walks the graph in memory (`graph.ts`,
// `fan-out.ts`), takes each node through its attempts (`run-task.ts`), and hands each attempt to its kind (`attempt.ts`).
//
// Writing. A write is synchronous and joins the ledger's next commit. The holder waits for a commit in only three
// places: before a node starts, which also makes its parents' results durable; before an outside effect, so that a
// crash in the middle is known as one; and after a step of a node's journal.
//
// Replaying. Waking from a park and recovering from a crash are the same. The new holder folds the ledger into records
// and walks the graph again, passing over what has ended. A node that was in progress runs again from its start, and
// its journal (`journal.ts`) gives back the steps, deadlines and signals that it had.
//
// Waiting. A node that cannot go on waits for a key (`Attempt.awaitSignal`), and a signal with that key ends the wait.
// One from outside comes as a stored signal (`../signals.ts`), which is deleted in the commit that stores it as a
// checkpoint, so it is never lost and may come before the node asks. A timer signals from memory. When every node
// waits (`activity.ts`), the run parks: it gives up its job, and notes when its earliest timer is due.
//
// Stopping. Each attempt has a scope inside its parent's (`scope.ts`). A failure halts the scopes around it, and a
// resolve halts the run's: waits are withdrawn and nothing new starts. A timeout or cancel aborts a scope, which also
// stops the work in progress. Cleanup nodes run in a scope of their own, which only a second cancel aborts.
//
// Lock order. A transaction takes database locks in this order, and several of one kind by ascending id:
//   1. rows of `run`: FOR SHARE for a holder's write, FOR NO KEY UPDATE to claim, park, end or signal one;
//   2. the rows that belong to those runs, such as their waits and signals;
//   3. rows of higher parts, such as automations, which listeners and tools reach from inside a holder's commit.
// No transaction stays open across SSH, a model call or a wait.

import { AppError, failureOf } from '../../platform/errors.ts';
import type { JsonObject } from '../../platform/json.ts';
import type { Release } from '../ledger/ledger.ts';
import type { NodeRecord } from '../ledger/node-record.ts';
import { documentIn } from '../paths.ts';
import { storedResultOf } from '../result.ts';
import type { RunTrigger } from '../run-request.ts';
import { resultsIn } from '../visits/visits.ts';
import type { Execution } from './execution.ts';
import { createFrame } from './frame.ts';
import { runGraph } from './graph.ts';
import { runTask } from './run-task.ts';
import { shortfallsOf } from './shortfalls.ts';
import { type Frame, InnerFailure, Interrupted, type Place } from './task.ts';

export interface RunArguments {
  values: JsonObject;
  typed: Record<string, string>;
  trigger: RunTrigger;
  previous: NodeRecord | undefined;
}

/** Takes a run from wherever its ledger stands to its end. If it parks on the way, the result goes unused. */
export async function interpret(execution: Execution, given: RunArguments): Promise<Release> {
  let outcome = await outcomeOf(execution, given);
  const { failure } = execution.progress.stops;
  if (failure && outcome.status === 'CANCELLED') outcome = { status: 'FAILED', error: failure };
  return {
    ...outcome,
    shortfalls: shortfallsOf(execution.run.plan, execution.progress.root),
    visits: resultsIn(execution.progress.root),
  };
}

async function outcomeOf(execution: Execution, given: RunArguments): Promise<Release> {
  const { progress, scope, run } = execution;
  const { stops } = progress;
  // Nothing has started, so there is nothing to clean up.
  if (stops.lastSeq > 0 && progress.startedNodes === 0) return { status: 'CANCELLED' };
  const place: Place = {
    execution,
    path: '',
    record: progress.root,
    previous: given.previous,
    repeatable: false,
    scope,
  };
  const document = documentIn(run.plan);
  try {
    const frame = createFrame(place, document, given, given.trigger, marksOf(given.trigger));
    const { sinks } = await runGraph(place, frame, document, runTask);
    return { status: 'SUCCEEDED', ...storedResultOf(sinks) };
  } catch (error) {
    if (error instanceof Interrupted) return { status: 'CANCELLED' };
    if (!(error instanceof AppError)) execution.engine.reportBug(error);
    if (!(error instanceof InnerFailure)) return { status: 'FAILED', error: failureOf(error) };
    // Whichever came first decides, so cleanup that fails after a cancel does not change the outcome.
    if (stops.firstCancelSeq > 0 && stops.firstCancelSeq < error.seq) return { status: 'CANCELLED' };
    return {
      status: 'FAILED',
      error: { code: error.code, message: `${error.failedPath}: ${error.message}` },
      failedPath: error.failedPath,
      repeatable: !error.unsafeToRepeat,
    };
  }
}

/** Another run masked an event's payload before it sent it. */
function marksOf({ kind }: RunTrigger): Frame['marks'] {
  return new Map(kind === 'event' || kind === 'skill' ? [['trigger.payload', { masks: true }]] : []);
}
