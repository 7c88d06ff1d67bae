import { createMemo, Show, type JSX } from 'solid-js';
import { isNumber } from '../../../../server/src/platform/json.ts';
import { textOf } from '../../graph/data.ts';
import { ancestorsOf } from '../../graph/diagram.ts';
import { useEditor } from '../editor/editor.ts';
import * as edits from '../model/edits.ts';
import { schemaOf } from '../model/schema.ts';
import { scopeOf } from '../model/scope.ts';
import { Connections } from './Connections.tsx';
import { Control } from './controls.tsx';
import styles from './form.module.css';
import { NameField } from './NameField.tsx';
import { NodeFields } from './NodeFields.tsx';
import { NodeOptions } from './NodeOptions.tsx';
import { OtherProblems } from './OtherProblems.tsx';
import { SecretUses } from './SecretUses.tsx';
import { createForm } from './slot.ts';

/** Everything about one node. It stays on screen when the node is renamed, so `id` may change. */
export function NodeForm(props: { id: string; onConnect: () => void }): JSX.Element {
  const editor = useEditor();
  const node = createMemo(() => edits.findNode(editor.workflow(), props.id));
  const kind = createMemo(() => textOf(node()?.kind));
  const description = createMemo(() => editor.catalog.nodeKinds.find((known) => known.kind === kind()));
  const { root, unclaimed } = createForm(
    {
      read: node,
      write: (path, value) =>
        editor.apply((workflow) => edits.setField(workflow, props.id, path, value), {
          gesture:
            typeof value === 'object' && !isNumber(value) ? undefined : `${props.id}.${path.join('.')}`,
        }),
      problems: createMemo(() => editor.problems().filter((problem) => problem.node === props.id)),
      scope: (path, { secrets }) =>
        scopeOf(editor.workflow(), props.id, {
          inBody: path[0] === 'body',
          secrets: secrets ? editor.secretNames() : undefined,
        }),
      disabled: () => !editor.editable(),
      name: () => props.id,
    },
    editor.shelf,
  );

  function refuseId(id: string): string | undefined {
    if (!/^\w[\w-]*$/.test(id)) return 'Use letters, digits, - and _.';
    return edits.findNode(editor.workflow(), id) ? 'Another node has that id.' : undefined;
  }

  function rename(to: string): void {
    const from = props.id;
    editor.apply((workflow) => edits.renameNode(workflow, from, to), { select: [to] });
  }

  return (
    <>
      <div class={styles.pair}>
        <NameField
          label="Id"
          value={props.id}
          refuse={refuseId}
          onRename={rename}
          disabled={!editor.editable()}
        />
        <Control label="Name" slot={root.at('name')} schema={{ type: 'string' }} />
      </div>
      <OtherProblems problems={unclaimed()} />
      <Show when={description()} keyed>
        {(known) => (
          <>
            <NodeFields node={root} kind={known.kind} schema={schemaOf(known.schema)} />
            <SecretUses
              uses={editor
                .secretUses()
                .filter((use) => use.nodeId === props.id || use.reference === `inputs.${props.id}`)}
            />
            <Connections id={props.id} onConnect={props.onConnect} />
            <Show when={known.kind !== 'input'}>
              <NodeOptions
                label="Options"
                node={root}
                schema={schemaOf(known.schema)}
                ancestors={[...ancestorsOf(editor.diagram(), props.id)]}
              />
            </Show>
          </>
        )}
      </Show>
    </>
  );
}
