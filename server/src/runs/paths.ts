import type { NodeBody, WorkflowDocument } from '../library/document.ts';
import type { Plan } from '../library/plan.ts';
import { notFound } from '../platform/errors.ts';
import type { MapNode } from './nodes/map.ts';
import type { ScriptNode } from './nodes/script.ts';

// A path is a route to a node, such as deploy[3]/restart. Its segments are node ids and bracketed keys.

export function childPath(parent: string, segment: string): string {
  return parent === '' || isKey(segment) ? parent + segment : `${parent}/${segment}`;
}

export function isKey(segment: string): boolean {
  return segment.startsWith('[');
}

export function segmentsOf(path: string): string[] {
  return path.match(/\[[^\]]*\]|[^/[]+/g) ?? [];
}

/** The paths of the nodes around the one at `path`, outermost first, and then its own. */
export function pathsDownTo(path: string): string[] {
  let reached = '';
  return segmentsOf(path).map((segment) => (reached = childPath(reached, segment)));
}

export function documentIn(plan: Plan, workflowId: string = plan.root): WorkflowDocument {
  const document = plan.workflows[workflowId]?.document;
  if (!document) throw notFound('workflow in this run named', workflowId);
  return document;
}

/** The workflow that runs inside a subgraph node. */
export function subgraphOf(node: NodeBody, plan: Plan): WorkflowDocument | undefined {
  return node.kind === 'subgraph' && 'workflow' in node ? documentIn(plan, String(node.workflow)) : undefined;
}

/** What runs for each item of a map, or for each server of a tagged script. */
export function bodyOf(node: NodeBody): NodeBody | undefined {
  if (node.kind === 'map') return (node as MapNode).body;
  if (node.kind !== 'script' || (node as ScriptNode).tag === undefined) return undefined;
  const { tag: _tag, ...onOneServer } = node as ScriptNode;
  return onOneServer;
}

export function hasChildren(node: NodeBody): boolean {
  return node.kind === 'subgraph' || bodyOf(node) !== undefined;
}

export function nodeAt(plan: Plan, path: string): NodeBody | undefined {
  let node: NodeBody | undefined;
  let document: WorkflowDocument | undefined = documentIn(plan);
  for (const segment of segmentsOf(path)) {
    node = isKey(segment) ? node && bodyOf(node) : document?.nodes.find(({ id }) => id === segment);
    document = node && subgraphOf(node, plan);
  }
  return node;
}

/** The workflow whose nodes are directly under `path`. */
export function documentAt(plan: Plan, path: string): WorkflowDocument | undefined {
  if (path === '') return documentIn(plan);
  const node = nodeAt(plan, path);
  return node && subgraphOf(node, plan);
}
