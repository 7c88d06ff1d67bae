import type { JSX } from 'solid-js';
import { createStore } from 'solid-js/store';
import { Dynamic } from 'solid-js/web';
import { graphql } from '../graphql/graphql.ts';
import { createMutation } from '../graphql/mutation.ts';
import { Checkbox } from '../ui/Choice.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { SecretArea, SecretField } from '../ui/SecretField.tsx';
import type { SecretRow } from './SecretList.tsx';
import { NameFields } from './NameFields.tsx';
import { DEFAULT_VAULT } from './vaults.tsx';

const SaveSecret = graphql(`
  mutation SaveSecret($input: SecretInput!, $mustBeNew: Boolean) {
    saveSecret(input: $input, mustBeNew: $mustBeNew) {
      id
    }
  }
`);

export function SecretDialog(props: { row?: SecretRow; vault?: string; onClose: () => void }): JSX.Element {
  const existing = props.row;
  const [form, setForm] = createStore({
    vault: existing?.vault ?? props.vault ?? DEFAULT_VAULT,
    name: existing?.name ?? '',
    value: '',
    hasLines: false,
  });
  const saving = createMutation(SaveSecret, { inlineError: true, success: 'Secret saved' });

  async function save(): Promise<void> {
    const { vault, name, value } = form;
    if (await saving.run({ input: { vault, name, value }, mustBeNew: !existing })) props.onClose();
  }

  /** A one-line field would silently join the lines of a pasted certificate. */
  function keepLines(event: ClipboardEvent): void {
    const pasted = event.clipboardData?.getData('text') ?? '';
    if (form.hasLines || !pasted.trim().includes('\n')) return;
    event.preventDefault();
    setForm({ value: pasted, hasLines: true });
  }

  return (
    <Dialog
      title={existing ? `Replace ${existing.displayName}` : 'Add a secret'}
      description="The value is encrypted, masked in logs, and cannot be read back."
      onClose={props.onClose}
      onSubmit={save}
      pending={saving.pending}
      error={saving.error}
    >
      <NameFields
        form={form}
        onChange={setForm}
        isSaved={!!existing}
        placeholder="registry_token"
        hint={`Workflows use it as {{ secrets.${form.name.trim() || 'name'} }}.`}
      />
      <Dynamic
        component={form.hasLines ? SecretArea : SecretField}
        label={existing ? 'New value' : 'Value'}
        required
        value={form.value}
        onChange={(value: string) => setForm({ value })}
        onPaste={keepLines}
      />
      <Checkbox
        label="It has several lines"
        checked={form.hasLines}
        onChange={(hasLines) => setForm({ hasLines })}
      />
    </Dialog>
  );
}
