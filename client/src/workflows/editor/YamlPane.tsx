import { createEffect, createSignal, on, type JSX } from 'solid-js';
import { CodeEditor } from '../../code/CodeEditor.tsx';
import { textOf } from '../../graph/data.ts';
import { completeReference } from '../form/completion.ts';
import { nodesOf } from '../model/edits.ts';
import { scopeOf, type Suggestion } from '../model/scope.ts';
import { nodeOffsetsOf } from '../model/source.ts';
import { useEditor } from './editor.ts';

/** The workflow's text. It follows the canvas's selection, and completes references as the forms do. */
export function YamlPane(props: { cursor: { offset: number } | undefined }): JSX.Element {
  const editor = useEditor();
  const [cursor, setCursor] = createSignal<{ offset: number }>();

  createEffect(on(() => props.cursor, setCursor, { defer: true }));
  createEffect(
    on(editor.selection, ([id]) => {
      // Typing can drop a node from the selection and bring it back, which must not move the cursor.
      if (document.activeElement?.closest('.cm-editor')) return;
      const index = nodesOf(editor.workflow()).findIndex((node) => textOf(node.id) === id);
      const offset = index === -1 ? undefined : nodeOffsetsOf(editor.source())[index];
      if (offset !== undefined) setCursor({ offset });
    }),
  );

  function scopeAt(offset: number): Suggestion[] {
    const index = nodeOffsetsOf(editor.source()).findLastIndex((start) => start <= offset);
    const node = nodesOf(editor.workflow())[index];
    const secrets = editor.secretNames();
    return scopeOf(editor.workflow(), textOf(node?.id), { inBody: node?.body !== undefined, secrets });
  }

  return (
    <CodeEditor
      label="Workflow YAML"
      language="yaml"
      value={editor.source().text}
      onChange={editor.mayEdit() ? (document) => editor.draft.change({ document }, 'yaml') : undefined}
      problems={editor.problems().map(({ line, message }) => ({ line: line ?? 1, message }))}
      complete={(context) =>
        completeReference(
          context,
          () => scopeAt(context.pos),
          context.matchBefore(/\bwhen:.*/) ? 'condition' : 'template',
        )
      }
      cursor={cursor()}
      sharedHistory
    />
  );
}
