import Search from 'lucide-solid/icons/search';
import { For, type JSX } from 'solid-js';
import { KindIcon, lookOf } from '../../graph/kinds.tsx';
import styles from './editor.module.css';
import { useEditor } from './editor.ts';

export const DRAGGED_KIND = 'application/x-watchbill-kind';

/** One button for each kind of node. Clicking adds it after the selected node; dragging places it. */
export function Palette(props: { onAdd: (kind: string) => void; onSearch: () => void }): JSX.Element {
  const editor = useEditor();
  return (
    <div class={styles.palette} role="group" aria-label="Add a node">
      <For each={editor.catalog.nodeKinds}>
        {({ kind, description }, index) => (
          <button
            type="button"
            draggable={true}
            disabled={!editor.editable()}
            aria-label={`Add ${kind}`}
            title={`${description} (${index() + 1})`}
            onClick={() => {
              props.onAdd(kind);
              editor.canvas?.focus();
            }}
            onDragStart={(event) => event.dataTransfer?.setData(DRAGGED_KIND, kind)}
          >
            <KindIcon kind={kind} />
            {lookOf(kind).label}
          </button>
        )}
      </For>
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
