import { createSignal, type JSX } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createMutation } from '../graphql/mutation.ts';
import { type Role } from '../graphql/viewer.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { RoleSelect } from './roles.tsx';

const SetRole = graphql(`
  mutation SetRole($personId: ID!, $role: Role!) {
    setRole(personId: $personId, role: $role) {
      id
    }
  }
`);

export function RoleDialog(props: {
  person: { id: string; name: string; role: Role };
  onClose: () => void;
}): JSX.Element {
  const [role, setRole] = createSignal(props.person.role);
  const change = createMutation(SetRole, { success: 'Role changed', inlineError: true });

  async function submit(): Promise<void> {
    if (await change.run({ personId: props.person.id, role: role() })) props.onClose();
  }

  return (
    <Dialog
      title={`Change the role of ${props.person.name}`}
      description="It takes effect at once, also for their tokens, and ends the open links made by or for them. Their automations go on."
      size="sm"
      onClose={props.onClose}
      onSubmit={submit}
      pending={change.pending}
      error={change.error}
    >
      <RoleSelect value={role()} onChange={setRole} />
    </Dialog>
  );
}
