import type { WorkflowDocument } from '../library/document.ts';
import type { Plan } from '../library/plan.ts';
import { notFound } from '../platform/errors.ts';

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
