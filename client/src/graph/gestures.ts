import { Graph, type Edge, type Node } from '@antv/x6';
import { connectableFrom, NODE_SIZE, type Diagram, type Point } from './diagram.ts';
import { idOf } from './drawing.ts';
import { edgeLook, labelOf } from './shapes.ts';

const GRID = 8;

/** Where an edge leaves from: a node, and for a conditional one of its branches. */
export interface Outlet {
  from: string;
  label: string | undefined;
}

/** What a person may do to an editable canvas. It only reports; the next diagram shows the result. */
export interface CanvasEditing {
  onMove(moved: Map<string, Point>): void;
  onConnect(outlet: Outlet, to: string): void;
  /** An edge was let go over nothing, or the background was double-clicked. */
  onAskForNode(position: Point, outlet?: Outlet): void;
}

export interface GestureHost {
  diagram(): Diagram;
  /** Ids of nodes and edges. */
  selection(): string[];
  select(ids: string[]): void;
  open(id: string): void;
  editing(): CanvasEditing | undefined;
}

/** An X6 graph that turns the mouse and touch into the host's calls. */
export function createGraph(container: HTMLElement, host: GestureHost): Graph {
  let targets = new Set<string>();
  const graph: Graph = new Graph({
    container,
    autoResize: true,
    async: true,
    grid: GRID,
    scaling: { min: 0.05, max: 2 },
    clickThreshold: 2,
    magnetThreshold: 1,
    preventDefaultContextMenu: false,
    // On a read-only canvas the wheel is left to scroll the page around it.
    panning: {
      enabled: true,
      eventTypes: host.editing() ? ['leftMouseDown', 'mouseWheel'] : ['leftMouseDown'],
    },
    mousewheel: { enabled: true, modifiers: ['ctrl', 'meta'], factor: 1.1 },
    interacting: () => {
      const editable = host.editing() !== undefined;
      return {
        nodeMovable: editable,
        magnetConnectable: editable,
        edgeMovable: false,
        edgeLabelMovable: false,
      };
    },
    highlighting: { default: { name: 'className', args: { className: 'graph-drop-target' } } },
    connecting: {
      sourceAnchor: 'card-bottom',
      targetAnchor: 'card-top',
      connectionPoint: 'anchor',
      connector: 'flowing',
      allowEdge: false,
      createEdge({ sourceCell }) {
        targets = new Set(connectableFrom(host.diagram(), idOf(sourceCell)).map(({ id }) => id));
        return graph.createEdge(edgeLook(undefined));
      },
      validateConnection: ({ targetCell }) => !targetCell || targets.has(idOf(targetCell)),
    },
  });

  graph.on('cell:click', ({ cell, e }) => {
    const id = idOf(cell);
    if (!id || (cell.isEdge() && !host.editing())) return;
    const others = host.selection().filter((selected) => selected !== id);
    if (!e.shiftKey || !host.editing()) host.select([id]);
    else host.select(others.length < host.selection().length ? others : [...others, id]);
  });
  graph.on('blank:click', () => host.select([]));
  graph.on('node:dblclick', ({ node }) => host.open(idOf(node)));
  graph.on('blank:dblclick', ({ x, y }) => host.editing()?.onAskForNode(cardCentredOn({ x, y })));
  graph.on('edge:mouseup', ({ edge, x, y }) => {
    if (!idOf(edge)) finishEdge(graph, edge, { x, y }, host.editing());
  });
  dragSelectionTogether(graph, host);
  return graph;
}

export function cardCentredOn({ x, y }: Point): Point {
  const snap = (value: number): number => Math.round(value / GRID) * GRID;
  return { x: snap(x - NODE_SIZE.width / 2), y: snap(y - NODE_SIZE.height / 2) };
}

function finishEdge(graph: Graph, edge: Edge, end: Point, editing: CanvasEditing | undefined): void {
  const outlet = { from: idOf(edge.getSourceCell()), label: labelOf(edge.getSourcePortId()) };
  const to = idOf(edge.getTargetCell());
  // X6 is still inside its own handler, and uses the edge until that returns.
  queueMicrotask(() => {
    edge.remove();
    if (to) editing?.onConnect(outlet, to);
    else if (graph.getNodesFromPoint(end).length === 0) editing?.onAskForNode(cardCentredOn(end), outlet);
  });
}

function dragSelectionTogether(graph: Graph, host: GestureHost): void {
  const draggedWith = (node: Node): Node[] =>
    host.selection().includes(idOf(node))
      ? graph.getNodes().filter((other) => host.selection().includes(idOf(other)))
      : [node];

  graph.on('node:change:position', ({ node, current, previous, options }) => {
    if (!options.ui || !current || !previous) return;
    for (const other of draggedWith(node)) {
      if (other !== node) other.translate(current.x - previous.x, current.y - previous.y);
    }
  });
  graph.on('node:moved', ({ node }) => {
    host.editing()?.onMove(new Map(draggedWith(node).map((moved) => [idOf(moved), moved.getPosition()])));
  });
}
