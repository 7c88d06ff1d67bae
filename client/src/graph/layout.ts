import { NODE_SIZE, type Diagram, type Point } from './diagram.ts';

export interface Layout {
  /** The top left corner of each node. */
  positions: Map<string, Point>;
  /** For edges that skip a row, the points to pass through. */
  detours: Map<string, Point[]>;
}

/** dagre takes about a millisecond a node, so larger graphs are laid out off the main thread. */
const LARGEST_INLINE = 40;
const STEP = { x: NODE_SIZE.width + 32, y: NODE_SIZE.height + 64 };

/** A graph with no stored position is laid out by dagre. Otherwise the stored ones win, and the rest fit in. */
export async function layOut(diagram: Diagram, signal: AbortSignal): Promise<Layout> {
  if (!isAutomatic(diagram)) return placeAroundStored(diagram);
  if (diagram.nodes.length <= LARGEST_INLINE) return (await import('./dagre-layout.ts')).dagreLayout(diagram);

  const worker = new Worker(new URL('./layout-worker.ts', import.meta.url), { type: 'module' });
  const { promise, resolve } = Promise.withResolvers<Layout>();
  worker.addEventListener('message', (event: MessageEvent<Layout>) => resolve(event.data));
  // dagre recurses along paths and can run out of stack; a plainer picture is better than none.
  worker.addEventListener('error', () => resolve(placeAroundStored(diagram)));
  signal.addEventListener('abort', () => worker.terminate());
  worker.postMessage(diagram);
  return promise.finally(() => worker.terminate());
}

export function isAutomatic({ nodes }: Diagram): boolean {
  return nodes.every((node) => node.position === undefined);
}

/** Text that changes only when the layout would. */
export function layoutKey({ nodes, edges }: Diagram): string {
  return JSON.stringify([nodes.map(({ id, position }) => [id, position]), edges.map(({ id }) => id)]);
}

/** Puts each node that has no position in the first free place below its lowest parent. */
export function placeAroundStored({ nodes, edges }: Diagram): Layout {
  const positions = new Map(nodes.flatMap(({ id, position }) => (position ? [[id, position] as const] : [])));
  const incoming = Map.groupBy(edges, (edge) => edge.to);
  const [topmost = { x: 0, y: 0 }] = [...positions.values()].sort((a, b) => a.y - b.y);
  for (const { id } of nodes) {
    if (positions.has(id)) continue;
    const parents = (incoming.get(id) ?? []).flatMap((edge) => positions.get(edge.from) ?? []);
    const [lowest] = parents.sort((a, b) => b.y - a.y);
    const wanted = lowest ? { x: lowest.x, y: lowest.y + STEP.y } : topmost;
    positions.set(id, firstFreePlace(wanted, [...positions.values()]));
  }
  return { positions, detours: new Map() };
}

function firstFreePlace({ x, y }: Point, taken: Point[]): Point {
  const row = taken
    .filter((other) => Math.abs(other.y - y) < NODE_SIZE.height + 16)
    .sort((a, b) => a.x - b.x);
  return {
    x: row.reduce((left, other) => (Math.abs(other.x - left) < STEP.x ? other.x + STEP.x : left), x),
    y,
  };
}

export type Direction = 'up' | 'down' | 'left' | 'right';

/** The node that an arrow key leads to: the nearest that way, with straight ahead counting as nearer. */
export function neighbourOf(
  positions: Map<string, Point>,
  id: string,
  direction: Direction,
): string | undefined {
  const origin = positions.get(id);
  if (!origin) return undefined;
  const [along, across] =
    direction === 'up' || direction === 'down' ? (['y', 'x'] as const) : (['x', 'y'] as const);
  const sign = direction === 'down' || direction === 'right' ? 1 : -1;
  // Nodes are wide, so being off to one side costs less than being off by a row.
  const sidewaysCost = along === 'y' ? 0.25 : 8;
  let nearest: { id: string; distance: number } | undefined;
  for (const [other, point] of positions) {
    const ahead = (point[along] - origin[along]) * sign;
    const distance = ahead + Math.abs(point[across] - origin[across]) * sidewaysCost;
    if (ahead > 0 && distance < (nearest?.distance ?? Infinity)) nearest = { id: other, distance };
  }
  return nearest?.id;
}
