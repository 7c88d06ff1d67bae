import type { JSX } from 'solid-js';
import { MOD } from '../../code/shortcuts.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { Fact, Facts } from '../../ui/Page.tsx';

const GROUPS: Record<string, [action: string, ...keys: string[]][]> = {
  Anywhere: [
    ['Save', `${MOD} S`],
    ['Undo, redo', `${MOD} Z`, `${MOD} Shift Z`],
  ],
  'On the canvas': [
    ['Go from node to node', '←', '↑', '↓', '→'],
    ["Edit the node's form", 'Enter'],
    ['Add a node after the selected one', 'A', '1 to 8'],
    ['Connect to another node', 'C'],
    ['Move', 'Shift arrows'],
    ['Lay out automatically', 'L'],
    ['Select more, all, none', 'Shift click', `${MOD} A`, 'Esc'],
    ['Copy, cut, paste, duplicate', `${MOD} C`, `${MOD} X`, `${MOD} V`, `${MOD} D`],
    ['Delete', 'Delete'],
    ['Zoom in, out, to fit', '+', '-', '0'],
  ],
  'In a form': [
    ['List the values that a field can use', '{{', 'Ctrl Space'],
    ['Back to the canvas', 'Esc'],
  ],
};

export function ShortcutsDialog(props: { onClose: () => void }): JSX.Element {
  return (
    <Dialog title="Keyboard shortcuts" onClose={props.onClose}>
      {Object.entries(GROUPS).map(([title, rows]) => (
        <section class="stack-sm">
          <h3>{title}</h3>
          <Facts>
            {rows.map(([action, ...keys]) => (
              <Fact label={action}>
                <span class="row wrap">
                  {keys.map((key) => (
                    <kbd>{key}</kbd>
                  ))}
                </span>
              </Fact>
            ))}
          </Facts>
        </section>
      ))}
    </Dialog>
  );
}
