import type { Graph } from '@antv/x6';
import { NODE_SIZE, type Point } from './diagram.ts';

const MARGIN = 32;
/** Below this, the text on a card cannot be read. */
const READABLE_ZOOM = 0.6;
const ZOOM_STEP = 1.25;

export function zoomBy(graph: Graph, steps: 1 | -1): void {
  graph.zoomTo(graph.zoom() * ZOOM_STEP ** steps);
}

/** Shows the whole graph. With `readable`, one too large for that is shown from its first node instead. */
export function fit(graph: Graph, positions: Point[], { readable = false } = {}): void {
  const { width, height } = graph.options;
  const [first] = positions.toSorted((a, b) => a.y - b.y || a.x - b.x);
  if (!first || !width || !height) return;
  const left = Math.min(...positions.map(({ x }) => x));
  const size = {
    width: Math.max(...positions.map(({ x }) => x)) + NODE_SIZE.width - left,
    height: Math.max(...positions.map(({ y }) => y)) + NODE_SIZE.height - first.y,
  };
  const fitting = Math.min(1, (width - 2 * MARGIN) / size.width, (height - 2 * MARGIN) / size.height);
  graph.zoomTo(readable ? Math.max(fitting, READABLE_ZOOM) : fitting);

  const zoom = graph.zoom();
  const middle = size.width * zoom <= width ? left + size.width / 2 : first.x + NODE_SIZE.width / 2;
  const top = Math.max(MARGIN, (height - size.height * zoom) / 2);
  graph.translate(Math.round(width / 2 - middle * zoom), Math.round(top - first.y * zoom));
}

/** Pans just far enough to bring a node into view. */
export function reveal(graph: Graph, position: Point): void {
  const box = graph.localToGraph({ ...position, ...NODE_SIZE });
  const shift = (start: number, end: number, room: number): number =>
    start < 0 ? MARGIN - start : end > room ? room - MARGIN - end : 0;
  const [dx, dy] = [
    shift(box.left, box.right, graph.options.width),
    shift(box.top, box.bottom, graph.options.height),
  ];
  if (dx || dy) graph.translateBy(dx, dy);
}
