import { createSignal, type JSX } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createMutation } from '../graphql/mutation.ts';
import { session, viewer } from '../graphql/viewer.ts';
import { Button } from '../ui/Button.tsx';
import { TextField } from '../ui/Field.tsx';
import { Form } from '../ui/Form.tsx';
import { sentenceCase } from '../ui/format.ts';
import { Card, Fact, Facts, PageHeader } from '../ui/Page.tsx';
import { SecretField } from '../ui/SecretField.tsx';
import { ErrorNote } from '../ui/States.tsx';
import { NewPasswordFields } from './NewPasswordFields.tsx';

const ChangeName = graphql(`
  mutation ChangeName($name: String!) {
    changeName(name: $name) {
      id
    }
  }
`);

const ChangePassword = graphql(`
  mutation ChangePassword($currentPassword: String!, $newPassword: String!) {
    changePassword(currentPassword: $currentPassword, newPassword: $newPassword) {
      id
    }
  }
`);

export default function AccountSettings(): JSX.Element {
  return (
    <>
      <PageHeader title="Account" description="How you sign in, and how your team sees you." />
      <Profile />
      <Password />
    </>
  );
}

function Profile(): JSX.Element {
  const [name, setName] = createSignal(viewer()?.name ?? '');
  const change = createMutation(ChangeName, { success: 'Name changed', inlineError: true });

  async function submit(): Promise<void> {
    if (await change.run({ name: name() })) await session.refetch();
  }

  return (
    <Card title="Profile">
      <Facts>
        <Fact label="Email">{viewer()?.email}</Fact>
        <Fact label="Role">{sentenceCase(viewer()?.role ?? '')}</Fact>
      </Facts>
      <Form onSubmit={submit}>
        <TextField
          label="Name"
          autocomplete="name"
          required
          value={name()}
          onChange={setName}
          error={change.error?.message}
        />
        <div>
          <Button type="submit" loading={change.pending} disabled={name() === viewer()?.name}>
            Change name
          </Button>
        </div>
      </Form>
    </Card>
  );
}

function Password(): JSX.Element {
  const [currentPassword, setCurrentPassword] = createSignal('');
  const [newPassword, setNewPassword] = createSignal('');
  const change = createMutation(ChangePassword, {
    success: 'Password changed. Your other browsers are signed out.',
    inlineError: true,
  });

  async function submit(): Promise<void> {
    if (!(await change.run({ currentPassword: currentPassword(), newPassword: newPassword() }))) return;
    setCurrentPassword('');
    setNewPassword('');
  }

  return (
    <Card title="Password">
      <Form onSubmit={submit}>
        <SecretField
          label="Current password"
          autocomplete="current-password"
          required
          value={currentPassword()}
          onChange={setCurrentPassword}
        />
        <NewPasswordFields value={newPassword()} onChange={setNewPassword} />
        <ErrorNote error={change.error} />
        <div>
          <Button type="submit" loading={change.pending} disabled={!isSecureContext}>
            Change password
          </Button>
        </div>
      </Form>
    </Card>
  );
}
