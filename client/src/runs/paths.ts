// A path is a route to a node, such as deploy[3]/restart. Its segments are node ids and bracketed keys.

export { isWithin } from '../../../server/src/runs/log-lines.ts';

const SEGMENT = /\[[^\]]*\]|[^/[]+/g;

/** The path of each node on the way to this one, and then its own. */
function lineageOf(path: string): string[] {
  return Array.from(path.matchAll(SEGMENT), (match) => path.slice(0, match.index + match[0].length));
}

/** Empty for a top-level node. */
export function parentOf(path: string): string {
  return lineageOf(path).at(-2) ?? '';
}

/** The innermost workflow on a path, and the node that the path names in it. `disk/` names a workflow alone. */
export function placeInGraph(path: string): { graph: string; nodeId?: string } {
  if (path.endsWith('/')) return { graph: path.slice(0, -1) };
  const last = Array.from(path.matchAll(SEGMENT)).findLast(([segment]) => !segment.startsWith('['));
  return { graph: path.slice(0, Math.max(0, (last?.index ?? 0) - 1)), nodeId: last?.[0] };
}

/** The path up to its first map item. A re-run matches items by value, so their numbers can differ between runs. */
export function stablePartOf(path: string): string {
  return path.replace(/\[\d+\].*/, '');
}
