import KeyRound from 'lucide-solid/icons/key-round';
import { type JSX, Show } from 'solid-js';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { Badge } from '../ui/Badge.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import type { Column } from '../ui/Table.tsx';
import { CredentialDialog, CredentialFields } from './CredentialDialog.tsx';
import { SealedList } from './SealedList.tsx';
import styles from './Vault.module.css';

const Credentials = graphql(
  `
    query VaultCredentials($first: Int, $after: String, $vault: String, $search: String) {
      entries: credentials(first: $first, after: $after, vault: $vault, search: $search) {
        nodes {
          ...CredentialFields
          usedBy
          updatedAt
        }
        pageInfo {
          hasNextPage
          endCursor
        }
      }
    }
  `,
  [CredentialFields],
);
const DeleteCredential = graphql(`
  mutation DeleteCredential($name: String!) {
    deleteCredential(name: $name)
  }
`);

export type CredentialRow = ResultOf<typeof Credentials>['entries']['nodes'][number];

export function CredentialList(): JSX.Element {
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
      listing={Credentials}
      columns={columns}
      deletion={DeleteCredential}
      form={CredentialDialog}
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
