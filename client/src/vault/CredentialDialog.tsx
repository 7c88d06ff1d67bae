import { type JSX, Show } from 'solid-js';
import { createEditForm } from '../editing/edit-form.tsx';
import { query } from '../graphql/client.ts';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { Checkbox, Segmented } from '../ui/Choice.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { TextField } from '../ui/Field.tsx';
import { SecretArea, SecretField } from '../ui/SecretField.tsx';
import { FileButton } from './FileButton.tsx';
import { NameFields } from './NameFields.tsx';
import { DEFAULT_VAULT } from './vaults.tsx';

export const CredentialFields = graphql(`
  fragment CredentialFields on Credential {
    id
    etag
    vault
    name
    qualifiedName
    displayName
    username
    hasPassword
    hasSudoPassword
    publicKey
  }
`);

type Credential = ResultOf<typeof CredentialFields>;

const OneCredential = graphql(
  `
    query OneCredential($vault: String!, $name: String!) {
      credential(vault: $vault, name: $name) {
        ...CredentialFields
      }
    }
  `,
  [CredentialFields],
);

const SaveCredential = graphql(`
  mutation SaveCredential($input: CredentialInput!, $expectedEtag: String, $force: Boolean) {
    saveCredential(input: $input, expectedEtag: $expectedEtag, force: $force) {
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
  row?: Credential;
  vault?: string;
  onSaved?: (qualifiedName: string) => void;
  onClose: () => void;
}

export function CredentialDialog(props: CredentialDialogProps): JSX.Element {
  const existing = props.row;
  const edit = createEditForm({
    row: existing,
    formOf: (saved) => ({
      vault: saved?.vault ?? props.vault ?? DEFAULT_VAULT,
      name: saved?.name ?? '',
      username: saved?.username ?? '',
      method: methodOf(saved),
      privateKey: '',
      passphrase: '',
      password: '',
      hasSudoPassword: saved?.hasSudoPassword ?? false,
      sudoPassword: '',
    }),
    reread: async ({ vault, name }) => (await query(OneCredential, { vault, name: name.trim() })).credential,
    mutation: SaveCredential,
    success: 'Credential saved',
    writeOnly: ['privateKey', 'passphrase', 'password', 'sudoPassword'],
  });
  const { form, setForm } = edit;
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
    const saved = await edit.save({ input });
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
      pending={edit.pending}
      error={edit.error}
      notice={<edit.Notice />}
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

function methodOf(credential: Credential | undefined): Method {
  if (!credential?.hasPassword) return 'key';
  return credential.publicKey ? 'both' : 'password';
}
