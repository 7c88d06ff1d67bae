// What lies inside each node of a plan, and which servers it reaches, as its kind declares them.
import type { NodeBody, WorkflowDocument } from '../library/document.ts';
import type { Plan } from '../library/plan.ts';
import type { Json } from '../platform/json.ts';
import type { Children, DeclaredTarget } from './node-kind.ts';
import { nodeKinds } from './nodes/registry.ts';
import { documentIn, isKey, segmentsOf } from './paths.ts';

const kinds = new Map(nodeKinds.map((kind) => [kind.kind, kind]));

export function targetsOf(node: NodeBody): DeclaredTarget[] {
  return kinds.get(node.kind)?.targets?.(node) ?? [];
}

export function childrenOf(node: NodeBody): Children | undefined {
  return kinds.get(node.kind)?.children?.(node);
}

export function hasChildren(node: NodeBody): boolean {
  return childrenOf(node) !== undefined;
}

/** The workflow that runs inside the node. */
export function subgraphOf(node: NodeBody, plan: Plan): WorkflowDocument | undefined {
  const children = childrenOf(node);
  return children && 'workflow' in children ? documentIn(plan, children.workflow) : undefined;
}

/** What runs for each of the node's items or servers. */
export function bodyOf(node: NodeBody): NodeBody | undefined {
  const children = childrenOf(node);
  return children && 'body' in children ? children.body : undefined;
}

/** Its children are servers, each under its name. */
export function hasServers(node: NodeBody): boolean {
  const children = childrenOf(node);
  return children !== undefined && 'body' in children && children.servers !== undefined;
}

export function sharedPartOf(node: NodeBody, output: Json): Json {
  return kinds.get(node.kind)?.sharedPartOf?.(output) ?? output;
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
