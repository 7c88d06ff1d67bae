import { hash } from 'node:crypto';
import { canonicalJson, type Json } from '../../platform/json.ts';
import type { DropReason } from '../dropped-output.ts';
import { hasEnded, type NodeState } from '../ledger/events.ts';
import { bytesOf, type Part, wholeOf } from '../ledger/outputs.ts';
import { type FanOut, type FanOutChild, MAX_OUTPUT_BYTES } from '../node-kind.ts';
import { inBatches } from '../pace.ts';
import { childPath } from '../paths.ts';
import type { Result } from './graph.ts';
import { Scope } from './scope.ts';
import {
  childTask,
  type Frame,
  InnerFailure,
  Interrupted,
  isUntoleratedFailure,
  type Place,
  type RunTask,
  type Task,
} from './task.ts';

/** In a larger fan-out, children that never started get no event. */
const MAX_MARKED_SKIPS = 1000;

/** Runs a node's items or servers, batch after batch, and `concurrency` at a time within a batch. */
export async function runFanOut(
  place: Place,
  frame: Frame,
  fanOut: FanOut,
  runTask: RunTask,
): Promise<Result> {
  const { execution, record } = place;
  const { count, childAt, batches, concurrency, maxFailures } = fanOut;
  const scope = new Scope(place.scope);
  const identityOf = identityIn(execution, frame);
  const outputs = Array.from<Part>({ length: count }).fill({});
  let failures = 0;
  let firstFailed: Task | undefined;
  let hasFailed = false;
  let bytes = 0;
  let dropped: DropReason | undefined;
  let wasCutShort = false;
  let hadEffect = false;
  /** Children that succeeded do not count here, because a re-run keeps them. */
  let unsafeToRepeat = false;

  function taskAt(index: number): Task {
    const child = childAt(index);
    const { element, server = frame.templates.server } = child;
    const itemFrame = { ...frame, templates: { ...frame.templates, ...element, server } };
    const task = childTask(place, `[${child.key}]`, child.node, itemFrame, scope);
    if (element) task.item = identityOf(child);
    return task;
  }

  function countFailure(task: Task): void {
    if (!firstFailed || task.record.seq < firstFailed.record.seq) firstFailed = task;
    const isOneTooMany = ++failures > maxFailures && isUntoleratedFailure(task.node, task.record);
    // However many failures are tolerated, it is no success when nothing succeeded.
    hasFailed ||= isOneTooMany || failures === count;
    if (hasFailed) scope.halt();
  }

  function collect(task: Task, index: number): void {
    const { status, outputDropped, blocked, tolerated } = task.record.state;
    if (status === 'FAILED') countFailure(task);
    wasCutShort ||= status === 'CANCELLED' || blocked === true;
    hadEffect ||= task.record.state.unsafeToRepeat === true;
    if (status !== 'SUCCEEDED') return void (unsafeToRepeat ||= task.record.state.unsafeToRepeat === true);
    bytes += bytesOf(task.record.state);
    dropped ??= outputDropped ?? (bytes > MAX_OUTPUT_BYTES ? 'too_large' : undefined);
    if (!dropped) outputs[index] = task.record.state;
    // Nothing reads these again, and 100,000 of them would fill the memory.
    else task.record.state = { status, tolerated, outputDropped: dropped };
    if (!tolerated) task.record.children = undefined;
  }

  // What the ledger already holds is counted first, so that earlier failures stop new children.
  const unfinished = new Set<number>();
  /** Without what a re-run kept, so that a fix starts with a small batch too. A resumed run has the same batches. */
  const toRoll: number[] = [];
  if (record.children) realignKeptItems(place, fanOut, identityOf);
  for (let index = 0; index < count; index++) {
    const earlier = record.children?.get(`[${childAt(index).key}]`);
    if (earlier && hasEnded(earlier.state.status)) collect(taskAt(index), index);
    else unfinished.add(index);
    if (earlier?.state.keptFrom === undefined) toRoll.push(index);
  }

  async function runChild(index: number): Promise<void> {
    const segment = `[${childAt(index).key}]`;
    if (scope.halted && !record.children?.get(segment)?.attempt) {
      wasCutShort = true;
      if (count <= MAX_MARKED_SKIPS)
        execution.record(record.child(segment), childPath(place.path, segment), {
          status: 'SKIPPED',
          blocked: true,
        });
    } else {
      const task = taskAt(index);
      await runTask(task);
      collect(task, index);
    }
  }

  async function runBatch(indexes: number[]): Promise<void> {
    let taken = 0;
    async function work(): Promise<void> {
      while (taken < indexes.length) await runChild(indexes[taken++] as number);
    }
    // Children that could only queue for their outside calls are not started, since each would take memory.
    const workers = [work()];
    while (workers.length < concurrency && taken < indexes.length) {
      if (execution.activity.isCrowded) await Promise.race([execution.activity.uncrowded(), workers[0]]);
      else workers.push(work());
    }
    await Promise.all(workers);
  }

  for (const batch of inBatches(toRoll, batches))
    await runBatch(batch.filter((index) => unfinished.has(index)));
  scope.close();

  if (firstFailed && hasFailed) throw new InnerFailure(firstFailed.record, firstFailed.path, unsafeToRepeat);
  if (wasCutShort) throw new Interrupted(unsafeToRepeat);
  const keys = fanOut.isKeyed ? outputs.map((_, index) => childAt(index).key) : undefined;
  return { output: wholeOf(outputs, keys), outputDropped: dropped, hadEffect };
}

function identityIn({ engine }: Place['execution'], frame: Frame): (child: FanOutChild) => string {
  // A plain hash in the ledger would let its reader try guesses at a secret in the item.
  const isSecret = frame.marks.get('item')?.secret;
  return ({ key, element }) => {
    if (!element) return key;
    const fingerprint = fingerprintOf(element.item);
    return isSecret ? engine.keyring.digest(fingerprint).slice(0, fingerprint.length) : fingerprint;
  };
}

export function fingerprintOf(item: Json): string {
  const text = typeof item === 'object' ? canonicalJson(item) : JSON.stringify(item);
  return hash('sha1', text, 'base64url').slice(0, 16);
}

/** A re-run keeps items by what they are. If the list was edited, their results move to where they stand now. */
function realignKeptItems(
  { execution, record, path }: Place,
  { count, childAt }: FanOut,
  identityOf: (child: FanOutChild) => string,
): void {
  const wanted = new Map(
    Array.from({ length: count }, (_, index) => childAt(index)).map((child) => [`[${child.key}]`, child]),
  );
  const displaced = new Map<string, NodeState[]>();
  for (const [segment, child] of record.children ?? []) {
    const { keptFrom, item } = child.state;
    const now = wanted.get(segment);
    if (keptFrom === undefined || (now && (item === undefined || item === identityOf(now)))) continue;
    if (item !== undefined) displaced.set(item, [...(displaced.get(item) ?? []), child.state]);
    execution.record(child, childPath(path, segment), { status: 'PENDING' });
  }
  if (displaced.size === 0) return;
  for (const [segment, child] of wanted) {
    const state = record.child(segment).state.status === 'PENDING' && displaced.get(identityOf(child))?.pop();
    if (state) execution.record(record.child(segment), childPath(path, segment), state);
  }
}
