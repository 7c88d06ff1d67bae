import KeyRound from 'lucide-solid/icons/key-round';
import Shield from 'lucide-solid/icons/shield';
import UserPlus from 'lucide-solid/icons/user-plus';
import UserX from 'lucide-solid/icons/user-x';
import { createSignal, For, type JSX, Show } from 'solid-js';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { createLiveList } from '../graphql/live-list.ts';
import { createMutation } from '../graphql/mutation.ts';
import { viewer } from '../graphql/viewer.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { sentenceCase } from '../ui/format.ts';
import { Menu, type MenuItem } from '../ui/Menu.tsx';
import { PageHeader } from '../ui/Page.tsx';
import { Loaded } from '../ui/States.tsx';
import { List, ListRow, LoadMore } from '../ui/Table.tsx';
import { InviteDialog, OpenInvitations } from './Invitations.tsx';
import { RevokeDialog } from './RevokeDialog.tsx';
import { RoleDialog } from './RoleDialog.tsx';
import { ShownOnce } from './ShownOnce.tsx';

const PeopleQuery = graphql(`
  query People($first: Int, $after: String) {
    people(first: $first, after: $after) {
      nodes {
        id
        name
        email
        role
        revokedAt
        suspension
        followsProvider
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

const InvitePasswordReset = graphql(`
  mutation InvitePasswordReset($email: String!) {
    invitePasswordReset(email: $email) {
      path
    }
  }
`);

type Person = ResultOf<typeof PeopleQuery>['people']['nodes'][number];

const SUSPENSIONS = {
  REFUSED: 'The provider no longer accepts their sign-in.',
  UNMAPPED: 'No mapping names any of their groups.',
  UNCONFIRMED: 'The provider has not confirmed them in time.',
};

export default function PeopleSettings(): JSX.Element {
  const people = createLiveList(PeopleQuery, { connection: (data) => data.people, topics: ['people'] });
  const [inviting, setInviting] = createSignal<{ email: string }>();
  const [changing, setChanging] = createSignal<Person>();
  const [link, setLink] = createSignal<{ email: string; path: string }>();
  const [revoking, setRevoking] = createSignal<Person>();
  const reset = createMutation(InvitePasswordReset);

  function showLink(email: string, path: string): void {
    setInviting(undefined);
    setLink({ email, path });
  }

  async function resetPassword({ email }: Person): Promise<void> {
    const data = await reset.run({ email });
    if (data) showLink(email, data.invitePasswordReset.path);
  }

  const actionsFor = (person: Person): MenuItem[] =>
    person.revokedAt
      ? [{ label: 'Invite again', icon: UserPlus, onSelect: () => setInviting({ email: person.email }) }]
      : [
          { label: 'Change role', icon: Shield, onSelect: () => setChanging(person) },
          { label: 'Reset password', icon: KeyRound, onSelect: () => resetPassword(person) },
          { label: 'Revoke access', icon: UserX, danger: true, onSelect: () => setRevoking(person) },
        ];

  return (
    <>
      <PageHeader
        title="People"
        description="A role holds everywhere, and grants add to it. Threads and personal model keys stay private."
        actions={
          <Button variant="primary" icon={UserPlus} onClick={() => setInviting({ email: '' })}>
            Invite someone
          </Button>
        }
      />
      <Loaded query={people}>
        {(rows) => (
          <List label="People">
            <For each={rows()}>
              {(person) => (
                <ListRow
                  title={person.id === viewer()?.id ? `${person.name} (you)` : person.name}
                  description={person.email}
                >
                  <Show
                    when={!person.revokedAt}
                    fallback={
                      <Badge
                        tone="danger"
                        title={person.suspension ? SUSPENSIONS[person.suspension] : undefined}
                      >
                        {person.suspension ? 'Suspended' : 'Revoked'}
                      </Badge>
                    }
                  >
                    <Show when={person.followsProvider}>
                      <Badge title="Their role and groups follow the provider.">Single sign-on</Badge>
                    </Show>
                    <Badge tone={person.role === 'ADMIN' ? 'accent' : 'neutral'}>
                      {sentenceCase(person.role)}
                    </Badge>
                  </Show>
                  <Menu label={`Actions for ${person.name}`} items={actionsFor(person)} />
                </ListRow>
              )}
            </For>
          </List>
        )}
      </Loaded>
      <LoadMore list={people} />
      <OpenInvitations />

      <Show when={inviting()}>
        {(invitee) => (
          <InviteDialog email={invitee().email} onInvited={showLink} onClose={() => setInviting(undefined)} />
        )}
      </Show>
      <Show when={changing()}>
        {(person) => <RoleDialog person={person()} onClose={() => setChanging(undefined)} />}
      </Show>
      <Show when={revoking()}>
        {(person) => <RevokeDialog person={person()} onClose={() => setRevoking(undefined)} />}
      </Show>
      <Show when={link()}>
        {(issued) => (
          <ShownOnce
            title={`Link for ${issued().email}`}
            description="It works once, within 7 days."
            label="One-time link"
            text={`${location.origin}${issued().path}`}
            onClose={() => setLink(undefined)}
          />
        )}
      </Show>
    </>
  );
}
