import {
  Graph,
  Markup,
  Point,
  Shape,
  type Cell,
  type Edge,
  type EdgeView,
  type NodeMetadata,
  type NodeView,
} from '@antv/x6';
import { NODE_SIZE, type Point as Position } from './diagram.ts';

/** The one handle of a node that has no branches. Those that do are `branch:<label>`. */
const PLAIN_HANDLE = 'out';
const BRANCH_PREFIX = 'branch:';
const ARROW_LENGTH = 7;

/** X6 asks for a card when its node is first drawn, a few in each frame. */
export const cardMakers = new WeakMap<Cell, () => HTMLElement>();

Shape.HTML.register({
  shape: 'card',
  ...NODE_SIZE,
  effect: [],
  html: (cell) => cardMakers.get(cell)?.() ?? '',
  // X6's own markup adds a rectangle and a label that would stay empty.
  markup: [Markup.getForeignObjectMarkup()],
  attrs: { fo: { refWidth: null, refHeight: null, ...NODE_SIZE } },
});

// X6's own anchors measure the DOM, which forces a reflow for every edge. These only read the model.
Graph.registerAnchor(
  'card-top',
  (view: NodeView) => Point.create(view.cell.getBBox().topCenter).translate(0, -2),
  true,
);
Graph.registerAnchor(
  'card-bottom',
  function (this: { cell: Edge }, view: NodeView) {
    const handles = view.cell.getPorts();
    const index = handles.findIndex(
      ({ id }) => id === (this.cell.getSourcePortId() ?? this.cell.prop('handle')),
    );
    const { x, y, width, height } = view.cell.getBBox();
    return new Point(x + width * (index === -1 ? 0.5 : (index + 0.5) / handles.length), y + height);
  },
  true,
);

Graph.registerConnector(
  'flowing',
  function (this: EdgeView, _from: Position, _to: Position, detour: Position[]) {
    // The ends that X6 passes are pulled towards each other, which would set arrows off centre.
    const [source, target] = [this.sourceAnchor, this.targetAnchor];
    const isOverhead = target.y < source.y && Math.abs(target.x - source.x) < NODE_SIZE.width;
    if (isOverhead && this.cell.getTargetCellId()) return loopBack(source, target);
    // Each detour point is level with a row of cards, so the edge runs straight down past that row.
    const passes = detour.flatMap(({ x, y }) =>
      [-1, 1].map((side) => ({ x, y: y + (side * NODE_SIZE.height) / 2 })),
    );
    const points = [source, ...passes, { x: target.x, y: target.y - ARROW_LENGTH }];
    const curves = points.slice(1).map((to, index) => {
      const from = points[index] ?? source;
      const pull = to.y > from.y ? (to.y - from.y) / 2 : 80;
      return `C ${from.x} ${from.y + pull} ${to.x} ${to.y - pull} ${to.x} ${to.y}`;
    });
    return `M ${source.x} ${source.y} ${curves.join(' ')} L ${target.x} ${target.y}`;
  },
  true,
);

/** Round the side of the cards, where a straight way back up would hide behind them, as that of a cycle would. */
function loopBack(source: Position, target: Position): string {
  const side = Math.max(source.x, target.x) + NODE_SIZE.width / 2 + 28;
  const [below, above] = [source.y + 22, target.y - 26];
  return `M ${source.x} ${source.y} L ${source.x} ${below} L ${side} ${below} L ${side} ${above} L ${target.x} ${above} L ${target.x} ${target.y}`;
}

export function handleOf(label: string | undefined): string {
  return label === undefined ? PLAIN_HANDLE : BRANCH_PREFIX + label;
}

export function labelOf(handle: string | undefined): string | undefined {
  return handle?.startsWith(BRANCH_PREFIX) ? handle.slice(BRANCH_PREFIX.length) : undefined;
}

/** The dots along a node's lower side that edges are dragged from. */
export function handlesOf(branches: string[]): NodeMetadata['ports'] {
  const markup = (label: string | undefined): object[] => [
    { tagName: 'circle', selector: 'grip', className: 'graph-handle-grip', attrs: { r: 12, magnet: 'true' } },
    { tagName: 'circle', selector: 'dot', className: 'graph-handle', attrs: { r: 5 } },
    ...(label
      ? [{ tagName: 'text', className: 'graph-handle-label', textContent: label, attrs: { x: 9, y: 15 } }]
      : []),
  ];
  const labels = branches.length > 0 ? branches : [undefined];
  return {
    groups: { out: { position: 'bottom' } },
    items: labels.map((label) => ({ id: handleOf(label), group: 'out', markup: markup(label) as never })),
  };
}

/** Colours are left to canvas.css, so that a change of theme needs no redraw. */
export function edgeLook(label: string | undefined): Record<string, unknown> {
  const targetMarker = {
    name: 'block',
    width: ARROW_LENGTH,
    height: 8,
    stroke: 'none',
    fill: 'currentColor',
  };
  const labels = label === undefined ? [] : [labelLook(label)];
  return {
    zIndex: 0,
    // X6's own label would measure its text, and add fixed colours.
    defaultLabel: { position: { distance: 0.5 } },
    attrs: { line: { class: 'graph-edge', targetMarker }, wrap: { strokeWidth: 16 } },
    labels,
  };
}

function labelLook(label: string): object {
  const shown = label.length > 20 ? `${label.slice(0, 19)}…` : label;
  // The text is monospaced, so its width is known without measuring it.
  const width = shown.length * 6.6 + 14;
  return {
    position: { distance: 0.5 },
    markup: [
      {
        tagName: 'rect',
        className: 'graph-edge-pill',
        attrs: { x: -width / 2, y: -9, width, height: 18, rx: 9 },
      },
      { tagName: 'text', className: 'graph-edge-label', textContent: shown, attrs: { y: 4 } },
    ],
  };
}
