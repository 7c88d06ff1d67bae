import type { WorkflowDocument, WorkflowEdge, WorkflowNode } from '../../library/document.ts';
import type { NodeState } from '../ledger/events.ts';

// The pure decisions about a graph: what runs, what is skipped, and what the result is.

export interface Vertex {
  node: WorkflowNode;
  /** The edges that can activate it: those from inputs count only when it has no others. */
  activators: { edge: WorkflowEdge; from: Vertex }[];
  parents: Vertex[];
  outgoing: { edge: WorkflowEdge; to: Vertex }[];
}

export type StateOf = (nodeId: string) => NodeState;

const vertexCache = new WeakMap<WorkflowDocument, Vertex[]>();

/** In declaration order. */
export function verticesOf(document: WorkflowDocument): Vertex[] {
  const cached = vertexCache.get(document);
  if (cached) return cached;
  const vertices = document.nodes.map((node): Vertex => ({
    node,
    activators: [],
    parents: [],
    outgoing: [],
  }));
  const byId = new Map(vertices.map((vertex) => [vertex.node.id, vertex]));
  for (const edge of document.edges) {
    const [from, to] = [byId.get(edge.from), byId.get(edge.to)] as [Vertex, Vertex];
    from.outgoing.push({ edge, to });
    to.parents.push(from);
    to.activators.push({ edge, from });
  }
  for (const vertex of vertices) {
    const others = vertex.activators.filter(({ from }) => from.node.kind !== 'input');
    if (others.length > 0) vertex.activators = others;
  }
  vertexCache.set(document, vertices);
  return vertices;
}

/** Parents before children. */
export function inRunningOrder(vertices: Vertex[]): Vertex[] {
  const unsettledParents = new Map(vertices.map((vertex) => [vertex, vertex.parents.length]));
  const order = vertices.filter((vertex) => vertex.parents.length === 0);
  for (const vertex of order) order.push(...releaseChildren(vertex, unsettledParents));
  return order;
}

/** Counts `vertex` as settled, and returns the children that waited only for it. */
export function releaseChildren(vertex: Vertex, unsettledParents: Map<Vertex, number>): Vertex[] {
  const ready: Vertex[] = [];
  for (const { to } of vertex.outgoing) {
    const left = (unsettledParents.get(to) ?? to.parents.length) - 1;
    unsettledParents.set(to, left);
    if (left === 0) ready.push(to);
  }
  return ready;
}

/** `blocked` is an edge that might have been active, had the run not been stopping. */
function edgeState(
  edge: WorkflowEdge,
  from: WorkflowNode,
  state: NodeState,
): 'active' | 'inactive' | 'blocked' {
  switch (state.status) {
    case 'SUCCEEDED':
      return state.branch === undefined || state.branch === edge.label ? 'active' : 'inactive';
    case 'SKIPPED':
      return state.blocked ? 'blocked' : 'inactive';
    case 'FAILED':
      if (from.onError !== 'continue') return 'blocked';
      return edge.label === undefined ? 'active' : 'inactive';
    default:
      return 'blocked';
  }
}

export function isCleanup(node: WorkflowNode): boolean {
  return node.always === true || node.undoes !== undefined;
}

function hasStarted({ status }: NodeState): boolean {
  return status !== 'PENDING' && status !== 'SKIPPED';
}

/** What to do with a node whose parents have all settled. */
export function decide(
  { node, activators }: Vertex,
  stateOf: StateOf,
  halted: boolean,
): 'run' | 'skip' | 'block' {
  const edges = activators.map(({ edge, from }) => edgeState(edge, from.node, stateOf(from.node.id)));
  const isActive = edges.length === 0 || edges.includes('active');
  if (!isActive && !edges.includes('blocked')) return 'skip';
  if (node.undoes !== undefined) {
    const undone = stateOf(node.undoes);
    if (undone.unbegun) return 'block';
    return hasStarted(undone) ? 'run' : undone.blocked ? 'block' : 'skip';
  }
  return node.always || (isActive && !halted) ? 'run' : 'block';
}

/** The executed nodes with no active outgoing edge, in declaration order. */
export function sinksOf(vertices: Vertex[], stateOf: StateOf): NodeState[] {
  return vertices.flatMap(({ node, outgoing }) => {
    const state = stateOf(node.id);
    const leadsOn = outgoing.some(({ edge }) => edgeState(edge, node, state) === 'active');
    return node.kind !== 'input' && hasStarted(state) && !leadsOn ? [state] : [];
  });
}

/** The ids of the nodes that an `undoes` node has undone. */
export function undoneIn(vertices: Vertex[], stateOf: StateOf): Set<string> {
  return new Set(
    vertices.flatMap(({ node }) => (node.undoes && hasStarted(stateOf(node.id)) ? [node.undoes] : [])),
  );
}

/** Whether going on from the failure would repeat an outside effect that nobody called repeatable. */
export function isUnsafeToResume(vertices: Vertex[], stateOf: StateOf): boolean {
  const undone = undoneIn(vertices, stateOf);
  const runsAgain = new Set<Vertex>();
  return inRunningOrder(vertices).some((vertex) => {
    const { node } = vertex;
    const { status, blocked, unsafeToRepeat } = stateOf(node.id);
    const isSettled = status === 'FAILED' ? node.onError === 'continue' : status !== 'CANCELLED' && !blocked;
    if (isSettled && !undone.has(node.id) && !vertex.parents.some((parent) => runsAgain.has(parent)))
      return false;
    runsAgain.add(vertex);
    // Cleanup is meant to run with every attempt, and what was undone is meant to be done again.
    const isMeantToRepeat = status === 'SUCCEEDED' && (isCleanup(node) || undone.has(node.id));
    return unsafeToRepeat === true && !isMeantToRepeat;
  });
}
