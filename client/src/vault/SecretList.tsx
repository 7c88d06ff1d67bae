import Lock from 'lucide-solid/icons/lock-keyhole';
import { createSignal, type JSX, Show } from 'solid-js';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { createLiveList } from '../graphql/live-list.ts';
import { can } from '../graphql/viewer.ts';
import { CopyButton } from '../ui/CopyButton.tsx';
import { Loaded } from '../ui/States.tsx';
import { type Column, LoadMore, Table } from '../ui/Table.tsx';
import { RelativeTime } from '../ui/Time.tsx';
import { EntryMenu, Filters, NoEntries, UsedBy } from './entries.tsx';
import { SecretDialog } from './SecretDialog.tsx';
import styles from './Vault.module.css';
import { useView } from './view.ts';

const Secrets = graphql(`
  query VaultSecrets($first: Int, $after: String, $vault: String, $search: String) {
    secrets(first: $first, after: $after, vault: $vault, search: $search) {
      nodes {
        id
        vault
        name
        qualifiedName
        displayName
        usedBy
        updatedAt
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);
const DeleteSecret = graphql(`
  mutation DeleteSecret($name: String!) {
    deleteSecret(name: $name)
  }
`);

export type SecretRow = ResultOf<typeof Secrets>['secrets']['nodes'][number];

const referenceTo = (secret: SecretRow) => `{{ secrets.${secret.displayName} }}`;

export function SecretList(): JSX.Element {
  const [view, setView] = useView();
  const [editing, setEditing] = createSignal<SecretRow>();
  const secrets = createLiveList(Secrets, {
    connection: (data) => data.secrets,
    variables: () => ({ vault: view.vault, search: view.search }),
    topics: ['vault', 'workflows', 'automations'],
  });

  function closeForm(): void {
    setEditing(undefined);
    setView({ add: undefined });
  }

  const columns: Column<SecretRow>[] = [
    {
      header: 'Secret',
      cell: (row) => (
        <div class={styles.breakable}>
          <strong>{row.displayName}</strong>
          <div class="row">
            <span class="muted small mono">{referenceTo(row)}</span>
            <CopyButton label="Copy the reference" text={referenceTo(row)} />
          </div>
        </div>
      ),
    },
    { header: 'Used by', hideOnPhone: true, cell: (row) => <UsedBy users={row.usedBy} /> },
    { header: 'Changed', hideOnPhone: true, cell: (row) => <RelativeTime at={row.updatedAt} /> },
    {
      header: 'Actions',
      hideHeader: true,
      align: 'end',
      cell: (row) => (
        <EntryMenu kind="secret" entry={row} deletion={DeleteSecret} onEdit={() => setEditing(row)} />
      ),
    },
  ];

  return (
    <>
      <Filters kind="secret" />
      <Loaded
        query={secrets}
        empty={
          <NoEntries
            kind="secret"
            icon={Lock}
            description="Keep tokens and passwords here, and give them to scripts as environment variables."
          />
        }
      >
        {(rows) => <Table label="Secrets" rows={rows()} columns={columns} />}
      </Loaded>
      <LoadMore list={secrets} />
      <Show when={can('ADMIN') && (view.add === 'secret' || editing())}>
        <SecretDialog secret={editing()} vault={view.vault} onClose={closeForm} />
      </Show>
    </>
  );
}
