import { createSignal, type JSX, Show } from 'solid-js';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { createMutation } from '../graphql/mutation.ts';
import { Button } from '../ui/Button.tsx';
import { TextField } from '../ui/Field.tsx';
import { Form } from '../ui/Form.tsx';
import { ErrorNote, Loaded } from '../ui/States.tsx';
import { Entrance } from './Entrance.tsx';
import { NewPasswordFields } from './NewPasswordFields.tsx';
import { ROLE_HINTS } from './roles.tsx';

const InvitationQuery = graphql(`
  query Invitation($token: String!) {
    invitation(token: $token) {
      email
      role
      personName
    }
  }
`);

const AcceptInvitation = graphql(`
  mutation AcceptInvitation($token: String!, $name: String!, $email: String, $password: String!) {
    acceptInvitation(token: $token, name: $name, email: $email, password: $password) {
      id
    }
  }
`);

type Invitation = NonNullable<ResultOf<typeof InvitationQuery>['invitation']>;

export default function WelcomePage(): JSX.Element {
  const token = new URLSearchParams(location.search).get('token')?.trim() ?? '';
  const query = createLiveQuery(InvitationQuery, { variables: () => ({ token }) });
  return (
    <Loaded query={query}>
      {(data) => (
        <Show when={data().invitation} fallback={<SpentLink />}>
          {(invitation) => <Acceptance token={token} invitation={invitation()} />}
        </Show>
      )}
    </Loaded>
  );
}

function SpentLink(): JSX.Element {
  return (
    <Entrance
      title="This link no longer works"
      description="It has been used or withdrawn, or is more than a week old."
      footer="Ask an admin for a new one. Until there is an admin, the server prints a new link each time it starts."
    >
      <Button variant="primary" href="/sign-in">
        Sign in
      </Button>
    </Entrance>
  );
}

function wordingOf({ email, role, personName }: Invitation): {
  title: string;
  description: string;
  action: string;
} {
  if (personName) {
    return {
      title: 'Choose a new password',
      description: 'Your other browsers will be signed out.',
      action: 'Set password',
    };
  }
  if (email) return { title: 'Join your team on Watchbill', description: ROLE_HINTS[role], action: 'Join' };
  return {
    title: 'Welcome to Watchbill',
    description: 'Create the first admin. You can invite the rest of your team afterwards.',
    action: 'Create admin',
  };
}

function Acceptance(props: { token: string; invitation: Invitation }): JSX.Element {
  const [name, setName] = createSignal(props.invitation.personName ?? '');
  const [email, setEmail] = createSignal(props.invitation.email ?? '');
  const [password, setPassword] = createSignal('');
  const accept = createMutation(AcceptInvitation, { inlineError: true });
  const wording = wordingOf(props.invitation);

  async function submit(): Promise<void> {
    const details = { token: props.token, name: name(), email: email(), password: password() };
    if (await accept.run(details)) location.replace('/');
  }

  return (
    <Entrance title={wording.title} description={wording.description}>
      <Form onSubmit={submit}>
        <TextField label="Name" autocomplete="name" autofocus required value={name()} onChange={setName} />
        <TextField
          label="Email"
          type="email"
          autocomplete="username"
          required
          readOnly={props.invitation.email !== null}
          value={email()}
          onChange={setEmail}
        />
        <NewPasswordFields value={password()} onChange={setPassword} />
        <ErrorNote error={accept.error} />
        <Button type="submit" variant="primary" loading={accept.pending}>
          {wording.action}
        </Button>
      </Form>
    </Entrance>
  );
}
