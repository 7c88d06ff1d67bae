import type { Graph, Node } from '@antv/x6';
import Maximize from 'lucide-solid/icons/maximize';
import ZoomIn from 'lucide-solid/icons/zoom-in';
import ZoomOut from 'lucide-solid/icons/zoom-out';
import {
  createEffect,
  createMemo,
  createRoot,
  createSelector,
  createSignal,
  createUniqueId,
  getOwner,
  on,
  onCleanup,
  Show,
  untrack,
  type JSX,
} from 'solid-js';
import { IconButton } from '../ui/Button.tsx';
import { isEqual } from './data.ts';
import type { Diagram, Point } from './diagram.ts';
import { cellIdOf, draw } from './drawing.ts';
import { cardCentredOn, createGraph, type CanvasEditing, type GestureHost } from './gestures.ts';
import { isAutomatic, layOut, layoutKey, neighbourOf, type Direction, type Layout } from './layout.ts';
import { NodeCard, type NodeState } from './NodeCard.tsx';
import { createViewport } from './viewport.ts';
import './canvas.css';

export interface CanvasHandle {
  /** Where each node is drawn now, stored or not. */
  positions(): Map<string, Point>;
  /** The position of a card centred on a point of the screen. */
  positionAt(client: Point): Point;
  /** Brings a node into view, or with no id the whole graph, as soon as it is drawn. */
  show(id?: string): void;
  focus(): void;
}

export interface CanvasProps {
  label: string;
  diagram: Diagram;
  /** Each card reads its own state, so a change redraws only the cards that track it. */
  stateOf?: (id: string) => NodeState | undefined;
  /** The ids of the edges that have a problem. */
  faultyEdges?: Set<string>;
  /** Ids of nodes and edges. */
  selection: string[];
  onSelect: (ids: string[]) => void;
  /** Enter, or a double click. */
  onOpen?: (id: string) => void;
  /** Left out, the canvas is read-only. */
  editing?: CanvasEditing;
  ref?: (handle: CanvasHandle) => void;
  children?: JSX.Element;
}

export const ARROWS: Record<string, Direction> = {
  ArrowUp: 'up',
  ArrowDown: 'down',
  ArrowLeft: 'left',
  ArrowRight: 'right',
};

/** A workflow's graph, with pan, zoom and selection. It fills its parent. */
export function Canvas(props: CanvasProps): JSX.Element {
  const owner = getOwner();
  const domId = createUniqueId();
  const surface = (<div />) as HTMLElement;
  const [frame, setFrame] = createSignal<HTMLElement>();
  const [graph, setGraph] = createSignal<Graph>();
  /** The layout that is on screen. */
  const [drawn, setDrawn] = createSignal<Layout>();
  const [busy, setBusy] = createSignal(true);
  const viewport = createViewport(graph, drawn, busy, () => isAutomatic(props.diagram));

  const nodes = createMemo(() => new Map(props.diagram.nodes.map((node) => [node.id, node])));
  const isSelected = createSelector(
    () => new Set(props.selection),
    (id: string, ids) => ids.has(id),
  );
  const isDetailed = createSelector(viewport.detailed, (id: string, ids) => ids.has(id));
  const current = (): string | undefined => props.selection.findLast((id) => nodes().has(id));
  const isCurrent = createSelector(current);
  const positions = (): Map<string, Point> => drawn()?.positions ?? new Map();
  const cardId = (id: string): string => `${domId}-${encodeURIComponent(id)}`;

  const makeCard = (id: string, cell: Node): HTMLElement =>
    createRoot((dispose) => {
      cell.once('removed', dispose);
      disposers.add(dispose);
      onCleanup(() => disposers.delete(dispose));
      const node = createMemo(() => nodes().get(id), undefined, { equals: isEqual });
      const state = createMemo(() => props.stateOf?.(id), undefined, { equals: isEqual });
      return (
        <div class="graph-slot">
          <Show when={node()}>
            {(shown) => (
              <NodeCard
                id={cardId(id)}
                node={shown()}
                state={state()}
                selected={isSelected(id)}
                detailed={isDetailed(id) || isCurrent(id)}
              />
            )}
          </Show>
        </div>
      ) as HTMLElement;
    }, owner);
  const disposers = new Set<() => void>();

  const host: GestureHost = {
    diagram: () => props.diagram,
    selection: () => props.selection,
    select: (ids) => props.onSelect(ids),
    open: (id) => props.onOpen?.(id),
    editing: () => props.editing,
  };
  // In a task of its own, since X6 is slow to start and the page around it has just been drawn.
  const starting = setTimeout(() => setGraph(createGraph(surface, host)));
  onCleanup(() => {
    clearTimeout(starting);
    graph()?.dispose();
    for (const dispose of disposers) dispose();
  });

  // Typing in a form changes the diagram at each key; only a change to its structure is worth drawing again.
  const structure = createMemo(
    () => layoutKey(props.diagram) + JSON.stringify(props.diagram.nodes.map((node) => node.branches)),
  );
  const withHandles = createMemo(() => props.editing !== undefined);
  createEffect(
    on([graph, structure, withHandles], ([target]) => {
      if (!target) return;
      const stop = new AbortController();
      onCleanup(() => stop.abort());
      setBusy(true);
      void redraw(target, props.diagram, stop.signal);
    }),
  );

  async function redraw(target: Graph, diagram: Diagram, signal: AbortSignal): Promise<void> {
    const layout = await layOut(diagram, signal);
    if (signal.aborted) return;
    setDrawn(layout);
    await draw(target, diagram, layout, { withHandles: withHandles(), makeCard }, signal);
    if (!signal.aborted) setBusy(false);
  }

  // Edges are X6's own elements, so their looks are set by hand.
  createEffect(() => {
    const target = graph();
    if (!target || busy()) return;
    for (const edge of untrack(() => props.diagram.edges)) {
      const { classList } = target.findViewByCell(cellIdOf(edge.id))?.container ?? {};
      classList?.toggle('is-selected', isSelected(edge.id));
      classList?.toggle('is-faulty', props.faultyEdges?.has(edge.id) ?? false);
      classList?.toggle(
        'is-dimmed',
        isInactive(props.stateOf?.(edge.from), edge.label, props.stateOf?.(edge.to)),
      );
    }
  });

  function onKeyDown(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const [id, direction] = [current(), ARROWS[event.key]];
    if (direction && !event.shiftKey) {
      const next = id === undefined ? props.diagram.nodes[0]?.id : neighbourOf(positions(), id, direction);
      if (next !== undefined) props.onSelect([next]);
      if (next !== undefined) viewport.reveal(next);
    } else if (event.key === 'Enter' && id !== undefined) props.onOpen?.(id);
    else if (event.key === 'Escape' && props.selection.length > 0) props.onSelect([]);
    else if (event.key === '+' || event.key === '=') viewport.zoom(1);
    else if (event.key === '-') viewport.zoom(-1);
    else if (event.key === '0') viewport.fit();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  props.ref?.({
    positions,
    positionAt: (client) => cardCentredOn(graph()?.clientToLocal(client) ?? client),
    // After the change that is being made has reached the effects above.
    show: (id) => queueMicrotask(() => (id === undefined ? viewport.fit() : viewport.reveal(id))),
    focus: () => frame()?.focus(),
  });

  return (
    <div
      class="graph-canvas"
      classList={{ 'is-editable': withHandles(), 'is-far': viewport.detailed().size === 0 }}
    >
      <div
        ref={setFrame}
        class="graph-frame"
        role="application"
        aria-label={props.label}
        aria-description="Arrow keys go from node to node. Plus and minus zoom, and 0 shows everything."
        aria-activedescendant={busy() || current() === undefined ? undefined : cardId(current() ?? '')}
        aria-busy={busy()}
        tabIndex={0}
        on:keydown={onKeyDown}
        onPointerDown={(event) => event.currentTarget.focus({ preventScroll: true })}
      >
        {surface}
      </div>
      <Show when={!drawn()}>
        <p class="graph-waiting">Laying out the graph…</p>
      </Show>
      <div class="graph-controls" role="group" aria-label="View">
        <IconButton icon={ZoomOut} label="Zoom out" onClick={() => viewport.zoom(-1)} />
        <IconButton icon={ZoomIn} label="Zoom in" onClick={() => viewport.zoom(1)} />
        <IconButton icon={Maximize} label="Fit to view" onClick={() => viewport.fit()} />
      </div>
      {props.children}
    </div>
  );
}

/** True of an edge that the run did not take. */
function isInactive(
  from: NodeState | undefined,
  label: string | undefined,
  to: NodeState | undefined,
): boolean {
  const otherBranch = label !== undefined && from?.branch !== undefined && from.branch !== label;
  return from?.status === 'SKIPPED' || to?.status === 'SKIPPED' || otherBranch;
}
