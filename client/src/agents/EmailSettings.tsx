import Mail from 'lucide-solid/icons/mail';
import Pencil from 'lucide-solid/icons/pencil';
import Send from 'lucide-solid/icons/send';
import Trash from 'lucide-solid/icons/trash';
import { createSignal, type JSX, Show } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { createMutation } from '../graphql/mutation.ts';
import { viewer } from '../graphql/viewer.ts';
import { Button } from '../ui/Button.tsx';
import { confirmDelete } from '../ui/confirm.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { TextField } from '../ui/Field.tsx';
import { Card, Fact, Facts, PageHeader } from '../ui/Page.tsx';
import { EmptyState, Loaded } from '../ui/States.tsx';
import { MailServerDialog, MailServerQuery, securityOf } from './MailServerDialog.tsx';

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

export default function EmailSettings(): JSX.Element {
  const settings = createLiveQuery(MailServerQuery, { topics: ['settings'] });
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
