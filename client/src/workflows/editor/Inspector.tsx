import Copy from 'lucide-solid/icons/copy';
import Trash from 'lucide-solid/icons/trash';
import X from 'lucide-solid/icons/x';
import { createMemo, Match, Show, Switch, type JSX } from 'solid-js';
import { KindIcon, lookOf } from '../../graph/kinds.tsx';
import { IconButton } from '../../ui/Button.tsx';
import { EdgeForm } from '../form/Connections.tsx';
import { NodeForm } from '../form/NodeForm.tsx';
import { WorkflowForm } from '../form/WorkflowForm.tsx';
import { removeSelection } from './actions.ts';
import { duplicateSelection } from './clipboard.ts';
import styles from './editor.module.css';
import { useEditor } from './editor.ts';

/** The form for whatever is selected, or for the workflow itself when nothing is. */
export function Inspector(props: { onConnect: () => void }): JSX.Element {
  const editor = useEditor();
  const count = (): number => editor.selection().length;
  const only = (): string | undefined => (count() === 1 ? editor.selection()[0] : undefined);
  const edge = createMemo(() => editor.diagram().edges.find(({ id }) => id === only()));
  // The form is keyed by the node's place from 1, not by its id, so that renaming keeps it and its focus.
  const place = createMemo(() => editor.diagram().nodes.findIndex(({ id }) => id === only()) + 1);
  const node = () => editor.diagram().nodes[place() - 1];

  function title(): string {
    if (count() === 0) return 'Workflow';
    if (count() > 1) return `${count()} selected`;
    return edge() ? 'Edge' : lookOf(node()?.kind ?? '').label;
  }

  return (
    <section class={styles.inspector} aria-label="Inspector">
      <header>
        <Show when={node()}>{(shown) => <KindIcon small kind={shown().kind} />}</Show>
        <h2 class="grow">{title()}</h2>
        <Show when={count() > 0}>
          <Show when={editor.editable()}>
            <Show when={!edge()}>
              <IconButton icon={Copy} label="Duplicate" onClick={() => duplicateSelection(editor)} />
            </Show>
            <IconButton icon={Trash} label="Delete" onClick={() => removeSelection(editor)} />
          </Show>
          <IconButton
            icon={X}
            label="Workflow settings"
            hint="Back to the workflow's settings"
            onClick={() => editor.select([])}
          />
        </Show>
      </header>
      <Switch>
        <Match when={count() === 0}>
          <Body>
            <WorkflowForm />
          </Body>
        </Match>
        <Match when={place()} keyed>
          {(_place) => (
            <Body>
              <NodeForm id={node()?.id ?? ''} onConnect={props.onConnect} />
            </Body>
          )}
        </Match>
        <Match when={edge()}>
          {(shown) => (
            <Body>
              <EdgeForm edge={shown()} />
            </Body>
          )}
        </Match>
        <Match when={count() > 1}>
          <Body>
            <p class="muted small">Drag one to move them all. They can be copied into another workflow.</p>
          </Body>
        </Match>
      </Switch>
    </section>
  );
}

function Body(props: { children: JSX.Element }): JSX.Element {
  // With every control disabled, the keyboard has no other way to scroll it.
  return (
    <div class={`stack ${styles.inspectorBody}`} tabIndex={useEditor().editable() ? undefined : 0}>
      {props.children}
    </div>
  );
}
