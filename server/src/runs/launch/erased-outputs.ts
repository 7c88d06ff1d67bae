// Only the masked form of some outputs is left: those that held a typed password, and those that version 0.2 masked.
// A re-run cannot keep such a result if a node that is still to run reads it, so its node runs again.

import type { NodeBody, WorkflowDocument } from '../../library/document.ts';
import type { Library } from '../../library/library.ts';
import type { Plan } from '../../library/plan.ts';
import type { Sql } from '../../platform/database.ts';
import { inRunningOrder, type Vertex, verticesOf } from '../interpreter/graph-rules.ts';
import type { NodeRecord } from '../ledger/node-record.ts';
import { isErased } from '../ledger/outputs.ts';
import { documentIn } from '../paths.ts';
import { bodyOf, subgraphOf } from '../plan-tree.ts';

/** Changes the records of a run that has ended, as if each such node had been cancelled. */
export function forgetErasedOutputs(
  { db, library }: { db: Sql; library: Library },
  plan: Plan,
  root: NodeRecord,
): Promise<void> {
  async function hasErasedOutput({ state: { stored }, children }: NodeRecord): Promise<boolean> {
    if (!stored?.hasParts) return stored !== undefined && isErased(db, stored);
    for (const child of children?.values() ?? []) if (await hasErasedOutput(child)) return true;
    return false;
  }

  async function inNode(node: NodeBody, record: NodeRecord, isRead: boolean): Promise<void> {
    if (record.state.status === 'SUCCEEDED') {
      if (!isRead || !(await hasErasedOutput(record))) return;
      record.state = { status: 'CANCELLED' };
    }
    const [graph, body] = [subgraphOf(node, plan), bodyOf(node)];
    if (graph) await inGraph(graph, record, isRead);
    else if (body) for (const child of record.children?.values() ?? []) await inNode(body, child, isRead);
  }

  async function inGraph(document: WorkflowDocument, parent: NodeRecord, isRead: boolean): Promise<void> {
    const vertices = inRunningOrder(verticesOf(document));
    const toRun = stillToRun(vertices, parent);
    const read = new Set(toRun.flatMap(({ node }) => library.readsOf(node).nodes.map(({ name }) => name)));
    for (const { node, outgoing } of vertices) {
      const record = parent.children?.get(node.id);
      const isOutputRead = read.has(node.id) || (isRead && outgoing.length === 0);
      if (record && node.kind !== 'input') await inNode(node, record, isOutputRead);
    }
    // A node that runs again takes its descendants with it, and they may read more.
    if (stillToRun(vertices, parent).length > toRun.length) await inGraph(document, parent, isRead);
  }

  return inGraph(documentIn(plan), root, false);
}

function stillToRun(inOrder: Vertex[], parent: NodeRecord): Vertex[] {
  const toRun = new Set<Vertex>();
  for (const vertex of inOrder) {
    const { status, blocked } = parent.children?.get(vertex.node.id)?.state ?? {};
    const isSettled =
      vertex.node.kind === 'input' || status === 'SUCCEEDED' || (status === 'SKIPPED' && !blocked);
    if (!isSettled || vertex.parents.some((from) => toRun.has(from))) toRun.add(vertex);
  }
  return [...toRun];
}
