import type { JSX } from 'solid-js';
import { createEditForm } from '../editing/edit-form.tsx';
import { query } from '../graphql/client.ts';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { Segmented } from '../ui/Choice.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { TextField } from '../ui/Field.tsx';
import { SecretField } from '../ui/SecretField.tsx';
import { KEPT_SECRET_HINT } from './forms.ts';

export const MailServerQuery = graphql(`
  query EmailSettings {
    emailSettings {
      etag
      host
      port
      security
      username
      hasPassword
      from
    }
  }
`);

type MailServer = NonNullable<ResultOf<typeof MailServerQuery>['emailSettings']>;

const SaveSettings = graphql(`
  mutation SaveEmailSettings($input: EmailSettingsInput!, $expectedEtag: String) {
    saveEmailSettings(input: $input, expectedEtag: $expectedEtag) {
      host
    }
  }
`);

const SECURITIES = [
  { value: 'STARTTLS', label: 'STARTTLS', port: 587 },
  { value: 'TLS', label: 'TLS', port: 465 },
  { value: 'NONE', label: 'None', port: 25 },
] as const;

export function securityOf(value: MailServer['security']): (typeof SECURITIES)[number] | undefined {
  return SECURITIES.find((security) => security.value === value);
}

export function MailServerDialog(props: { server?: MailServer | null; onClose: () => void }): JSX.Element {
  const edit = createEditForm({
    row: props.server,
    formOf: (server) => ({
      host: server?.host ?? '',
      port: String(server?.port ?? ''),
      security: server?.security ?? 'STARTTLS',
      username: server?.username ?? '',
      password: '',
      from: server?.from ?? '',
    }),
    reread: async () => (await query(MailServerQuery, {})).emailSettings,
    mutation: SaveSettings,
    success: 'Mail server saved',
    writeOnly: ['password'],
    isSingle: true,
  });
  const { form, setForm } = edit;

  async function save(): Promise<void> {
    const input = {
      ...form,
      port: form.port ? Number(form.port) : null,
      password: form.password || undefined,
    };
    if (await edit.save({ input })) props.onClose();
  }

  return (
    <Dialog
      title="Mail server"
      onClose={props.onClose}
      onSubmit={save}
      pending={edit.pending}
      error={edit.error}
      notice={<edit.Notice />}
    >
      <div class="columns">
        <TextField
          label="Host"
          mono
          required
          placeholder="smtp.example.com"
          value={form.host}
          onChange={(host) => setForm({ host })}
        />
        <TextField
          label="Port"
          type="number"
          min={1}
          max={65535}
          placeholder={String(securityOf(form.security)?.port)}
          value={form.port}
          onChange={(port) => setForm({ port })}
        />
      </div>
      <Segmented
        label="Encryption"
        showLabel
        options={SECURITIES}
        value={form.security}
        onChange={(security) => setForm({ security })}
      />
      <div class="columns">
        <TextField label="User name" value={form.username} onChange={(username) => setForm({ username })} />
        <SecretField
          label="Password"
          hint={props.server?.hasPassword && KEPT_SECRET_HINT}
          value={form.password}
          onChange={(password) => setForm({ password })}
        />
      </div>
      <TextField
        label="From"
        required
        placeholder="Watchbill <watchbill@example.com>"
        value={form.from}
        onChange={(from) => setForm({ from })}
      />
    </Dialog>
  );
}
