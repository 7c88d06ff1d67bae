// What went wrong in a run, and its status alone would hide: failures that were tolerated, and cleanup that failed.
import type { NodeBody, WorkflowDocument } from '../../library/document.ts';
import type { Plan } from '../../library/plan.ts';
import type { Failure } from '../../platform/errors.ts';
import type { Tolerated } from '../ledger/events.ts';
import type { NodeRecord } from '../ledger/node-record.ts';
import { childPath, documentIn, isKey } from '../paths.ts';
import { bodyOf, subgraphOf } from '../plan-tree.ts';
import { isCleanup } from './graph-rules.ts';
import { isUntoleratedFailure } from './task.ts';

export interface FailedCleanup {
  path: string;
  error: Failure;
}

export interface Shortfalls {
  tolerated?: Tolerated;
  failedCleanups: FailedCleanup[];
}

const MAX_LISTED_CLEANUPS = 100;
const STOPPED: Failure = { code: 'cancelled', message: 'It was stopped before it finished.' };

export function shortfallsOf(plan: Plan, root: NodeRecord): Shortfalls {
  const document = documentIn(plan);
  const tolerable = document.nodes.flatMap((node) => {
    const record = root.child(node.id);
    return isUntoleratedFailure(node, record) ? [] : [record];
  });
  return {
    tolerated: sumOf(tolerable),
    failedCleanups: failedCleanupsIn(plan, document, root, '').take(MAX_LISTED_CLEANUPS).toArray(),
  };
}

/** The failures, at any depth, inside a node that succeeded. */
export function toleratedInside({ children }: NodeRecord): Tolerated | undefined {
  if (!children) return undefined;
  const records = [...children.values()].filter(({ state }) => state.status !== 'PENDING');
  const isFanOut = isKey(children.keys().next().value ?? '');
  return sumOf(records, isFanOut ? records.length : undefined);
}

/** A failure counts once, whatever else failed inside it. A total is given only while one list holds all of them. */
function sumOf(records: NodeRecord[], outOf?: number): Tolerated | undefined {
  const own = records.filter(({ state }) => state.status === 'FAILED').length;
  const parts = records.flatMap((record) =>
    record.state.status === 'SUCCEEDED' ? (record.state.tolerated ?? toleratedInside(record) ?? []) : [],
  );
  if (own > 0) parts.push({ failures: own, outOf });
  return parts.length > 1 ? { failures: parts.reduce((sum, { failures }) => sum + failures, 0) } : parts[0];
}

function* failedCleanupsIn(
  plan: Plan,
  document: WorkflowDocument,
  parent: NodeRecord,
  parentPath: string,
): Generator<FailedCleanup> {
  for (const node of document.nodes) {
    const record = parent.children?.get(node.id);
    if (!record) continue;
    const { status, error = STOPPED } = record.state;
    const path = childPath(parentPath, node.id);
    if (isCleanup(node) && (status === 'FAILED' || status === 'CANCELLED')) yield { path, error };
    else if (record.children) yield* failedCleanupsInside(plan, node, record, path);
  }
}

function* failedCleanupsInside(
  plan: Plan,
  node: NodeBody,
  record: NodeRecord,
  path: string,
): Generator<FailedCleanup> {
  const graph = subgraphOf(node, plan);
  if (graph) return yield* failedCleanupsIn(plan, graph, record, path);
  const body = bodyOf(node);
  for (const [key, child] of record.children ?? []) {
    if (body && child.children) yield* failedCleanupsInside(plan, body, child, childPath(path, key));
  }
}
