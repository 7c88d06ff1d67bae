import { useNavigate, useSearchParams } from '@solidjs/router';
import FolderPlus from 'lucide-solid/icons/folder-plus';
import Plus from 'lucide-solid/icons/plus';
import Upload from 'lucide-solid/icons/upload';
import Workflow from 'lucide-solid/icons/workflow';
import { createSignal, For, Show, type JSX } from 'solid-js';
import { chooseTextFile } from '../../code/files.ts';
import { UnsavedWork } from '../../editing/UnsavedWork.tsx';
import { textOf } from '../../graph/data.ts';
import { asApiError } from '../../graphql/errors.ts';
import { graphql } from '../../graphql/graphql.ts';
import { createLiveList } from '../../graphql/live-list.ts';
import { createLiveQuery } from '../../graphql/live-query.ts';
import { can } from '../../graphql/viewer.ts';
import { Button } from '../../ui/Button.tsx';
import { SearchField } from '../../ui/Field.tsx';
import { Page, PageHeader } from '../../ui/Page.tsx';
import { EmptyState, Loaded } from '../../ui/States.tsx';
import { List, LoadMore } from '../../ui/Table.tsx';
import { toast } from '../../ui/toast.ts';
import { queryOf } from '../origin.ts';
import { Examples } from './Examples.tsx';
import { FilingDialog, type Filing } from './FilingDialog.tsx';
import { crumbsTo, nameOf, parentOf } from './folder-paths.ts';
import { FolderRow, WorkflowFields, WorkflowRow } from './rows.tsx';
import { allows } from '../../graphql/access.ts';

const Workflows = graphql(
  `
    query Workflows($folder: String, $search: String, $first: Int, $after: String) {
      workflows(folder: $folder, search: $search, first: $first, after: $after) {
        nodes {
          ...WorkflowFields
        }
        pageInfo {
          hasNextPage
          endCursor
        }
      }
    }
  `,
  [WorkflowFields],
);

const Folders = graphql(`
  query WorkflowFolders {
    folders {
      path
      access
    }
  }
`);

export default function WorkflowsPage(): JSX.Element {
  const navigate = useNavigate();
  const [params, setParams] = useSearchParams<{ folder: string; search: string }>();
  const [filing, setFiling] = createSignal<Filing>();
  const folder = (): string => params.folder ?? '';
  const search = (): string => params.search?.trim() ?? '';

  const workflows = createLiveList(Workflows, {
    connection: (data) => data.workflows,
    variables: () => (search() ? { search: search() } : { folder: folder() }),
    topics: ['workflows', 'rights'],
  });
  const folders = createLiveQuery(Folders, { topics: ['folders', 'rights'] });
  const paths = (): string[] => folders.data?.folders.map(({ path }) => path) ?? [];
  // A member may see a folder and not those above it.
  const shownIn = (path: string): string => (paths().includes(parentOf(path)) ? parentOf(path) : '');
  const children = (): string[] => (search() ? [] : paths().filter((path) => shownIn(path) === folder()));
  const mayEdit = (path: string): boolean =>
    allows(
      folders.data?.folders.find((each) => each.path === path),
      'EDIT',
    );

  // The YAML parser is loaded only when a file or a draft needs it.
  async function openImport(text: string): Promise<void> {
    try {
      const { importDocument } = await import('./import-file.ts');
      navigate(await importDocument(text, folder()));
    } catch (error) {
      toast.error(asApiError(error).message);
    }
  }

  async function titleOf({ document }: { document: string }): Promise<string> {
    const { name, id } = (await import('../model/source.ts')).headerOf(document);
    return textOf(name ?? id);
  }

  return (
    <Page>
      <PageHeader
        title={nameOf(folder()) || 'Workflows'}
        crumbs={folder() ? crumbsTo(parentOf(folder())) : undefined}
        description={folder() ? undefined : 'Graphs of scripts, agents, tools and approvals.'}
        actions={
          <Show when={can('AUTHOR')}>
            <Button icon={Upload} onClick={() => chooseTextFile('.yaml,.yml,.json', openImport)}>
              Import
            </Button>
            <Button icon={FolderPlus} onClick={() => setFiling({ action: 'create', parent: folder() })}>
              New folder
            </Button>
            <Button variant="primary" icon={Plus} href={`/workflows/new${queryOf({ folder: folder() })}`}>
              New workflow
            </Button>
          </Show>
        }
      />
      <UnsavedWork kind="workflow" titleOf={titleOf} />
      <SearchField
        label="Search all workflows"
        value={params.search ?? ''}
        onChange={(text) => setParams({ search: text }, { replace: true })}
      />
      <Loaded query={workflows}>
        {(rows) => (
          <Show
            when={rows().length + children().length > 0}
            fallback={
              <EmptyState
                icon={Workflow}
                title={
                  search()
                    ? 'No workflow matches'
                    : folder()
                      ? 'No workflows in this folder'
                      : 'No workflows yet'
                }
                description={
                  search()
                    ? 'Names and ids are searched, in every folder.'
                    : can('AUTHOR') && 'Draw one, import a file, or start from an example.'
                }
              />
            }
          >
            <List label="Workflows">
              <For each={children()}>
                {(path) => <FolderRow path={path} mayEdit={mayEdit(path)} onFile={setFiling} />}
              </For>
              <For each={rows()}>
                {(workflow) => (
                  <WorkflowRow workflow={workflow} showsFolder={search() !== ''} onFile={setFiling} />
                )}
              </For>
            </List>
            <LoadMore list={workflows} />
          </Show>
        )}
      </Loaded>
      <Show when={can('AUTHOR') && !folder() && !search()}>
        <Examples />
      </Show>
      <Show when={filing()} keyed>
        {(asked) => <FilingDialog filing={asked} folders={paths()} onClose={() => setFiling(undefined)} />}
      </Show>
    </Page>
  );
}
