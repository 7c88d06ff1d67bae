import Search from 'lucide-solid/icons/search';
import { createSignal, For, Show, type JSX } from 'solid-js';
import type { Point } from '../../graph/diagram.ts';
import { KindIcon, lookOf } from '../../graph/kinds.tsx';
import styles from './editor.module.css';
import { useEditor } from './editor.ts';

/** In pixels. A press that moves less is a click. */
const DRAG_FROM = 8;

interface PaletteProps {
  onAdd: (kind: string) => void;
  /** A kind was dragged to this point of the screen. */
  onDrop: (kind: string, at: Point) => void;
  onSearch: () => void;
}

/** One button for each kind of node. Clicking adds it after the selected node; dragging places it. */
export function Palette(props: PaletteProps): JSX.Element {
  const editor = useEditor();
  // Pointer events behave alike in every browser, which native drag and drop from a button does not.
  const [dragged, setDragged] = createSignal<Point & { kind: string }>();
  let pressedAt: Point | undefined;

  function press(event: PointerEvent & { currentTarget: HTMLElement }): void {
    if (event.button !== 0) return;
    pressedAt = { x: event.clientX, y: event.clientY };
    event.currentTarget.setPointerCapture(event.pointerId);
  }

  function move(kind: string, { clientX: x, clientY: y }: PointerEvent): void {
    if (pressedAt && (dragged() || Math.hypot(x - pressedAt.x, y - pressedAt.y) > DRAG_FROM))
      setDragged({ kind, x, y });
  }

  function drop(): void {
    const at = dragged();
    if (at) props.onDrop(at.kind, { x: at.x, y: at.y });
  }

  function click(kind: string): void {
    // The button holds the pointer, so a drag may also end in a click on it.
    if (!dragged()) props.onAdd(kind);
    editor.canvas?.focus();
  }

  function release(): void {
    pressedAt = undefined;
    // After the click, if one follows.
    setTimeout(() => setDragged(undefined));
  }

  return (
    <div class={styles.palette} role="group" aria-label="Add a node">
      <For each={editor.catalog.nodeKinds}>
        {({ kind, description }, index) => (
          <button
            type="button"
            disabled={!editor.editable()}
            aria-label={`Add ${kind}`}
            title={`${description} (${index() + 1})`}
            onPointerDown={press}
            onPointerMove={(event) => move(kind, event)}
            onLostPointerCapture={release}
            onPointerUp={drop}
            onClick={() => click(kind)}
          >
            <KindIcon kind={kind} />
            {lookOf(kind).label}
          </button>
        )}
      </For>
      <Show when={dragged()}>
        {(at) => (
          <span class={styles.dragged} style={{ left: `${at().x}px`, top: `${at().y}px` }}>
            <KindIcon kind={at().kind} />
          </span>
        )}
      </Show>
      <button
        type="button"
        disabled={!editor.editable()}
        title="Find a tool, script, agent or workflow to add (A)"
        onClick={() => props.onSearch()}
      >
        <Search size={16} />
        Find
      </button>
    </div>
  );
}
