import type { JSX } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createLiveList } from '../graphql/live-list.ts';
import { createMutation } from '../graphql/mutation.ts';
import { can } from '../graphql/viewer.ts';
import { hrefOf } from '../shell/hrefs.ts';
import { confirmDelete } from '../ui/confirm.tsx';
import { EmptyState, Loaded } from '../ui/States.tsx';
import { LoadMore } from '../ui/Table.tsx';
import { CONTROLS } from './control-looks.ts';
import { FileTable } from './FileTable.tsx';

const Files = graphql(`
  query WorkspaceFiles($id: ID!, $first: Int, $after: String) {
    automation(id: $id) {
      files(first: $first, after: $after) {
        nodes {
          path
          size
          updatedAt
        }
        pageInfo {
          hasNextPage
          endCursor
        }
      }
    }
  }
`);

const DeleteFile = graphql(`
  mutation DeleteWorkspaceFile($automationId: ID!, $path: String!) {
    deleteWorkspaceFile(automationId: $automationId, path: $path)
  }
`);

export function WorkspaceTab(props: { id: string }): JSX.Element {
  const files = createLiveList(Files, {
    connection: (data) => data.automation?.files,
    variables: () => ({ id: props.id }),
    topics: ['workspaces'],
  });
  const remove = createMutation(DeleteFile);

  async function confirmAndDelete(path: string): Promise<void> {
    if (await confirmDelete(path, 'Later runs will not find it.'))
      await remove.run({ automationId: props.id, path });
  }

  return (
    <div class="stack">
      <Loaded
        query={files}
        empty={
          <EmptyState
            icon={CONTROLS.workspace.icon}
            title="The workspace is empty"
            description="Files that its runs write with write_file are kept here, for later runs to read."
          />
        }
      >
        {(rows) => (
          <FileTable
            files={rows()}
            address={hrefOf('automation', props.id, '/file')}
            onDelete={can('AUTHOR') ? confirmAndDelete : undefined}
          />
        )}
      </Loaded>
      <LoadMore list={files} />
    </div>
  );
}
