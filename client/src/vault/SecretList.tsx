import Lock from 'lucide-solid/icons/lock-keyhole';
import type { JSX } from 'solid-js';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { createLiveList } from '../graphql/live-list.ts';
import { CopyButton } from '../ui/CopyButton.tsx';
import type { Column } from '../ui/Table.tsx';
import { SecretDialog } from './SecretDialog.tsx';
import { SealedList } from './SealedList.tsx';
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
  const [view] = useView();
  const secrets = createLiveList(Secrets, {
    connection: (data) => data.secrets,
    variables: () => ({ vault: view.vault, search: view.search }),
    topics: ['vault', 'workflows', 'automations'],
  });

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
  ];

  return (
    <SealedList
      kind="secret"
      icon={Lock}
      description="Keep tokens and passwords here, and give them to scripts as environment variables."
      list={secrets}
      columns={columns}
      deletion={DeleteSecret}
      form={(row, close) => <SecretDialog secret={row} vault={view.vault} onClose={close} />}
    />
  );
}
