import type { TypedDocumentNode } from '@urql/core';
import { createSignal, type JSX, Show } from 'solid-js';
import { type Connection, createLiveList } from '../graphql/live-list.ts';
import { can } from '../graphql/viewer.ts';
import { sentenceCase } from '../ui/format.ts';
import { Loaded } from '../ui/States.tsx';
import { type Column, LoadMore, Table } from '../ui/Table.tsx';
import { RelativeTime } from '../ui/Time.tsx';
import type { Icon } from '../ui/types.ts';
import { EntryMenu, Filters, NoEntries } from './entries.tsx';
import { useView } from './view.ts';

interface SealedRow {
  displayName: string;
  qualifiedName: string;
  usedBy: string[];
  updatedAt: string;
}

interface SealedListProps<Row> {
  kind: 'credential' | 'secret' | 'variable';
  icon: Icon;
  /** Shown while there are none. */
  description: string;
  /** It calls its connection `entries`. */
  listing: TypedDocumentNode<{ entries: Connection<Row> }, { vault?: string | null; search?: string | null }>;
  /** The leading columns. */
  columns: Column<Row>[];
  deletion: TypedDocumentNode<unknown, { name: string }>;
  /** With no row, the form adds one. */
  form: (props: { row?: Row; vault?: string; onClose: () => void }) => JSX.Element;
}

/** A list of credentials, secrets or variables. */
export function SealedList<Row extends SealedRow>(props: SealedListProps<Row>): JSX.Element {
  const [view, setView] = useView();
  const list = createLiveList(props.listing, {
    connection: (data) => data.entries,
    variables: () => ({ vault: view.vault, search: view.search }),
    topics: ['vault', 'workflows', 'automations'],
  });
  const [editing, setEditing] = createSignal<Row>();

  function closeForm(): void {
    setEditing(undefined);
    setView({ add: undefined });
  }

  const columns: Column<Row>[] = [
    ...props.columns,
    { header: 'Used by', hideOnPhone: true, cell: (row) => <UsedBy users={row.usedBy} /> },
    { header: 'Changed', hideOnPhone: true, cell: (row) => <RelativeTime at={row.updatedAt} /> },
    {
      header: 'Actions',
      hideHeader: true,
      align: 'end',
      cell: (row) => (
        <EntryMenu
          kind={props.kind}
          entry={row}
          deletion={props.deletion}
          onEdit={() => setEditing(() => row)}
        />
      ),
    },
  ];

  return (
    <>
      <Filters kind={props.kind} />
      <Loaded
        query={list}
        empty={<NoEntries kind={props.kind} icon={props.icon} description={props.description} />}
      >
        {(rows) => <Table label={sentenceCase(`${props.kind}s`)} rows={rows()} columns={columns} />}
      </Loaded>
      <LoadMore list={list} />
      <Show when={can('ADMINISTER') && (view.add === props.kind || editing())}>
        <props.form row={editing()} vault={view.vault} onClose={closeForm} />
      </Show>
    </>
  );
}

const USERS_SHOWN = 2;

function UsedBy(props: { users: string[] }): JSX.Element {
  const others = () => props.users.length - USERS_SHOWN;
  return (
    <span class="muted small" title={props.users.slice(0, 50).join('\n')}>
      {props.users.slice(0, USERS_SHOWN).join(', ') || 'Nothing'}
      {others() > 0 && ` and ${others()} more`}
    </span>
  );
}
