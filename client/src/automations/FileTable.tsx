import Download from 'lucide-solid/icons/download';
import Eye from 'lucide-solid/icons/eye';
import Trash from 'lucide-solid/icons/trash';
import { createSignal, type JSX, Show } from 'solid-js';
import { createLiveRead } from '../graphql/live-query.ts';
import { IconButton } from '../ui/Button.tsx';
import { CodeBlock } from '../ui/Code.tsx';
import { Drawer } from '../ui/Dialog.tsx';
import { formatBytes } from '../ui/format.ts';
import { Loaded } from '../ui/States.tsx';
import { Table } from '../ui/Table.tsx';
import { RelativeTime } from '../ui/Time.tsx';
import styles from './automations.module.css';

interface FileTableProps {
  files: { path: string; size: number; updatedAt: string }[];
  /** Where they are downloaded from, without the query. */
  address: string;
  onDelete?: (path: string) => unknown;
}

/** The files of an automation's or a discussion's workspace. */
export function FileTable(props: FileTableProps): JSX.Element {
  const [shown, setShown] = createSignal<string>();
  const addressOf = (path: string) => `${props.address}?path=${encodeURIComponent(path)}`;
  return (
    <>
      <Table
        label="Files"
        rows={props.files}
        columns={[
          { header: 'File', cell: (file) => <span class={`mono ${styles.name}`}>{file.path}</span> },
          { header: 'Size', hideOnPhone: true, cell: (file) => formatBytes(file.size) },
          { header: 'Changed', hideOnPhone: true, cell: (file) => <RelativeTime at={file.updatedAt} /> },
          {
            header: 'Actions',
            hideHeader: true,
            align: 'end',
            cell: (file) => (
              <div class={`row ${styles.icons}`}>
                <IconButton
                  size="sm"
                  icon={Eye}
                  label={`View ${file.path}`}
                  hint="View"
                  onClick={() => setShown(file.path)}
                />
                <IconButton
                  size="sm"
                  icon={Download}
                  label={`Download ${file.path}`}
                  hint="Download"
                  href={addressOf(file.path)}
                  download=""
                />
                <Show when={props.onDelete}>
                  <IconButton
                    size="sm"
                    icon={Trash}
                    label={`Delete ${file.path}`}
                    hint="Delete"
                    onClick={() => props.onDelete?.(file.path)}
                  />
                </Show>
              </div>
            ),
          },
        ]}
      />
      <Show when={shown()}>
        {(path) => (
          <Drawer title={path()} size="lg" onClose={() => setShown()}>
            <FileText address={addressOf(path())} />
          </Drawer>
        )}
      </Show>
    </>
  );
}

function FileText(props: { address: string }): JSX.Element {
  async function read(address: string): Promise<{ text: string }> {
    const response = await fetch(address);
    if (!response.ok) throw new Error('The file could not be read. It may have been deleted.');
    return { text: await response.text() };
  }
  const file = createLiveRead(read, { variables: () => props.address });
  return <Loaded query={file}>{(data) => <CodeBlock label="File contents" text={data().text} />}</Loaded>;
}
