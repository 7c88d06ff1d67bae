import ShieldUser from 'lucide-solid/icons/shield-user';
import CalendarClock from 'lucide-solid/icons/calendar-clock';
import Folder from 'lucide-solid/icons/folder';
import FolderInput from 'lucide-solid/icons/folder-input';
import Pencil from 'lucide-solid/icons/pencil';
import Play from 'lucide-solid/icons/play';
import Workflow from 'lucide-solid/icons/workflow';
import { Show, type JSX } from 'solid-js';
import { query } from '../../graphql/client.ts';
import { graphql, type ResultOf } from '../../graphql/graphql.ts';
import { createMutation } from '../../graphql/mutation.ts';
import { can } from '../../graphql/viewer.ts';
import { hrefOf } from '../../shell/hrefs.ts';
import { IconButton } from '../../ui/Button.tsx';
import { plural } from '../../ui/format.ts';
import { deleteItem, Menu } from '../../ui/Menu.tsx';
import { ListRow } from '../../ui/Table.tsx';
import { RelativeTime } from '../../ui/Time.tsx';
import { createWorkflowMenu, launchUrl } from '../workflow-menu.ts';
import { WorkflowQuery } from '../workflow-query.ts';
import type { Filing } from './FilingDialog.tsx';
import { folderUrl, nameOf } from './folder-paths.ts';
import { allows } from '../../graphql/access.ts';
import { useNavigate } from '@solidjs/router';

export const WorkflowFields = graphql(`
  fragment WorkflowFields on Workflow {
    id
    name
    description
    folder
    access
    nodeCount
    updatedAt
  }
`);

const DeleteFolder = graphql(`
  mutation DeleteFolder($path: String!) {
    deleteFolder(path: $path)
  }
`);

export function FolderRow(props: {
  path: string;
  mayEdit: boolean;
  onFile: (filing: Filing) => void;
}): JSX.Element {
  const { path } = props;
  const navigate = useNavigate();
  // Only an empty folder can be deleted, so there is nothing to confirm.
  const deletion = createMutation(DeleteFolder, { success: 'Folder deleted' });
  return (
    <ListRow title={nameOf(path)} href={folderUrl(path)} leading={<Folder size={17} class="muted" />}>
      <Show when={props.mayEdit}>
        {' '}
        <Menu
          label={`Actions for the folder ${nameOf(path)}`}
          items={[
            { label: 'Rename', icon: Pencil, onSelect: () => props.onFile({ action: 'rename', path }) },
            { label: 'Move', icon: FolderInput, onSelect: () => props.onFile({ action: 'move', path }) },
            can('ADMINISTER') && {
              label: 'Who can reach it',
              icon: ShieldUser,
              onSelect: () => navigate(`/settings/grants?folder=${encodeURIComponent(path)}`),
            },
            deleteItem(() => deletion.run({ path })),
          ]}
        />
      </Show>
    </ListRow>
  );
}

interface WorkflowRowProps {
  workflow: ResultOf<typeof WorkflowFields>;
  showsFolder: boolean;
  onFile: (filing: Filing) => void;
}

export function WorkflowRow(props: WorkflowRowProps): JSX.Element {
  const { workflow } = props;
  const { id } = workflow;
  const menu = createWorkflowMenu();
  const document = async (): Promise<string> => (await query(WorkflowQuery, { id })).workflow?.document ?? '';
  return (
    <ListRow
      title={workflow.name}
      href={hrefOf('workflow', id)}
      leading={<Workflow size={17} class="muted" />}
      description={[props.showsFolder && workflow.folder, id, workflow.description]
        .filter(Boolean)
        .join(' · ')}
    >
      <span class="muted hide-on-phone">
        {plural(workflow.nodeCount, 'node')} · <RelativeTime at={workflow.updatedAt} />
      </span>
      <Show when={allows(workflow, 'RUN')}>
        {' '}
        <IconButton icon={Play} label={`Run ${workflow.name}`} hint="Run" href={launchUrl(id, 'once')} />
      </Show>
      <Show when={allows(workflow, 'RUN') && can('AUTHOR')}>
        <IconButton
          class="hide-on-phone"
          icon={CalendarClock}
          label={`Automate ${workflow.name}`}
          hint="Automate"
          href={launchUrl(id, 'automate')}
        />
      </Show>
      <Menu
        label={`Actions for ${workflow.name}`}
        items={[
          allows(workflow, 'EDIT') && {
            label: 'Move',
            icon: FolderInput,
            onSelect: () =>
              props.onFile({ action: 'file', id, name: workflow.name, parent: workflow.folder ?? '' }),
          },
          ...menu({ id, name: workflow.name, stored: true, mayEdit: allows(workflow, 'EDIT'), document }),
        ]}
      />
    </ListRow>
  );
}
