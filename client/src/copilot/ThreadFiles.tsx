import FolderOpen from 'lucide-solid/icons/folder-open';
import { createSignal, type JSX, Show } from 'solid-js';
import { FileTable } from '../automations/FileTable.tsx';
import { graphql } from '../graphql/graphql.ts';
import { createLiveList } from '../graphql/live-list.ts';
import { Button } from '../ui/Button.tsx';
import { Drawer } from '../ui/Dialog.tsx';
import { plural } from '../ui/format.ts';
import { LoadMore } from '../ui/Table.tsx';

const Files = graphql(`
  query ThreadFiles($id: ID!, $first: Int, $after: String) {
    thread(id: $id) {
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

/** The way to what the copilot wrote in a discussion. Nothing shows until there is a file. */
export function ThreadFiles(props: { threadId: string }): JSX.Element {
  const [isOpen, setOpen] = createSignal(false);
  const files = createLiveList(Files, {
    connection: (data) => data.thread?.files,
    variables: () => ({ id: props.threadId }),
    topics: ['workspaces'],
  });
  return (
    <Show when={files.data?.length}>
      {(count) => (
        <>
          <Button size="sm" icon={FolderOpen} onClick={() => setOpen(true)}>
            {files.hasMore ? 'Files' : plural(count(), 'file')}
          </Button>
          <Show when={isOpen()}>
            <Drawer title="Files of this discussion" size="lg" onClose={() => setOpen(false)}>
              <FileTable files={files.data ?? []} address={`/chat/${props.threadId}/file`} />
              <LoadMore list={files} />
            </Drawer>
          </Show>
        </>
      )}
    </Show>
  );
}
