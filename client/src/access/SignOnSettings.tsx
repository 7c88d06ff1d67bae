import LogIn from 'lucide-solid/icons/log-in';
import Pencil from 'lucide-solid/icons/pencil';
import Trash from 'lucide-solid/icons/trash';

import { Switch } from '../ui/Choice.tsx';
import { Card, Fact, Facts, PageHeader } from '../ui/Page.tsx';
import { Table } from '../ui/Table.tsx';
import { graphql } from '../graphql/graphql.ts';
import { plural, sentenceCase } from '../ui/format.ts';
import { EmptyState, Loaded } from '../ui/States.tsx';
import { SignOnDialog, SignOnQuery } from './SignOnDialog.tsx';
import { createSignal, Show, type JSX } from 'solid-js';
import { createMutation } from '../graphql/mutation.ts';
import { confirmDelete } from '../ui/confirm.tsx';
import { createLiveQuery } from '../graphql/live-query.ts';
import { Button } from '../ui/Button.tsx';

const DeleteSignOn = graphql(`
  mutation DeleteSignOn {
    deleteSignOn
  }
`);
const SetPasswords = graphql(`
  mutation SetPasswordSignIn($enabled: Boolean!) {
    setPasswordSignIn(enabled: $enabled)
  }
`);

export default function SignOnSettings(): JSX.Element {
  const live = createLiveQuery(SignOnQuery, { topics: ['settings'] });
  const deletion = createMutation(DeleteSignOn, { success: 'Single sign-on removed' });
  const passwords = createMutation(SetPasswords);
  const [isEditing, setEditing] = createSignal(false);
  const redirectUri = () => new URL(live.data?.signInMethods.redirectUri ?? '', location.origin).href;

  async function remove(name: string): Promise<void> {
    if (
      await confirmDelete(
        name,
        'Passwords are turned on, and everyone who has none is suspended until you invite them.',
      )
    )
      await deletion.run({});
  }

  return (
    <>
      <PageHeader
        title="Single sign-on"
        description="People sign in with the company account, by OpenID Connect, and lose access when they leave it."
      />
      <Loaded query={live}>
        {(data) => (
          <Show
            when={data().signOn}
            fallback={
              <EmptyState
                icon={LogIn}
                title="No provider yet"
                description="Entra ID, Okta, Keycloak, Authentik and others speak OpenID Connect."
              >
                <Button variant="primary" onClick={() => setEditing(true)}>
                  Set up a provider
                </Button>
              </EmptyState>
            }
          >
            {(settings) => (
              <>
                <Card title={settings().name}>
                  <Facts>
                    <Fact label="Issuer">
                      <span class="mono">{settings().issuer}</span>
                    </Fact>
                    <Fact label="Client ID">
                      <span class="mono">{settings().clientId}</span>
                    </Fact>
                    <Fact label="Redirect address">
                      <span class="mono">{redirectUri()}</span>
                    </Fact>
                    <Fact label="Access ends">
                      Within 15 minutes of the provider refusing someone, and after{' '}
                      {plural(settings().graceHours, 'hour')} with no word from it.
                    </Fact>
                  </Facts>
                  <div class="row wrap">
                    <Button icon={Pencil} onClick={() => setEditing(true)}>
                      Edit
                    </Button>
                    <Button icon={Trash} variant="ghost" onClick={() => void remove(settings().name)}>
                      Delete
                    </Button>
                  </div>
                </Card>
                <Table
                  label="Mappings"
                  rows={settings().mappings}
                  columns={[
                    {
                      header: 'Group at the provider',
                      cell: ({ providerGroup }) => <span class="mono">{providerGroup}</span>,
                    },
                    { header: 'Role', cell: ({ role }) => sentenceCase(role) },
                    { header: 'Group here', cell: ({ group }) => group },
                  ]}
                />
                <Switch
                  label="Allow passwords too"
                  hint="With this off, reset-password on the server's command line still gets an admin back in."
                  checked={data().signInMethods.passwords !== passwords.pending}
                  disabled={passwords.pending}
                  onChange={(enabled) => void passwords.run({ enabled }).then(() => live.refetch())}
                />
              </>
            )}
          </Show>
        )}
      </Loaded>
      <Show when={isEditing()}>
        <SignOnDialog
          settings={live.data?.signOn ?? null}
          redirectUri={redirectUri()}
          onClose={() => setEditing(false)}
        />
      </Show>
    </>
  );
}
