import { type JSX, Show } from 'solid-js';
import { createStore } from 'solid-js/store';
import { graphql } from '../graphql/graphql.ts';
import { createMutation } from '../graphql/mutation.ts';
import { Checkbox, Segmented } from '../ui/Choice.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { TextField } from '../ui/Field.tsx';
import { SecretArea, SecretField } from '../ui/SecretField.tsx';
import type { CredentialRow } from './CredentialList.tsx';
import { FileButton } from './FileButton.tsx';
import { NameFields } from './NameFields.tsx';
import { DEFAULT_VAULT } from './vaults.tsx';

const SaveCredential = graphql(`
  mutation SaveCredential($input: CredentialInput!, $mustBeNew: Boolean) {
    saveCredential(input: $input, mustBeNew: $mustBeNew) {
      qualifiedName
    }
  }
`);

const METHODS = [
  { value: 'key', label: 'Private key' },
  { value: 'password', label: 'Password' },
  { value: 'both', label: 'Both' },
] as const;
type Method = (typeof METHODS)[number]['value'];

const UNCHANGED = 'Saved. Leave this empty to keep it.';

interface CredentialDialogProps {
  row?: CredentialRow;
  vault?: string;
  onSaved?: (qualifiedName: string) => void;
  onClose: () => void;
}

export function CredentialDialog(props: CredentialDialogProps): JSX.Element {
  const existing = props.row;
  const [form, setForm] = createStore({
    vault: existing?.vault ?? props.vault ?? DEFAULT_VAULT,
    name: existing?.name ?? '',
    username: existing?.username ?? '',
    method: methodOf(existing),
    privateKey: '',
    passphrase: '',
    password: '',
    hasSudoPassword: existing?.hasSudoPassword ?? false,
    sudoPassword: '',
  });
  const saving = createMutation(SaveCredential, { inlineError: true, success: 'Credential saved' });
  const usesKey = () => form.method !== 'password';
  const usesPassword = () => form.method !== 'key';

  async function save(): Promise<void> {
    // Undefined keeps what is saved, and null removes it.
    const secret = (isUsed: boolean, typed: string) => (isUsed ? typed || undefined : null);
    const input = {
      vault: form.vault,
      name: form.name,
      username: form.username,
      privateKey: secret(usesKey(), form.privateKey),
      passphrase: secret(usesKey(), form.passphrase),
      password: secret(usesPassword(), form.password),
      sudoPassword: secret(form.hasSudoPassword, form.sudoPassword),
    };
    const saved = await saving.run({ input, mustBeNew: !existing });
    if (!saved) return;
    props.onSaved?.(saved.saveCredential.qualifiedName);
    props.onClose();
  }

  return (
    <Dialog
      title={existing ? `Edit ${existing.displayName}` : 'Add a credential'}
      description="Passwords and keys are encrypted, and nobody can read them back."
      onClose={props.onClose}
      onSubmit={save}
      pending={saving.pending}
      error={saving.error}
    >
      <NameFields form={form} onChange={setForm} isSaved={!!existing} placeholder="deploy-key" />
      <TextField
        label="User name"
        placeholder="deploy"
        required
        value={form.username}
        onChange={(username) => setForm({ username })}
      />
      <Segmented
        label="Signs in with"
        showLabel
        options={METHODS}
        value={form.method}
        onChange={(method) => setForm({ method })}
      />
      <Show when={usesKey()}>
        <div class="stack-sm">
          <SecretArea
            label="Private key"
            rows={4}
            required={!existing?.publicKey}
            placeholder={existing?.publicKey ? UNCHANGED : '-----BEGIN OPENSSH PRIVATE KEY-----'}
            value={form.privateKey}
            onChange={(privateKey) => setForm({ privateKey })}
          />
          <FileButton disabled={!isSecureContext} onText={(privateKey) => setForm({ privateKey })} />
        </div>
        <Show when={form.privateKey}>
          <SecretField
            label="Passphrase"
            hint="Only if the key is encrypted."
            value={form.passphrase}
            onChange={(passphrase) => setForm({ passphrase })}
          />
        </Show>
      </Show>
      <Show when={usesPassword()}>
        <SecretField
          label="Password"
          required={!existing?.hasPassword}
          placeholder={existing?.hasPassword ? UNCHANGED : undefined}
          value={form.password}
          onChange={(password) => setForm({ password })}
        />
      </Show>
      <Checkbox
        label={usesPassword() ? 'sudo asks for a different password' : 'sudo asks for a password'}
        checked={form.hasSudoPassword}
        onChange={(hasSudoPassword) => setForm({ hasSudoPassword })}
      />
      <Show when={form.hasSudoPassword}>
        <SecretField
          label="Sudo password"
          required={!existing?.hasSudoPassword}
          placeholder={existing?.hasSudoPassword ? UNCHANGED : undefined}
          value={form.sudoPassword}
          onChange={(sudoPassword) => setForm({ sudoPassword })}
        />
      </Show>
    </Dialog>
  );
}

function methodOf(credential: CredentialRow | undefined): Method {
  if (!credential?.hasPassword) return 'key';
  return credential.publicKey ? 'both' : 'password';
}
