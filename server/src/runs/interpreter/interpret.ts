import { AppError, failureOf } from '../../platform/errors.ts';
import type { JsonObject } from '../../platform/json.ts';
import type { Release } from '../ledger/ledger.ts';
import type { NodeRecord } from '../ledger/node-record.ts';
import { documentIn } from '../paths.ts';
import { storedResultOf } from '../result.ts';
import type { RunTrigger } from '../run-request.ts';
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
  const { stoppedFor } = execution.progress;
  if (stoppedFor && outcome.status === 'CANCELLED') outcome = { status: 'FAILED', error: stoppedFor };
  return { ...outcome, shortfalls: shortfallsOf(execution.run.plan, execution.progress.root) };
}

async function outcomeOf(execution: Execution, given: RunArguments): Promise<Release> {
  const { progress, scope, run } = execution;
  // Nothing has started, so there is nothing to clean up.
  if (progress.firstCancelSeq > 0 && progress.startedNodes === 0) return { status: 'CANCELLED' };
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
    if (progress.firstCancelSeq > 0 && progress.firstCancelSeq < error.seq) return { status: 'CANCELLED' };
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
