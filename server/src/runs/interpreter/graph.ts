import type { WorkflowDocument } from '../../library/document.ts';
import type { DropReason } from '../dropped-output.ts';
import { hasEnded, type NodeState } from '../ledger/events.ts';
import { type OutputRef, outputOfSinks } from '../ledger/outputs.ts';
import { childPath } from '../paths.ts';
import { showToTemplates } from './frame.ts';
import {
  decide,
  isCleanup,
  isUnsafeToResume,
  releaseChildren,
  sinksOf,
  type Vertex,
  verticesOf,
} from './graph-rules.ts';
import { Scope } from './scope.ts';
import {
  childTask,
  type Frame,
  InnerFailure,
  Interrupted,
  isUntoleratedFailure,
  type Place,
  type RunTask,
} from './task.ts';

export interface Result {
  output: OutputRef;
  outputDropped: DropReason | undefined;
  /** Something inside did what must not be repeated. */
  hadEffect: boolean;
}

/** Runs a workflow's nodes, each once its parents have settled. Nodes that the ledger has finished are passed over. */
export async function runGraph(
  place: Place,
  frame: Frame,
  document: WorkflowDocument,
  runTask: RunTask,
): Promise<Result & { sinks: NodeState[] }> {
  const { execution, record } = place;
  const vertices = verticesOf(document);
  const scope = new Scope(place.scope);
  const stateOf = (nodeId: string) => record.child(nodeId).state;
  const hasFailed = ({ node }: Vertex) => isUntoleratedFailure(node, record.child(node.id));
  const unsettledParents = new Map<Vertex, number>();
  const allSettled = Promise.withResolvers<void>();
  let unsettled = vertices.length;

  /** Returns the children that are now ready. */
  function settle(vertex: Vertex): Vertex[] {
    showToTemplates(frame, vertex.node, stateOf(vertex.node.id));
    if (hasFailed(vertex)) scope.halt();
    if (--unsettled === 0) allSettled.resolve();
    return releaseChildren(vertex, unsettledParents);
  }

  function decisionOn(vertex: Vertex): ReturnType<typeof decide> {
    const decision = decide(vertex, stateOf, scope.halted);
    return decision === 'run' && execution.progress.stops.withoutCleanup ? 'block' : decision;
  }

  function advance(ready: Vertex[]): void {
    // Skips join the list as it is walked, so a long chain of them needs no deep stack.
    for (const vertex of ready) {
      const { node } = vertex;
      const own = record.child(node.id);
      const decision = own.state.status === 'PENDING' ? decisionOn(vertex) : 'run';
      if (decision !== 'run') {
        execution.record(own, childPath(place.path, node.id), {
          status: 'SKIPPED',
          blocked: decision === 'block',
        });
      }
      if (hasEnded(own.state.status)) {
        for (const child of settle(vertex)) ready.push(child);
        continue;
      }
      const wasCancelled = own.attempt > 0 && own.startSeq < execution.progress.stops.cleanupStoppedSeq;
      const within = isCleanup(node) && !wasCancelled ? execution.cleanupScope : scope;
      runTask(childTask(place, node.id, node, frame, within))
        .then(() => advance(settle(vertex)))
        .catch(allSettled.reject);
    }
  }

  // A failure from before a restart must stop new nodes before the walk reaches it.
  if (vertices.some(hasFailed)) scope.halt();
  advance(vertices.filter((vertex) => vertex.parents.length === 0));
  if (unsettled > 0) await allSettled.promise;
  scope.close();

  if (scope.halted) {
    const seqOf = ({ node }: Vertex) => record.child(node.id).seq;
    const first = vertices.filter(hasFailed).sort((a, b) => seqOf(a) - seqOf(b))[0]?.node.id;
    const unsafe = isUnsafeToResume(vertices, stateOf);
    if (first) throw new InnerFailure(record.child(first), childPath(place.path, first), unsafe);
    const wasCutShort = ({ node }: Vertex) =>
      stateOf(node.id).status === 'CANCELLED' || stateOf(node.id).blocked;
    if (vertices.some(wasCutShort)) throw new Interrupted(unsafe);
  }
  const sinks = sinksOf(vertices, stateOf);
  return {
    sinks,
    output: outputOfSinks(sinks),
    outputDropped: sinks.find((sink) => sink.outputDropped)?.outputDropped,
    hadEffect: vertices.some(({ node }) => stateOf(node.id).unsafeToRepeat),
  };
}
