import KeyRound from 'lucide-solid/icons/key-round';
import { createSignal, type JSX, Show } from 'solid-js';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { createLiveList } from '../graphql/live-list.ts';
import { can } from '../graphql/viewer.ts';
import { Badge } from '../ui/Badge.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import { Loaded } from '../ui/States.tsx';
import { type Column, LoadMore, Table } from '../ui/Table.tsx';
import { RelativeTime } from '../ui/Time.tsx';
import { CredentialDialog } from './CredentialDialog.tsx';
import { EntryMenu, Filters, NoEntries, UsedBy } from './entries.tsx';
import styles from './Vault.module.css';
import { useView } from './view.ts';

const Credentials = graphql(`
  query VaultCredentials($first: Int, $after: String, $vault: String, $search: String) {
    credentials(first: $first, after: $after, vault: $vault, search: $search) {
      nodes {
        id
        vault
        name
        qualifiedName
        displayName
        username
        hasPassword
        hasSudoPassword
        publicKey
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
const DeleteCredential = graphql(`
  mutation DeleteCredential($name: String!) {
    deleteCredential(name: $name)
  }
`);

export type CredentialRow = ResultOf<typeof Credentials>['credentials']['nodes'][number];

export function CredentialList(): JSX.Element {
  const [view, setView] = useView();
  const [editing, setEditing] = createSignal<CredentialRow>();
  const credentials = createLiveList(Credentials, {
    connection: (data) => data.credentials,
    variables: () => ({ vault: view.vault, search: view.search }),
    topics: ['vault', 'workflows', 'automations'],
  });

  function closeForm(): void {
    setEditing(undefined);
    setView({ add: undefined });
  }

  const columns: Column<CredentialRow>[] = [
    {
      header: 'Credential',
      cell: (row) => (
        <div class={styles.breakable}>
          <strong>{row.displayName}</strong>
          <div class="muted small">{row.username}</div>
        </div>
      ),
    },
    { header: 'Holds', cell: (row) => <Contents credential={row} /> },
    { header: 'Used by', hideOnPhone: true, cell: (row) => <UsedBy users={row.usedBy} /> },
    { header: 'Changed', hideOnPhone: true, cell: (row) => <RelativeTime at={row.updatedAt} /> },
    {
      header: 'Actions',
      hideHeader: true,
      align: 'end',
      cell: (row) => (
        <EntryMenu kind="credential" entry={row} deletion={DeleteCredential} onEdit={() => setEditing(row)} />
      ),
    },
  ];

  return (
    <>
      <Filters kind="credential" />
      <Loaded
        query={credentials}
        empty={
          <NoEntries
            kind="credential"
            icon={KeyRound}
            description="A credential is a user name with a private key or a password. Many servers can share one."
          />
        }
      >
        {(rows) => <Table label="Credentials" rows={rows()} columns={columns} />}
      </Loaded>
      <LoadMore list={credentials} />
      <Show when={can('ADMIN') && (view.add === 'credential' || editing())}>
        <CredentialDialog credential={editing()} vault={view.vault} onClose={closeForm} />
      </Show>
    </>
  );
}

function Contents(props: { credential: CredentialRow }): JSX.Element {
  return (
    <div class="row wrap">
      <Show when={props.credential.publicKey}>
        {(publicKey) => (
          <>
            <Badge icon={KeyRound}>Private key</Badge>
            <CopyButton label="Copy the public key" text={publicKey()} />
          </>
        )}
      </Show>
      {props.credential.hasPassword && <Badge>Password</Badge>}
      {props.credential.hasSudoPassword && <Badge>Sudo password</Badge>}
    </div>
  );
}
