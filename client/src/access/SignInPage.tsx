import { createEffect, createSignal, Show, type JSX } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { createMutation } from '../graphql/mutation.ts';
import { viewer } from '../graphql/viewer.ts';
import { Button } from '../ui/Button.tsx';
import { TextField } from '../ui/Field.tsx';
import { Form } from '../ui/Form.tsx';
import { ErrorNote } from '../ui/States.tsx';
import { Entrance } from './Entrance.tsx';

const SignIn = graphql(`
  mutation SignIn($email: String!, $password: String!) {
    signIn(email: $email, password: $password) {
      id
    }
  }
`);

const CommandLineQuery = graphql(`
  query CommandLine {
    commandLine
    signInMethods {
      passwords
      providerName
      startUrl
    }
  }
`);

/** The server sends back only a code, so that a link cannot put words of its own on this page. */
const SIGN_ON_ERRORS = new Map(
  Object.entries({
    not_mapped: 'None of your groups has access to Watchbill. Ask an admin.',
    access_revoked: 'An admin has revoked your access.',
    address_unverified: 'The provider has not verified your email address.',
    address_taken: 'Your address belongs to another account here. Ask an admin.',
    provider_refused: 'The provider turned the sign-in down.',
    sign_on_expired: 'That sign-in took too long, or began in another browser. Try again.',
  }),
);

function signOnError(): { message: string } | undefined {
  const code = new URLSearchParams(location.search).get('error');
  return code
    ? {
        message:
          SIGN_ON_ERRORS.get(code) ??
          "Signing in through the provider failed. An admin can find the cause in the audit log or the server's log.",
      }
    : undefined;
}

/** A full page load, because the WebSocket takes its cookie when it connects. `next` never leads to another site. */
function goOn(): void {
  const next = URL.parse(new URLSearchParams(location.search).get('next') ?? '/', location.origin);
  location.replace(next?.origin === location.origin && next.protocol === location.protocol ? next : '/');
}

export default function SignInPage(): JSX.Element {
  const [email, setEmail] = createSignal('');
  const [password, setPassword] = createSignal('');
  const signIn = createMutation(SignIn, { inlineError: true });
  const install = createLiveQuery(CommandLineQuery);
  const command = (): string => install.data?.commandLine ?? 'watchbill';
  const methods = () => install.data?.signInMethods;
  const hasPasswords = () => methods()?.passwords ?? true;
  const start = () =>
    location.assign(
      `${methods()?.startUrl}?${new URLSearchParams({ next: new URLSearchParams(location.search).get('next') ?? '/' })}`,
    );
  createEffect(() => viewer() && goOn());

  async function submit(): Promise<void> {
    if (await signIn.run({ email: email(), password: password() })) goOn();
  }

  return (
    <Entrance
      title="Sign in to Watchbill"
      footer={
        <>
          {hasPasswords() ? 'Lost your password?' : 'Locked out?'} Ask an admin for a link, or run{' '}
          <code>{command()} reset-password</code> on the server
          {command().includes('/') && ", in Watchbill's folder"}. On a new install, open the link that the
          server printed.
        </>
      }
    >
      <ErrorNote error={signOnError()} />
      <Show when={methods()?.providerName}>
        {(name) => (
          <Button variant="primary" onClick={start}>
            Sign in with {name()}
          </Button>
        )}
      </Show>
      <Show when={hasPasswords()}>
        <Form onSubmit={submit}>
          <TextField
            label="Email"
            type="email"
            autocomplete="username"
            autofocus
            required
            value={email()}
            onChange={setEmail}
          />
          <TextField
            label="Password"
            type="password"
            autocomplete="current-password"
            required
            value={password()}
            onChange={setPassword}
          />
          <ErrorNote error={signIn.error} />
          <Button
            type="submit"
            variant={methods()?.providerName ? 'secondary' : 'primary'}
            loading={signIn.pending}
          >
            Sign in
          </Button>
        </Form>
      </Show>
    </Entrance>
  );
}
