import Lock from 'lucide-solid/icons/lock-keyhole';
import type { JSX } from 'solid-js';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { CopyButton } from '../ui/CopyButton.tsx';
import type { Column } from '../ui/Table.tsx';
import { secretReference } from '../choosing/secret-names.ts';
import { SecretDialog, SecretFields } from './SecretDialog.tsx';
import { SealedList } from './SealedList.tsx';
import styles from './Vault.module.css';

const Secrets = graphql(
  `
    query VaultSecrets($first: Int, $after: String, $vault: String, $search: String) {
      entries: secrets(first: $first, after: $after, vault: $vault, search: $search) {
        nodes {
          ...SecretFields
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
  [SecretFields],
);
const DeleteSecret = graphql(`
  mutation DeleteSecret($name: String!) {
    deleteSecret(name: $name)
  }
`);

export type SecretRow = ResultOf<typeof Secrets>['entries']['nodes'][number];

export function SecretList(): JSX.Element {
  const columns: Column<SecretRow>[] = [
    {
      header: 'Secret',
      cell: (row) => (
        <div class={styles.breakable}>
          <strong>{row.displayName}</strong>
          <div class="row">
            <span class="muted small mono">{secretReference(row.displayName)}</span>
            <CopyButton label="Copy the reference" text={secretReference(row.displayName)} />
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
      listing={Secrets}
      columns={columns}
      deletion={DeleteSecret}
      form={SecretDialog}
    />
  );
}
