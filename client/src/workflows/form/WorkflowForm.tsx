import { createMemo, Show, type JSX } from 'solid-js';
import { textOf, withValue, type Fields, type Path } from '../../graph/data.ts';
import { TextField } from '../../ui/Field.tsx';
import { idFromName } from '../../ui/ids.ts';
import { useEditor } from '../editor/editor.ts';
import { AutomationDefaults } from './AutomationDefaults.tsx';
import { Control } from './controls.tsx';
import { OtherProblems } from './OtherProblems.tsx';
import { SecretUses } from './SecretUses.tsx';
import { createForm } from './slot.ts';

/** The workflow's own settings. */
export function WorkflowForm(): JSX.Element {
  const editor = useEditor();
  const { root, unclaimed } = createForm(
    {
      read: editor.workflow,
      write: (path, value) =>
        editor.apply((workflow) => withSetting(workflow, path, value, editor.draft.mayBeStored()), {
          gesture: path.join('.'),
        }),
      // That a new workflow has no nodes yet is plain from the canvas.
      problems: createMemo(() =>
        editor.problems().filter(({ node, field }) => node === null && field !== 'nodes'),
      ),
      scope: () => [],
      disabled: () => !editor.editable(),
      name: () => '',
    },
    editor.shelf,
  );

  return (
    <>
      <OtherProblems problems={unclaimed()} />
      <Control label="Name" slot={root.at('name')} schema={{ type: 'string' }} empty="" />
      <Show
        when={editor.draft.base().id !== undefined}
        fallback={
          <Control
            label="Id"
            slot={root.at('id')}
            schema={{
              type: 'string',
              description: 'Names it in links, commands and other workflows. It cannot change later.',
            }}
            empty=""
          />
        }
      >
        <TextField mono readOnly label="Id" value={textOf(editor.workflow().id)} onChange={() => {}} />
      </Show>
      <Control
        label="Description"
        slot={root.at('description')}
        schema={{ type: 'string', multiline: true }}
      />
      <Control
        label="Folder"
        slot={root.at('folder')}
        schema={{
          picker: 'folder',
          description: 'A path such as `ops/health`. A new one is made on saving.',
        }}
      />
      <SecretUses uses={editor.secretUses()} />
      <AutomationDefaults slot={root.at('automationDefaults')} />
    </>
  );
}

function withSetting(workflow: Fields, path: Path, value: unknown, isStored: boolean): Fields {
  const { nodes, edges, ...settings } = withValue(workflow, path, value);
  // Until it is saved, or given one by hand, a workflow's id follows its name.
  if (
    !isStored &&
    path[0] === 'name' &&
    textOf(workflow.id) === idFromName(textOf(workflow.name), 'workflow')
  )
    settings.id = idFromName(textOf(value), 'workflow');
  const isAdded = !(String(path[0]) in workflow);
  // A new setting goes above the graph, where people look for it.
  return isAdded
    ? { ...settings, ...(nodes !== undefined && { nodes }), ...(edges !== undefined && { edges }) }
    : { ...withValue(workflow, path, value), ...settings };
}
