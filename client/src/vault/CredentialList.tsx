import KeyRound from 'lucide-solid/icons/key-round';
import { type JSX, Show } from 'solid-js';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { createLiveList } from '../graphql/live-list.ts';
import { Badge } from '../ui/Badge.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import type { Column } from '../ui/Table.tsx';
import { CredentialDialog } from './CredentialDialog.tsx';
import { SealedList } from './SealedList.tsx';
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
  const [view] = useView();
  const credentials = createLiveList(Credentials, {
    connection: (data) => data.credentials,
    variables: () => ({ vault: view.vault, search: view.search }),
    topics: ['vault', 'workflows', 'automations'],
  });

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
  ];

  return (
    <SealedList
      kind="credential"
      icon={KeyRound}
      description="A credential is a user name with a private key or a password. Many servers can share one."
      list={credentials}
      columns={columns}
      deletion={DeleteCredential}
      form={(row, close) => <CredentialDialog credential={row} vault={view.vault} onClose={close} />}
    />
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
