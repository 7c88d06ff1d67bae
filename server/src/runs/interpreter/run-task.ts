import { durationMs } from '../../platform/duration.ts';
import { AppError, failureOf } from '../../platform/errors.ts';
import { type Json, parseJson } from '../../platform/json.ts';
import { hasEnded, type NodeState } from '../ledger/events.ts';
import { Gathered, type NodeKind } from '../node-kind.ts';
import { childPath, isKey } from '../paths.ts';
import { Attempt } from './attempt.ts';
import type { NewOutput } from './outputs.ts';
import { FEW_NODES } from './pacer.ts';
import { CANCELLED, Scope } from './scope.ts';
import { toleratedInside } from './shortfalls.ts';
import { InnerFailure, Interrupted, type Task } from './task.ts';

const MAX_NODES = 1_000_000;
const DEFAULT_RETRY_DELAY = '1s';
const MAX_SHOWN_LENGTH = 16 * 1024;

/** Takes a node from wherever its record stands, through its attempts, to its end. */
export async function runTask(task: Task): Promise<void> {
  const { execution, node, record, path } = task;
  const kind = execution.engine.kinds.get(node.kind) as NodeKind;
  const { retries = 0, retryDelay = DEFAULT_RETRY_DELAY, timeout } = kind.passesOptionsOn?.(node) ? {} : node;

  while (!hasEnded(record.state.status)) {
    const { retryAt, error } = record.state;
    if (retryAt !== undefined || (execution.draining && record.attempt === 0)) {
      await pause(task, execution.draining ? undefined : retryAt);
      if (task.scope.halted) {
        const status = record.attempt === 0 ? 'SKIPPED' : 'CANCELLED';
        execution.record(record, path, { status, error, blocked: record.attempt === 0 });
        return releaseLock(task);
      }
    }
    execution.activity.begin();
    const { state, final, made } = await runAttempt(task, kind, timeout);
    withdrawOpenWait(task);
    execution.progress.checkpoints.forget(record.startSeq);
    if (state.status === 'FAILED' && !final && record.attempt <= retries && !task.scope.halted) {
      execution.record(record, path, {
        ...state,
        status: 'WAITING',
        retryAt: execution.now() + durationMs(retryDelay),
      });
    } else {
      execution.record(record, path, state, made);
      releaseLock(task);
    }
    execution.activity.end();
  }
}

async function runAttempt(task: Task, kind: NodeKind, timeout: string | undefined): Promise<Ending> {
  const { execution, record, path } = task;
  const attempt = new Attempt(task, runTask);
  let isOneOfMany = false;
  try {
    if (record.attempt === 0 || record.state.retryAt !== undefined) {
      if (record.attempt > 0) forgetChildrenForRetry(task);
      execution.record(record, path, { status: 'RUNNING', attempt: record.attempt + 1 });
      if (++execution.progress.startedNodes > MAX_NODES) {
        throw new AppError('too_many_nodes', 'A run executes at most 1,000,000 nodes.', { final: true });
      }
      isOneOfMany = ++execution.ledger.batch.starts > FEW_NODES;
      // This commit also holds the results of the node's parents.
      await execution.ledger.committed();
      if (attempt.scope.abortReason) throw attempt.scope.abortReason;
    }
    const result = await attempt.execute(kind, timeout, isOneOfMany);
    // First, because an output that is a secret must be known by the time that the node's inputs are masked.
    const made = attempt.outputOf(result);
    const state = endStateOf(attempt, 'SUCCEEDED');
    if (attempt.readsStoredOutputs) {
      // V8 keeps a whole text alive for as long as any slice of it is, and these two stay in memory.
      state.inputs &&= parseJson(JSON.stringify(state.inputs));
      if (made.state?.output && made.text) made.state.output = parseJson(made.text);
    }
    if (result instanceof Gathered) state.tolerated = toleratedInside(record);
    return { state, made };
  } catch (error) {
    attempt.scope.close();
    return failedEnding(attempt, error);
  }
}

interface Ending {
  state: NodeState;
  /** It must not be tried again. */
  final?: boolean;
  made?: NewOutput;
}

function endStateOf({ task, details, hadEffect }: Attempt, status: NodeState['status']): NodeState {
  const state: NodeState = { status, ...details };
  if (details.inputs !== undefined) state.inputs = shortened(task.execution.masker.value(details.inputs));
  if (hadEffect) state.unsafeToRepeat = true;
  if (task.item !== undefined) state.item = task.item;
  return state;
}

function failedEnding(attempt: Attempt, thrown: unknown): Ending {
  const { engine, masker } = attempt.task.execution;
  const { abortReason } = attempt.scope;
  const outcomeUnknown = thrown instanceof AppError && thrown.code === 'outcome_unknown';
  const error = outcomeUnknown || !abortReason ? thrown : abortReason;
  if (!(error instanceof AppError))
    engine.reportBug(masker.text(error instanceof Error ? `${error.stack}` : String(error)));

  const wasStopped = !attempt.timedOut && (error === CANCELLED || error instanceof Interrupted);
  const state = endStateOf(attempt, wasStopped ? 'CANCELLED' : 'FAILED');
  if (!wasStopped) {
    const { code, message } = failureOf(error);
    state.error = { code, message: masker.message(message).slice(0, MAX_SHOWN_LENGTH) };
  }
  if (error instanceof InnerFailure) state.failedPath = error.failedPath;
  const final = error instanceof AppError && (error.details.final === true || error.code === 'rejected');
  const unsafeInside =
    (thrown instanceof InnerFailure || thrown instanceof Interrupted) && thrown.unsafeToRepeat;
  if (final || unsafeInside) state.unsafeToRepeat = true;
  return { state, final };
}

function shortened(inputs: Json): Json {
  const text = JSON.stringify(inputs);
  return text.length > MAX_SHOWN_LENGTH ? `${text.slice(0, MAX_SHOWN_LENGTH)}…` : inputs;
}

/** Waits until the time, if one is given, or until the run halts or is let go. */
async function pause({ execution, scope: parent }: Task, until: number | undefined): Promise<void> {
  if (parent.halted) return;
  const scope = new Scope(parent);
  const { promise, resolve } = Promise.withResolvers<void>();
  const clearTimer = until === undefined ? undefined : execution.activity.at(until, resolve);
  scope.onHalt = resolve;
  execution.activity.check();
  await promise;
  clearTimer?.();
  scope.close();
}

/** In the commit that ends the node, so it is held through retries and through the cleanup inside it. */
function releaseLock({ execution, node, path }: Task): void {
  if (node.lock !== undefined) execution.ledger.batch.releasedLocks.push(path);
}

function withdrawOpenWait({ execution, record, path }: Task): void {
  const { waitId } = record.state;
  if (waitId === undefined) return;
  execution.ledger.batch.withdrawnWaitIds.push(waitId);
  execution.ledger.append('withdrawn', path, { waitId });
}

/** A retried subgraph starts over. Items and servers that succeeded are left alone. */
function forgetChildrenForRetry({ execution, record, path }: Task): void {
  for (const [segment, child] of record.children ?? []) {
    if (isKey(segment) && child.state.status === 'SUCCEEDED') continue;
    execution.record(child, childPath(path, segment), { status: 'PENDING' });
  }
}
