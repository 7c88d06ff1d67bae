import { createSignal, type JSX } from 'solid-js';
import { Dynamic } from 'solid-js/web';
import { createEditForm } from '../editing/edit-form.tsx';
import { query } from '../graphql/client.ts';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { Checkbox } from '../ui/Choice.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { SecretArea, SecretField } from '../ui/SecretField.tsx';
import { NameFields } from './NameFields.tsx';
import { DEFAULT_VAULT } from './vaults.tsx';

export const SecretFields = graphql(`
  fragment SecretFields on Secret {
    id
    etag
    vault
    name
    qualifiedName
    displayName
  }
`);

type Secret = ResultOf<typeof SecretFields>;

const OneSecret = graphql(
  `
    query OneSecret($vault: String!, $name: String!) {
      secret(vault: $vault, name: $name) {
        ...SecretFields
      }
    }
  `,
  [SecretFields],
);

const SaveSecret = graphql(`
  mutation SaveSecret($input: SecretInput!, $expectedEtag: String, $force: Boolean) {
    saveSecret(input: $input, expectedEtag: $expectedEtag, force: $force) {
      id
    }
  }
`);

export function SecretDialog(props: { row?: Secret; vault?: string; onClose: () => void }): JSX.Element {
  const existing = props.row;
  const edit = createEditForm({
    row: existing,
    formOf: (saved) => ({
      vault: saved?.vault ?? props.vault ?? DEFAULT_VAULT,
      name: saved?.name ?? '',
      value: '',
    }),
    reread: async ({ vault, name }) => (await query(OneSecret, { vault, name: name.trim() })).secret,
    mutation: SaveSecret,
    success: 'Secret saved',
    writeOnly: ['value'],
  });
  const { form, setForm } = edit;
  const [hasLines, setHasLines] = createSignal(false);

  async function save(): Promise<void> {
    const { vault, name, value } = form;
    if (await edit.save({ input: { vault, name, value } })) props.onClose();
  }

  /** A one-line field would silently join the lines of a pasted certificate. */
  function keepLines(event: ClipboardEvent): void {
    const pasted = event.clipboardData?.getData('text') ?? '';
    if (hasLines() || !pasted.trim().includes('\n')) return;
    event.preventDefault();
    // To the dialog, this still counts as typing.
    event.target?.dispatchEvent(new Event('input', { bubbles: true }));
    setForm({ value: pasted });
    setHasLines(true);
  }

  return (
    <Dialog
      title={existing ? `Replace ${existing.displayName}` : 'Add a secret'}
      description="The value is encrypted, masked in logs, and cannot be read back."
      onClose={props.onClose}
      onSubmit={save}
      pending={edit.pending}
      error={edit.error}
      notice={<edit.Notice />}
    >
      <NameFields
        form={form}
        onChange={setForm}
        isSaved={!!existing}
        placeholder="registry_token"
        hint={`Workflows use it as {{ secrets.${form.name.trim() || 'name'} }}.`}
      />
      <Dynamic
        component={hasLines() ? SecretArea : SecretField}
        label={existing ? 'New value' : 'Value'}
        required
        value={form.value}
        onChange={(value: string) => setForm({ value })}
        onPaste={keepLines}
      />
      <Checkbox label="It has several lines" checked={hasLines()} onChange={setHasLines} />
    </Dialog>
  );
}
