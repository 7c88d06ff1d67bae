import Trash from 'lucide-solid/icons/trash';
import { createSignal, type JSX, Show } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createMutation } from '../graphql/mutation.ts';
import { can } from '../graphql/viewer.ts';
import { IconButton } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { TextField } from '../ui/Field.tsx';
import { Loaded } from '../ui/States.tsx';
import { type Column, Table } from '../ui/Table.tsx';
import { DEFAULT_VAULT, useVaults, type VaultRow } from './vaults.tsx';
import { useView } from './view.ts';

const CreateVault = graphql(`
  mutation CreateVault($name: String!) {
    createVault(name: $name) {
      name
    }
  }
`);
const DeleteVault = graphql(`
  mutation DeleteVault($name: String!) {
    deleteVault(name: $name)
  }
`);

export function VaultList(): JSX.Element {
  const [view, setView] = useView();
  const vaults = useVaults();
  // Only an empty vault can be deleted, so there is nothing to confirm.
  const deletion = createMutation(DeleteVault, { success: 'Vault deleted' });

  const columns: Column<VaultRow>[] = [
    {
      header: 'Vault',
      cell: ({ name }) => (
        <a class="row-link" href={`/servers?vault=${encodeURIComponent(name)}`}>
          {name}
        </a>
      ),
    },
    { header: 'Servers', cell: (vault) => <>{vault.serverCount}</> },
    { header: 'Credentials', hideOnPhone: true, cell: (vault) => <>{vault.credentialCount}</> },
    { header: 'Secrets', cell: (vault) => <>{vault.secretCount}</> },
    {
      header: 'Actions',
      hideHeader: true,
      align: 'end',
      cell: ({ name }) => (
        <Show when={can('ADMINISTER') && name !== DEFAULT_VAULT}>
          <IconButton
            size="sm"
            icon={Trash}
            label={`Delete ${name}`}
            onClick={() => void deletion.run({ name })}
          />
        </Show>
      ),
    },
  ];

  return (
    <>
      <p class="muted small">
        A vault groups servers, credentials, secrets and variables. When two vaults use the same name,
        workflows write it as <code>vault/name</code>.
      </p>
      <Loaded query={vaults}>{(rows) => <Table label="Vaults" rows={rows()} columns={columns} />}</Loaded>

      <Show when={can('ADMINISTER') && view.add === 'vault'}>
        <VaultDialog onClose={() => setView({ add: undefined })} />
      </Show>
    </>
  );
}

function VaultDialog(props: { onClose: () => void }): JSX.Element {
  const [name, setName] = createSignal('');
  const creation = createMutation(CreateVault, { inlineError: true });
  return (
    <Dialog
      size="sm"
      title="Add a vault"
      onClose={props.onClose}
      onSubmit={async () => (await creation.run({ name: name() })) && props.onClose()}
      pending={creation.pending}
      error={creation.error}
    >
      <TextField label="Name" placeholder="staging" required value={name()} onChange={setName} />
    </Dialog>
  );
}
