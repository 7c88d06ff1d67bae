import Braces from 'lucide-solid/icons/braces';

import styles from './Vault.module.css';
import { jsonIn } from './typed-json.ts';
import { createEditForm } from '../editing/edit-form.tsx';
import { query } from '../graphql/client.ts';
import { NameFields } from './NameFields.tsx';
import { TextArea } from '../ui/Field.tsx';
import { SealedList } from './SealedList.tsx';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import type { Column } from '../ui/Table.tsx';
import type { JSX } from 'solid-js';
import { DEFAULT_VAULT } from './vaults.tsx';
import { asText, type Json } from '../../../server/src/platform/json.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Checkbox } from '../ui/Choice.tsx';

const VariableFields = graphql(`
  fragment VariableFields on Variable {
    id
    etag
    vault
    name
    qualifiedName
    displayName
    value
  }
`);
const Variables = graphql(
  `
    query VaultVariables($first: Int, $after: String, $vault: String, $search: String) {
      entries: variables(first: $first, after: $after, vault: $vault, search: $search) {
        nodes {
          ...VariableFields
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
  [VariableFields],
);
const OneVariable = graphql(
  `
    query OneVariable($vault: String!, $name: String!) {
      variable(vault: $vault, name: $name) {
        ...VariableFields
      }
    }
  `,
  [VariableFields],
);
const SaveVariable = graphql(`
  mutation SaveVariable($input: VariableInput!, $expectedEtag: String, $force: Boolean) {
    saveVariable(input: $input, expectedEtag: $expectedEtag, force: $force) {
      id
    }
  }
`);
const DeleteVariable = graphql(`
  mutation DeleteVariable($name: String!) {
    deleteVariable(name: $name)
  }
`);

export function VariableList(): JSX.Element {
  const columns: Column<ResultOf<typeof Variables>['entries']['nodes'][number]>[] = [
    { header: 'Variable', cell: (row) => <strong class={styles.breakable}>{row.displayName}</strong> },
    {
      header: 'Value',
      cell: (row) => (
        <span class={`mono small ${styles.breakable}`}>{asText(row.value as Json).slice(0, 200)}</span>
      ),
    },
  ];
  return (
    <SealedList
      kind="variable"
      icon={Braces}
      description="Plain values that differ from one installation to the next, such as a domain name."
      listing={Variables}
      columns={columns}
      deletion={DeleteVariable}
      form={VariableDialog}
    />
  );
}

function VariableDialog(props: {
  row?: ResultOf<typeof VariableFields>;
  vault?: string;
  onClose: () => void;
}): JSX.Element {
  const edit = createEditForm({
    row: props.row,
    resource: { kind: 'variable', id: props.row ? `${props.row.vault}/${props.row.name}` : undefined },
    formOf: (saved) => ({
      vault: saved?.vault ?? props.vault ?? DEFAULT_VAULT,
      name: saved?.name ?? '',
      value: asText((saved?.value ?? '') as Json),
      isJson: typeof (saved?.value ?? '') !== 'string',
    }),
    reread: async ({ vault, name }) => (await query(OneVariable, { vault, name: name.trim() })).variable,
    mutation: SaveVariable,
    success: 'Variable saved',
  });
  const { form, setForm } = edit;
  const value = () => (form.isJson ? jsonIn(form.value) : form.value);

  return (
    <Dialog
      title={props.row ? `Edit ${props.row.displayName}` : 'Add a variable'}
      description="It is neither encrypted nor masked. Keep passwords in secrets."
      onClose={props.onClose}
      onSubmit={async () =>
        (await edit.save({ input: { vault: form.vault, name: form.name, value: value() } })) &&
        props.onClose()
      }
      submitDisabled={value() === undefined}
      pending={edit.pending}
      error={edit.error}
      notice={<edit.Notice />}
    >
      <NameFields
        form={form}
        onChange={setForm}
        isSaved={!!props.row}
        placeholder="domain"
        hint={`Workflows use it as {{ vars.${form.name.trim() || 'name'} }}.`}
      />
      <TextArea
        label="Value"
        mono
        rows={3}
        error={value() === undefined ? 'This is not JSON.' : undefined}
        value={form.value}
        onChange={(text) => setForm({ value: text })}
      />
      <Checkbox
        label="Read it as JSON"
        hint="For a number, a list or an object."
        checked={form.isJson}
        onChange={(isJson) => setForm({ isJson })}
      />
    </Dialog>
  );
}
