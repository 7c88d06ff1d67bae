import Plus from 'lucide-solid/icons/plus';
import UsersRound from 'lucide-solid/icons/users-round';

import { createGroups, createPeopleOptions, type Group, GroupFields } from './team.ts';
import { deleteItem, editItem, Menu } from '../ui/Menu.tsx';
import { createEditForm } from '../editing/edit-form.tsx';
import { Checkbox } from '../ui/Choice.tsx';
import { List, ListRow } from '../ui/Table.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { query } from '../graphql/client.ts';
import { graphql } from '../graphql/graphql.ts';
import { SearchField, TextField, type Option } from '../ui/Field.tsx';
import { EmptyState, Loaded } from '../ui/States.tsx';
import { createSignal, For, Show, type JSX } from 'solid-js';
import { plural } from '../ui/format.ts';
import { Badge } from '../ui/Badge.tsx';
import { createMutation } from '../graphql/mutation.ts';
import { confirmDelete } from '../ui/confirm.tsx';
import { PageHeader } from '../ui/Page.tsx';
import { Button } from '../ui/Button.tsx';

const OneGroup = graphql(
  `
    query OneGroup($name: String!) {
      groups(search: $name, first: 500) {
        nodes {
          ...GroupFields
        }
      }
    }
  `,
  [GroupFields],
);
const SaveGroup = graphql(`
  mutation SaveGroup($input: GroupInput!, $expectedEtag: String) {
    saveGroup(input: $input, expectedEtag: $expectedEtag) {
      name
    }
  }
`);
const DeleteGroup = graphql(`
  mutation DeleteGroup($name: String!) {
    deleteGroup(name: $name)
  }
`);

const MOST_OFFERED = 50;

export default function GroupSettings(): JSX.Element {
  const groups = createGroups();
  const deletion = createMutation(DeleteGroup, { success: 'Group deleted' });
  const [editing, setEditing] = createSignal<{ group?: Group }>();

  async function remove({ name }: Group): Promise<void> {
    if (
      await confirmDelete(
        name,
        'Its grants go with it, and its members can no longer answer the waits that name it.',
      )
    )
      await deletion.run({ name });
  }

  return (
    <>
      <PageHeader
        title="Groups"
        description="People who share grants, and whom an approval can name together."
        actions={
          <Button variant="primary" icon={Plus} onClick={() => setEditing({})}>
            New group
          </Button>
        }
      />
      <Loaded
        query={groups}
        empty={
          <EmptyState
            icon={UsersRound}
            title="No groups yet"
            description="Make one such as Helpdesk, then give it a grant."
          />
        }
      >
        {(rows) => (
          <List label="Groups">
            <For each={rows()}>
              {(group) => (
                <ListRow
                  title={group.name}
                  description={group.memberships.map(({ person }) => person.name).join(', ')}
                >
                  <Badge>{plural(group.memberships.length, 'person', 'people')}</Badge>
                  <Menu
                    label={`Actions for ${group.name}`}
                    items={[editItem(() => setEditing({ group })), deleteItem(() => remove(group))]}
                  />
                </ListRow>
              )}
            </For>
          </List>
        )}
      </Loaded>
      <Show when={editing()}>
        {(edited) => <GroupDialog group={edited().group} onClose={() => setEditing()} />}
      </Show>
    </>
  );
}

function GroupDialog(props: { group?: Group; onClose: () => void }): JSX.Element {
  const idsIn = (group: Group | undefined, fromProvider: boolean) =>
    group?.memberships.flatMap((each) => (each.fromProvider === fromProvider ? each.person.id : [])) ?? [];
  const edit = createEditForm({
    row: props.group,
    resource: { kind: 'group', id: props.group?.name },
    formOf: (group) => ({ name: group?.name ?? '', members: idsIn(group, false) }),
    reread: async ({ name }) =>
      (await query(OneGroup, { name: name.trim() })).groups.nodes.find(
        (group) => group.name.toLowerCase() === name.trim().toLowerCase(),
      ),
    mutation: SaveGroup,
    success: 'Group saved',
  });
  const { form, setForm } = edit;
  const people = createPeopleOptions();
  const [search, setSearch] = createSignal('');
  const provided = idsIn(props.group, true);
  const offered = () => {
    const isIn = ({ value }: Option) => edit.base.members.includes(value) || provided.includes(value);
    const matches = people().filter(({ label }) =>
      label.toLowerCase().includes(search().trim().toLowerCase()),
    );
    return [...matches.filter(isIn), ...matches.filter((person) => !isIn(person)).slice(0, MOST_OFFERED)];
  };

  return (
    <Dialog
      title={props.group ? `Edit ${props.group.name}` : 'New group'}
      onClose={props.onClose}
      onSubmit={async () => (await edit.save({ input: form })) && props.onClose()}
      pending={edit.pending}
      error={edit.error}
      notice={<edit.Notice />}
    >
      <TextField
        label="Name"
        required
        disabled={props.group !== undefined}
        placeholder="Helpdesk"
        value={form.name}
        onChange={(name) => setForm({ name })}
      />
      <SearchField label="Find people" value={search()} onChange={setSearch} />
      <For each={offered()} fallback={<p class="muted">Nobody matches.</p>}>
        {({ value, label }) => (
          <Checkbox
            label={label}
            disabled={provided.includes(value)}
            hint={provided.includes(value) && 'Put here by the sign-on provider.'}
            checked={form.members.includes(value) || provided.includes(value)}
            onChange={(isIn) =>
              setForm('members', (ids) => (isIn ? [...ids, value] : ids.filter((id) => id !== value)))
            }
          />
        )}
      </For>
    </Dialog>
  );
}
