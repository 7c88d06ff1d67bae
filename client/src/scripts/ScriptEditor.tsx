import { useNavigate, useSearchParams } from '@solidjs/router';
import FileCode from 'lucide-solid/icons/file-code';
import Play from 'lucide-solid/icons/play';
import History from 'lucide-solid/icons/rotate-ccw-clock';
import Upload from 'lucide-solid/icons/upload';
import { Show, type JSX } from 'solid-js';
import type { Draft } from '../editing/draft.ts';
import { DraftBadge, DraftNotices } from '../editing/DraftNotices.tsx';
import { chooseTextFile } from '../code/files.ts';
import { usePageShortcuts } from '../code/shortcuts.ts';
import { can } from '../graphql/viewer.ts';
import { Button } from '../ui/Button.tsx';
import { Menu } from '../ui/Menu.tsx';
import { Page, PageHeader } from '../ui/Page.tsx';
import { Tabs } from '../ui/Tabs.tsx';
import { RunPanel } from './RunPanel.tsx';
import { createDeleteItem, exportItem, type ScriptContent, withFile } from './script.ts';
import { ScriptHistory } from './ScriptHistory.tsx';
import styles from './scripts.module.css';
import { ScriptSource } from './ScriptSource.tsx';
import { createAccess } from '../graphql/access.ts';
import { ManagedNotice } from '../editing/ManagedNotice.tsx';

export function ScriptEditor(props: { draft: Draft<ScriptContent> }): JSX.Element {
  const { draft } = props;
  const navigate = useNavigate();
  /** `run` is `new` while the run panel is open and empty, and then the id of the run that it shows. */
  const [search, setSearch] = useSearchParams<{ view: string; run: string }>();
  const may = createAccess('script', () => props.draft.base().id);
  const deletionOf = createDeleteItem(() => navigate('/scripts'));
  const id = (): string | undefined => draft.base().id;
  const isNew = (): boolean => id() === undefined || draft.deleted();
  const unsaved = (): boolean => draft.dirty() || isNew();

  /** True once the server has what was on screen. */
  const save = async (): Promise<boolean> => may('EDIT') && (!unsaved() || (await draft.save()));

  async function openRunPanel(): Promise<void> {
    if (id() !== undefined) setSearch({ run: 'new' }, { replace: true });
    else if (await save()) navigate(`${draft.page()}?run=new`, { replace: true });
  }

  function importFile(): void {
    chooseTextFile('', (text, name) => draft.change(withFile(draft.content(), text, name)));
  }

  usePageShortcuts({ 'mod+s': save });
  const showsHistory = (): boolean => search.view === 'history' && id() !== undefined;

  return (
    <Page width="full">
      <PageHeader
        title={id() ?? 'New script'}
        crumbs={[{ label: 'Scripts', href: '/scripts' }]}
        badge={<DraftBadge draft={draft} />}
        actions={
          <>
            <Show when={may('EDIT')}>
              <Show when={!search.run || id() === undefined}>
                <Button
                  icon={Play}
                  variant={unsaved() ? 'secondary' : 'primary'}
                  onClick={() => void openRunPanel()}
                >
                  Run…
                </Button>
              </Show>
              <Button
                variant={unsaved() ? 'primary' : 'secondary'}
                disabled={!unsaved()}
                loading={draft.saving()}
                onClick={() => void save()}
              >
                Save
              </Button>
            </Show>
            <Menu
              label="More actions"
              items={[
                may('EDIT') && { label: 'Import a file', icon: Upload, onSelect: importFile },
                exportItem(draft.content),
                !isNew() && may('EDIT') && deletionOf(draft.content().id),
              ]}
            />
          </>
        }
      />
      <ManagedNotice kind="script" id={id()} />
      <DraftNotices draft={draft} />
      <div class={styles.split}>
        <div class={`card ${styles.pane}`}>
          <Tabs
            fill
            label="View"
            value={showsHistory() ? 'history' : 'source'}
            onChange={(view) => setSearch({ view: view === 'source' ? undefined : view }, { replace: true })}
            tabs={[
              { value: 'source', label: 'Source', icon: FileCode },
              ...(id() === undefined ? [] : [{ value: 'history', label: 'History', icon: History }]),
            ]}
          >
            <Show when={showsHistory()} fallback={<ScriptSource mayEdit={may('EDIT')} draft={draft} />}>
              <ScriptHistory draft={draft} onSave={save} />
            </Show>
          </Tabs>
        </div>
        <Show when={search.run && may('RUN') && can('CONNECT') && id()}>
          {(scriptId) => (
            <RunPanel
              scriptId={scriptId()}
              runId={search.run === 'new' ? undefined : search.run}
              unsaved={unsaved()}
              save={save}
              onShow={(run) => setSearch({ run }, { replace: true })}
            />
          )}
        </Show>
      </div>
    </Page>
  );
}
