import { createEffect, createSignal, type JSX } from 'solid-js';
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
  }
`);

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
  createEffect(() => viewer() && goOn());

  async function submit(): Promise<void> {
    if (await signIn.run({ email: email(), password: password() })) goOn();
  }

  return (
    <Entrance
      title="Sign in to Watchbill"
      footer={
        <>
          Lost your password? Ask an admin for a link, or run <code>{command()} reset-password</code> on the
          server{command().includes('/') && ", in Watchbill's folder"}. On a new install, open the link that
          the server printed.
        </>
      }
    >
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
        <Button type="submit" variant="primary" loading={signIn.pending}>
          Sign in
        </Button>
      </Form>
    </Entrance>
  );
}
