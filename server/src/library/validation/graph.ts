import type { WorkflowEdge } from '../document.ts';

export interface Ancestry {
  /** Each group of nodes that lead back to one another. */
  cycles: string[][];
  isAncestor(ancestor: string, node: string): boolean;
}

interface Vertex {
  id: string;
  bit: bigint;
  parents: Vertex[];
  /** One bit for each ancestor. Set once its component is complete. */
  ancestors?: bigint;
  order?: number;
  lowest: number;
}

/**
 * Tarjan's algorithm, walking from children to parents. It completes each component after all of its ancestors,
 * so one pass finds both the cycles and every node's ancestors. Edges with an unknown end are ignored.
 */
export function ancestryOf(ids: string[], edges: WorkflowEdge[]): Ancestry {
  const vertices = new Map<string, Vertex>(
    ids.map((id, index) => [id, { id, bit: 1n << BigInt(index), parents: [], lowest: 0 }]),
  );
  for (const { from, to } of edges) {
    const parent = vertices.get(from);
    if (parent) vertices.get(to)?.parents.push(parent);
  }
  const cycles: string[][] = [];
  const open: Vertex[] = [];
  let visited = 0;

  function visit(vertex: Vertex): void {
    vertex.order = vertex.lowest = visited++;
    const depth = open.push(vertex) - 1;
    for (const parent of vertex.parents) {
      if (parent.order === undefined) visit(parent);
      if (parent.ancestors === undefined) vertex.lowest = Math.min(vertex.lowest, parent.lowest);
    }
    if (vertex.lowest < vertex.order) return;
    const component = open.splice(depth);
    const ancestors = component
      .flatMap(({ parents }) => parents)
      .reduce((bits, parent) => bits | parent.bit | (parent.ancestors ?? 0n), 0n);
    for (const member of component) member.ancestors = ancestors;
    if (ancestors & vertex.bit)
      cycles.push([
        vertex.id,
        ...component
          .slice(1)
          .map(({ id }) => id)
          .reverse(),
      ]);
  }

  for (const vertex of vertices.values()) if (vertex.order === undefined) visit(vertex);
  return {
    cycles,
    isAncestor: (ancestor, node) =>
      ((vertices.get(node)?.ancestors ?? 0n) & (vertices.get(ancestor)?.bit ?? 0n)) !== 0n,
  };
}
