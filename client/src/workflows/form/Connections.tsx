import Plus from 'lucide-solid/icons/plus';
import X from 'lucide-solid/icons/x';
import { For, Show, type JSX } from 'solid-js';
import { edgeOf, type DiagramEdge } from '../../graph/diagram.ts';
import { listOf } from '../../graph/data.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Button, IconButton } from '../../ui/Button.tsx';
import { Select } from '../../ui/Field.tsx';
import { useEditor } from '../editor/editor.ts';
import { edgeIdOf } from '../editor/validation.ts';
import * as edits from '../model/edits.ts';
import styles from './form.module.css';
import { OtherProblems } from './OtherProblems.tsx';

/** A node's edges as a list, so that all of them can be made and removed without a mouse. */
export function Connections(props: { id: string; onConnect: () => void }): JSX.Element {
  const editor = useEditor();
  // From the document rather than the diagram, which leaves out the dangling edges that most need removing.
  const edges = (side: 'from' | 'to'): unknown[] =>
    listOf(editor.workflow().edges).filter((edge) => edgeOf(edge)[side] === props.id);
  const rows = (side: 'from' | 'to'): JSX.Element => (
    <For each={edges(side)}>
      {(fields) => {
        const edge = edgeOf(fields);
        const other = side === 'from' ? edge.to : edge.from;
        return (
          <li class="row">
            <span class={`muted ${styles.direction}`}>{side === 'from' ? 'Leads to' : 'Follows'}</span>
            <NodeLink id={other} />
            <span class="grow" />
            <Show when={edge.label}>{(label) => <Badge>{label()}</Badge>}</Show>
            <Show when={editor.editable()}>
              <IconButton
                size="sm"
                icon={X}
                label={`Remove the edge from ${edge.from} to ${edge.to}`}
                onClick={() => editor.apply((workflow) => edits.remove(workflow, [edge.id]))}
              />
            </Show>
          </li>
        );
      }}
    </For>
  );
  return (
    <section class={`field ${styles.section}`}>
      <h3 class="field-label">Connections</h3>
      <ul class={styles.plainList}>
        {rows('to')}
        {rows('from')}
      </ul>
      <Show when={editor.editable()}>
        <Button class={styles.add} size="sm" icon={Plus} onClick={() => props.onConnect()}>
          Connect to…
        </Button>
      </Show>
    </section>
  );
}

export function EdgeForm(props: { edge: DiagramEdge }): JSX.Element {
  const editor = useEditor();
  const branches = (): string[] =>
    editor.diagram().nodes.find(({ id }) => id === props.edge.from)?.branches ?? [];

  function relabel(chosen: string): void {
    const { id, from, to } = props.edge;
    const label = chosen || undefined;
    editor.apply((workflow) => edits.relabel(workflow, id, label), {
      select: [edgeOf({ from, to, label }).id],
    });
  }

  return (
    <>
      <p class="small">
        <NodeLink id={props.edge.to} /> runs after <NodeLink id={props.edge.from} />.
        {editor.editable() && ' A node that you add now goes between them.'}
      </p>
      <OtherProblems
        problems={editor
          .problems()
          .filter((problem) => edgeIdOf(editor.workflow(), problem) === props.edge.id)}
      />
      <Show when={branches().length > 0 || props.edge.label}>
        <Select
          label="Branch"
          hint="The edge is followed only when this branch is taken."
          value={props.edge.label ?? ''}
          options={
            branches().length > 0
              ? branches().map((label) => ({ value: label, label }))
              : [{ value: '', label: 'None' }]
          }
          onChange={relabel}
          disabled={!editor.editable()}
        />
      </Show>
    </>
  );
}

function NodeLink(props: { id: string }): JSX.Element {
  const editor = useEditor();
  function go(): void {
    const { id } = props;
    editor.select([id]);
    editor.canvas?.show(id);
    editor.canvas?.focus();
  }
  return (
    <button type="button" class={`mono truncate ${styles.link}`} onClick={go}>
      {props.id}
    </button>
  );
}
