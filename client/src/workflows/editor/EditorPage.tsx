import { useNavigate, useSearchParams } from '@solidjs/router';
import FileCode from 'lucide-solid/icons/file-code';
import History from 'lucide-solid/icons/rotate-ccw-clock';
import Keyboard from 'lucide-solid/icons/keyboard';
import Redo from 'lucide-solid/icons/redo-2';
import Undo from 'lucide-solid/icons/undo-2';
import Workflow from 'lucide-solid/icons/workflow';
import { createEffect, createSignal, Show, untrack, type JSX } from 'solid-js';
import { BrokenAutomations } from '../../editing/BrokenAutomations.tsx';
import { DraftNotices } from '../../editing/DraftNotices.tsx';
import { MOD, usePageShortcuts } from '../../code/shortcuts.ts';
import { textOf } from '../../graph/data.ts';
import { IconButton } from '../../ui/Button.tsx';
import { Page } from '../../ui/Page.tsx';
import { Tabs } from '../../ui/Tabs.tsx';
import styles from './editor.module.css';
import { useEditor } from './editor.ts';
import { EditorHeader } from './EditorHeader.tsx';
import { ExampleNeeds } from './ExampleNeeds.tsx';
import { ShortcutsDialog } from './ShortcutsDialog.tsx';
import { Workbench } from './Workbench.tsx';
import { WorkflowHistory } from './WorkflowHistory.tsx';
import { ManagedNotice } from '../../editing/ManagedNotice.tsx';

/** The editor's header, notices and tabs. */
export function EditorPage(): JSX.Element {
  const editor = useEditor();
  const { draft } = editor;
  const navigate = useNavigate();
  const [search, setSearch] = useSearchParams<{ view: string; example: string }>();
  const [showsShortcuts, setShowsShortcuts] = createSignal(false);
  const id = (): string | undefined => draft.base().id;
  const isNew = (): boolean => draft.deleted() || textOf(editor.workflow().id) !== id();
  const tabs = () => [
    { value: 'canvas', label: 'Canvas', icon: Workflow },
    { value: 'yaml', label: 'YAML', icon: FileCode },
    ...(id() === undefined ? [] : [{ value: 'history', label: 'History', icon: History }]),
  ];
  const chosen = (): string => tabs().find(({ value }) => value === search.view)?.value ?? 'canvas';
  // Text that cannot be read has only its YAML to show. That view must then stay, or it would close in mid-word.
  const view = (): string => (chosen() === 'canvas' && !editor.source().data ? 'yaml' : chosen());
  const show = (next: string): void =>
    setSearch({ view: next === 'canvas' ? undefined : next }, { replace: true });
  createEffect(() => view() !== chosen() && untrack(() => show('yaml')));

  /** Saves what is unsaved, then goes on to the page that `next` names, if any. */
  async function save(next?: (id: string) => string): Promise<void> {
    commitFocusedField();
    if (!editor.mayEdit()) return;
    const isSaved = (!draft.dirty() && !isNew()) || (await draft.save());
    if (isSaved && next) navigate(next(id() ?? ''));
    // The problems are listed under the canvas.
    if (draft.failure()?.code === 'invalid_workflow' && view() === 'history') show('canvas');
  }

  usePageShortcuts({ 'mod+s': save, 'mod+z': draft.undo, 'mod+shift+z': draft.redo, 'mod+y': draft.redo });

  return (
    <>
      <Page width="full">
        <EditorHeader isNew={isNew()} onSave={save} />
        <Show when={search.example}>{(example) => <ExampleNeeds example={example()} />}</Show>
        <ManagedNotice kind="workflow" id={id()} />
        <DraftNotices draft={draft} />
        <BrokenAutomations automations={editor.brokenAutomations()} />
        <div class={`card ${styles.frame}`}>
          <Tabs
            fill
            label="View"
            tabs={tabs()}
            value={view()}
            onChange={show}
            actions={
              <div class={styles.tools}>
                <Show when={editor.mayEdit()}>
                  <IconButton
                    icon={Undo}
                    label="Undo"
                    hint={`Undo (${MOD}+Z)`}
                    disabled={!draft.canUndo()}
                    onClick={draft.undo}
                  />
                  <IconButton
                    icon={Redo}
                    label="Redo"
                    hint={`Redo (${MOD}+Shift+Z)`}
                    disabled={!draft.canRedo()}
                    onClick={draft.redo}
                  />
                </Show>
                <IconButton
                  class="hide-on-phone"
                  icon={Keyboard}
                  label="Keyboard shortcuts"
                  onClick={() => setShowsShortcuts(true)}
                />
              </div>
            }
          >
            <Show
              when={view() === 'history'}
              fallback={<Workbench showsYaml={view() === 'yaml'} onHelp={() => setShowsShortcuts(true)} />}
            >
              <WorkflowHistory onSave={save} />
            </Show>
          </Tabs>
        </div>
      </Page>
      <Show when={showsShortcuts()}>
        <ShortcutsDialog onClose={() => setShowsShortcuts(false)} />
      </Show>
    </>
  );
}

/** A name takes effect when its field is left, which a shortcut does not do. */
function commitFocusedField(): void {
  const field = document.activeElement;
  if (!(field instanceof HTMLInputElement)) return;
  field.blur();
  field.focus();
}
