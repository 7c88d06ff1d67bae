import { useNavigate } from '@solidjs/router';
import CalendarClock from 'lucide-solid/icons/calendar-clock';
import Play from 'lucide-solid/icons/play';
import { Show, type JSX } from 'solid-js';
import { DraftBadge } from '../../editing/DraftNotices.tsx';
import { textOf } from '../../graph/data.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Button } from '../../ui/Button.tsx';
import { Menu } from '../../ui/Menu.tsx';
import { PageHeader } from '../../ui/Page.tsx';
import { crumbsTo } from '../list/folder-paths.ts';
import { createWorkflowMenu, launchUrl } from '../workflow-menu.ts';
import { useEditor } from './editor.ts';
import { createAccess } from '../../graphql/access.ts';

interface EditorHeaderProps {
  /** Saving would make a workflow rather than a version. */
  isNew: boolean;
  onSave: (next?: (id: string) => string) => Promise<void>;
}

export function EditorHeader(props: EditorHeaderProps): JSX.Element {
  const { draft, workflow, mayEdit } = useEditor();
  const navigate = useNavigate();
  const may = createAccess('workflow', () => draft.base().id);
  const menu = createWorkflowMenu({ onDeleted: () => navigate('/workflows') });
  const unsaved = (): boolean => draft.dirty() || props.isNew;
  const name = (): string => textOf(workflow().name) || textOf(workflow().id) || 'Workflow';

  const launch = (mode: 'once' | 'automate') => (): void => void props.onSave((id) => launchUrl(id, mode));

  return (
    <PageHeader
      title={name()}
      crumbs={crumbsTo(textOf(workflow().folder).replace(/\/+$/, ''))}
      badge={
        <>
          <DraftBadge draft={draft} />
          {!mayEdit() && <Badge>Read-only</Badge>}
        </>
      }
      actions={
        <>
          <Show when={mayEdit()}>
            <Button
              icon={CalendarClock}
              onClick={launch('automate')}
              title={unsaved() ? 'Saves first' : undefined}
            >
              Automate
            </Button>
            <Button icon={Play} variant={unsaved() ? 'secondary' : 'primary'} onClick={launch('once')}>
              {unsaved() ? 'Save and run' : 'Run'}
            </Button>
            <Button
              variant={unsaved() ? 'primary' : 'secondary'}
              disabled={!unsaved()}
              loading={draft.saving()}
              onClick={() => void props.onSave()}
            >
              {props.isNew && draft.base().id !== undefined ? 'Save as new' : 'Save'}
            </Button>
          </Show>
          <Menu
            label="More actions"
            items={menu({
              id: textOf(workflow().id),
              name: name(),
              stored: !props.isNew,
              mayEdit: may('EDIT'),
              document: () => draft.content().document,
            })}
          />
        </>
      }
    />
  );
}
