import { isNumber } from '../../../server/src/platform/json.ts';
import { fieldsOf, listOf, textOf, type Fields } from './data.ts';

export interface Point {
  x: number;
  y: number;
}

export interface DiagramNode {
  id: string;
  kind: string;
  title: string;
  /** One line on what it does, such as the script and its server. */
  summary: string;
  position: Point | undefined;
  /** A conditional's labels, each of which has a handle of its own. */
  branches: string[];
  /** True of `always` and `undoes` nodes. */
  cleanup: boolean;
}

export interface DiagramEdge {
  /** Made of the other three, and never the same as a node's id. */
  id: string;
  from: string;
  to: string;
  label: string | undefined;
}

/** What can be drawn of a workflow document: each id once, and no edge that dangles. */
export interface Diagram {
  nodes: DiagramNode[];
  edges: DiagramEdge[];
}

export const NODE_SIZE = { width: 240, height: 56 };

export function diagramOf(document: unknown): Diagram {
  const nodes = new Map<string, DiagramNode>();
  for (const node of listOf(fieldsOf(document).nodes).map(fieldsOf)) {
    const id = textOf(node.id);
    if (id && !nodes.has(id)) nodes.set(id, diagramNodeOf(id, node));
  }
  const edges = listOf(fieldsOf(document).edges)
    .map(edgeOf)
    .filter(({ from, to }) => nodes.has(from) && nodes.has(to));
  return { nodes: [...nodes.values()], edges: [...new Map(edges.map((edge) => [edge.id, edge])).values()] };
}

export function edgeOf(value: unknown): DiagramEdge {
  const edge = fieldsOf(value);
  const [from, to, label] = [textOf(edge.from), textOf(edge.to), textOf(edge.label) || undefined];
  return { id: JSON.stringify([from, to, label]), from, to, label };
}

export function branchesOf(node: Fields): string[] {
  if (node.kind !== 'conditional') return [];
  const labels = [...listOf(node.branches).map((branch) => fieldsOf(branch).label), node.default];
  return [...new Set(labels.map(textOf).filter(Boolean))];
}

/** The ids of all nodes from which a path of edges leads to this one. */
export function ancestorsOf({ edges }: Diagram, id: string): Set<string> {
  const incoming = Map.groupBy(edges, (edge) => edge.to);
  const found = new Set(incoming.get(id)?.map((edge) => edge.from));
  // A set's iterator also visits what is added on the way.
  for (const ancestor of found) for (const edge of incoming.get(ancestor) ?? []) found.add(edge.from);
  return found;
}

/** The nodes that a new edge from this one may lead to: no input, and none that would close a cycle. */
export function connectableFrom(diagram: Diagram, id: string): DiagramNode[] {
  const ancestors = ancestorsOf(diagram, id);
  return diagram.nodes.filter((node) => node.id !== id && node.kind !== 'input' && !ancestors.has(node.id));
}

function diagramNodeOf(id: string, node: Fields): DiagramNode {
  const { x, y } = fieldsOf(node.position);
  return {
    id,
    kind: textOf(node.kind),
    title: textOf(node.name) || id,
    summary: summaryOf(node).slice(0, 120),
    position: [x, y].every((at) => isNumber(at) && Number.isFinite(Number(at)))
      ? { x: Number(x), y: Number(y) }
      : undefined,
    branches: branchesOf(node),
    cleanup: Boolean(node.always || node.undoes),
  };
}

/** Where a node runs, in a few words. Empty for one that reaches no server. */
export function targetOf({ server, tag, servers }: Fields): string {
  if (textOf(tag)) return `#${textOf(tag)}`;
  return Array.isArray(servers) ? servers.map(textOf).join(', ') : textOf(server ?? servers);
}

function summaryOf(node: Fields): string {
  const firstLine = (value: unknown): string => /^(?!#).*\S.*/m.exec(textOf(value))?.[0] ?? '';
  const joined = (...parts: unknown[]): string => parts.map(textOf).filter(Boolean).join(' · ');
  const target = targetOf(node);
  switch (node.kind) {
    case 'input':
      return joined(node.type ?? 'text', node.label);
    case 'agent':
      return joined(node.agent ?? 'default', firstLine(node.prompt));
    case 'tool':
      return joined(node.tool);
    case 'conditional':
      return joined(...branchesOf(node));
    case 'map':
      return joined(
        `${textOf(fieldsOf(node.body).kind) || 'body'} for each ${target ? 'server' : 'item'}`,
        target,
      );
    case 'subgraph':
      return joined(node.workflow);
    case 'interrupt':
      return joined(node.approval ? 'approval' : '', firstLine(node.message));
    default:
      return joined(target, node.script ?? node.path ?? firstLine(node.run));
  }
}
