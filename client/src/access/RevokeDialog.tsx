import type { JSX } from 'solid-js';
import { BrokenAutomations } from '../editing/BrokenAutomations.tsx';
import { graphql } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { createMutation } from '../graphql/mutation.ts';
import { Dialog } from '../ui/Dialog.tsx';

const BrokenByRevoking = graphql(`
  query BrokenByRevoking($personId: ID!) {
    automationsBrokenByRevoking(personId: $personId) {
      id
      title
      message
    }
  }
`);

const RevokePerson = graphql(`
  mutation RevokePerson($personId: ID!) {
    revokePerson(personId: $personId) {
      id
    }
  }
`);

export function RevokeDialog(props: {
  person: { id: string; name: string };
  onClose: () => void;
}): JSX.Element {
  const broken = createLiveQuery(BrokenByRevoking, {
    variables: () => ({ personId: props.person.id }),
    topics: ['agents'],
  });
  const revoke = createMutation(RevokePerson, { success: 'Access revoked', inlineError: true });

  async function submit(): Promise<void> {
    if (await revoke.run({ personId: props.person.id })) props.onClose();
  }

  return (
    <Dialog
      title={`Revoke access for ${props.person.name}?`}
      description="Their password, sessions, tokens, links and personal model keys stop working at once. Their history stays, and their automations go on."
      size="sm"
      danger
      submitLabel="Revoke access"
      submitDisabled={broken.loading}
      onClose={props.onClose}
      onSubmit={submit}
      pending={revoke.pending}
      error={revoke.error ?? broken.error}
    >
      <BrokenAutomations automations={broken.data?.automationsBrokenByRevoking ?? []} verdict="is affected" />
    </Dialog>
  );
}
