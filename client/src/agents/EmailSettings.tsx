import Mail from 'lucide-solid/icons/mail';
import Pencil from 'lucide-solid/icons/pencil';
import Send from 'lucide-solid/icons/send';
import Trash from 'lucide-solid/icons/trash';
import { createSignal, type JSX, Show } from 'solid-js';
import { createStore } from 'solid-js/store';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { createMutation } from '../graphql/mutation.ts';
import { viewer } from '../graphql/viewer.ts';
import { Button } from '../ui/Button.tsx';
import { Segmented } from '../ui/Choice.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { TextField } from '../ui/Field.tsx';
import { Card, Fact, Facts, PageHeader } from '../ui/Page.tsx';
import { SecretField } from '../ui/SecretField.tsx';
import { EmptyState, Loaded } from '../ui/States.tsx';
import { confirmDelete, KEPT_SECRET_HINT } from './forms.ts';

const Settings = graphql(`
  query EmailSettings {
    emailSettings {
      host
      port
      security
      username
      hasPassword
      from
    }
  }
`);

const SaveSettings = graphql(`
  mutation SaveEmailSettings($input: EmailSettingsInput!) {
    saveEmailSettings(input: $input) {
      host
    }
  }
`);

const DeleteSettings = graphql(`
  mutation DeleteEmailSettings {
    deleteEmailSettings
  }
`);

const SendTest = graphql(`
  mutation SendTestEmail($to: String!) {
    sendTestEmail(to: $to)
  }
`);

type MailServer = NonNullable<ResultOf<typeof Settings>['emailSettings']>;

const SECURITIES = [
  { value: 'STARTTLS', label: 'STARTTLS', port: 587 },
  { value: 'TLS', label: 'TLS', port: 465 },
  { value: 'NONE', label: 'None', port: 25 },
] as const;

const securityOf = (value: MailServer['security']) => SECURITIES.find((security) => security.value === value);

export default function EmailSettings(): JSX.Element {
  const settings = createLiveQuery(Settings, { topics: ['settings'] });
  const deletion = createMutation(DeleteSettings, { success: 'Mail server deleted' });
  const [dialog, setDialog] = createSignal<'edit' | 'test'>();

  async function remove(host: string): Promise<void> {
    if (await confirmDelete(host, 'The send_email tool and email channels stop working.'))
      await deletion.run({});
  }

  return (
    <>
      <PageHeader
        title="Email"
        description="The SMTP server behind the send_email tool and email channels."
      />
      <Loaded query={settings}>
        {(data) => (
          <Show
            when={data().emailSettings}
            fallback={
              <EmptyState
                icon={Mail}
                title="No mail server yet"
                description="Watchbill cannot send email without one."
              >
                <Button variant="primary" onClick={() => setDialog('edit')}>
                  Set up a mail server
                </Button>
              </EmptyState>
            }
          >
            {(server) => (
              <Card>
                <Facts>
                  <Fact label="Server">
                    <span class="mono">
                      {server().host}:{server().port}
                    </span>
                  </Fact>
                  <Fact label="Encryption">{securityOf(server().security)?.label}</Fact>
                  <Fact label="Signs in as">{server().username ?? 'No sign-in'}</Fact>
                  <Fact label="From">{server().from}</Fact>
                </Facts>
                <div class="row wrap">
                  <Button icon={Send} onClick={() => setDialog('test')}>
                    Send a test
                  </Button>
                  <Button icon={Pencil} onClick={() => setDialog('edit')}>
                    Edit
                  </Button>
                  <Button icon={Trash} variant="ghost" onClick={() => void remove(server().host)}>
                    Delete
                  </Button>
                </div>
              </Card>
            )}
          </Show>
        )}
      </Loaded>
      <Show when={dialog() === 'edit'}>
        <MailServerDialog server={settings.data?.emailSettings} onClose={() => setDialog()} />
      </Show>
      <Show when={dialog() === 'test'}>
        <TestDialog onClose={() => setDialog()} />
      </Show>
    </>
  );
}

function MailServerDialog(props: { server?: MailServer | null; onClose: () => void }): JSX.Element {
  const saving = createMutation(SaveSettings, { success: 'Mail server saved', inlineError: true });
  const [form, setForm] = createStore({
    host: props.server?.host ?? '',
    port: String(props.server?.port ?? ''),
    security: props.server?.security ?? 'STARTTLS',
    username: props.server?.username ?? '',
    password: '',
    from: props.server?.from ?? '',
  });

  async function save(): Promise<void> {
    const input = {
      ...form,
      port: form.port ? Number(form.port) : null,
      password: form.password || undefined,
    };
    if (await saving.run({ input })) props.onClose();
  }

  return (
    <Dialog
      title="Mail server"
      onClose={props.onClose}
      onSubmit={save}
      pending={saving.pending}
      error={saving.error}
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

function TestDialog(props: { onClose: () => void }): JSX.Element {
  const sending = createMutation(SendTest, {
    success: 'The mail server took the message',
    inlineError: true,
  });
  const [to, setTo] = createSignal(viewer()?.email ?? '');

  async function send(): Promise<void> {
    if (await sending.run({ to: to() })) props.onClose();
  }

  return (
    <Dialog
      title="Send a test"
      size="sm"
      onClose={props.onClose}
      onSubmit={send}
      submitLabel="Send"
      pending={sending.pending}
      error={sending.error}
    >
      <TextField label="To" type="email" required value={to()} onChange={setTo} />
    </Dialog>
  );
}
