import BookOpen from 'lucide-solid/icons/book-open';
import Pencil from 'lucide-solid/icons/pencil';
import Plus from 'lucide-solid/icons/plus';
import Trash from 'lucide-solid/icons/trash';
import { createSignal, For, type JSX, Show } from 'solid-js';
import { createStore } from 'solid-js/store';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { createLiveList } from '../graphql/live-list.ts';
import { createMutation } from '../graphql/mutation.ts';
import { can } from '../graphql/viewer.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { TextArea, TextField } from '../ui/Field.tsx';
import { plural } from '../ui/format.ts';
import { Menu } from '../ui/Menu.tsx';
import { PageHeader } from '../ui/Page.tsx';
import { EmptyState, Loaded } from '../ui/States.tsx';
import { List, ListRow, LoadMore } from '../ui/Table.tsx';
import { confirmDelete, splitEntries, takenError } from './forms.ts';
import { NameAndId, NameAndIdFields } from './NameAndId.tsx';

const Skills = graphql(`
  query SkillSettings($first: Int, $after: String) {
    skills(first: $first, after: $after) {
      nodes {
        id
        name
        instructions
        emits
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

const SaveSkill = graphql(`
  mutation SaveSkill($input: SkillInput!) {
    saveSkill(input: $input) {
      id
    }
  }
`);

const DeleteSkill = graphql(`
  mutation DeleteSkill($id: ID!) {
    deleteSkill(id: $id)
  }
`);

type Skill = ResultOf<typeof Skills>['skills']['nodes'][number];

export default function SkillSettings(): JSX.Element {
  const skills = createLiveList(Skills, { connection: (data) => data.skills, topics: ['agents'] });
  const deletion = createMutation(DeleteSkill, { success: 'Skill deleted' });
  const [editing, setEditing] = createSignal<{ skill?: Skill }>();

  async function remove({ id, name }: Skill): Promise<void> {
    if (await confirmDelete(name, 'Its instructions are lost.')) await deletion.run({ id });
  }

  return (
    <>
      <PageHeader
        title="Skills"
        description="Named instructions that agents and automations can share."
        actions={
          <Show when={can('OPERATOR')}>
            <Button variant="primary" icon={Plus} onClick={() => setEditing({})}>
              New skill
            </Button>
          </Show>
        }
      />
      <Loaded
        query={skills}
        empty={
          <EmptyState
            icon={BookOpen}
            title="No skills yet"
            description="Write a runbook once, such as how to triage a full disk, and give it to any agent."
          />
        }
      >
        {(rows) => (
          <List label="Skills">
            <For each={rows()}>
              {(skill) => (
                <ListRow
                  title={<NameAndId name={skill.name} id={skill.id} />}
                  description={skill.instructions}
                >
                  <Show when={skill.emits.length > 0}>
                    <Badge title={skill.emits.join(', ')}>Emits {plural(skill.emits.length, 'event')}</Badge>
                  </Show>
                  <Show when={can('OPERATOR')}>
                    <Menu
                      label={`Actions for ${skill.name}`}
                      items={[
                        { label: 'Edit', icon: Pencil, onSelect: () => setEditing({ skill }) },
                        { label: 'Delete', icon: Trash, danger: true, onSelect: () => remove(skill) },
                      ]}
                    />
                  </Show>
                </ListRow>
              )}
            </For>
          </List>
        )}
      </Loaded>
      <LoadMore list={skills} />
      <Show when={editing()} keyed>
        {({ skill }) => (
          <SkillDialog
            skill={skill}
            takenIds={skills.data?.map(({ id }) => id) ?? []}
            onClose={() => setEditing()}
          />
        )}
      </Show>
    </>
  );
}

function SkillDialog(props: { skill?: Skill; takenIds: string[]; onClose: () => void }): JSX.Element {
  const saving = createMutation(SaveSkill, { success: 'Skill saved', inlineError: true });
  const [form, setForm] = createStore({
    id: props.skill?.id ?? '',
    name: props.skill?.name ?? '',
    instructions: props.skill?.instructions ?? '',
    emits: props.skill?.emits.join(', ') ?? '',
  });
  const idError = (): string | undefined =>
    props.skill || saving.pending ? undefined : takenError(form.id, props.takenIds);

  async function save(): Promise<void> {
    const input = { ...form, name: form.name.trim() || null, emits: splitEntries(form.emits) };
    if (await saving.run({ input })) props.onClose();
  }

  return (
    <Dialog
      title={props.skill ? `Edit ${props.skill.name}` : 'New skill'}
      size="lg"
      onClose={props.onClose}
      onSubmit={save}
      submitDisabled={idError() !== undefined}
      pending={saving.pending}
      error={saving.error}
    >
      <NameAndIdFields
        form={form}
        onChange={setForm}
        isSaved={props.skill !== undefined}
        idPlaceholder="disk-triage"
        idError={idError()}
      />
      <TextArea
        label="Instructions"
        required
        rows={10}
        hint="Added to the system prompt of each agent that has this skill."
        value={form.instructions}
        onChange={(instructions) => setForm({ instructions })}
      />
      <TextField
        label="Event types"
        mono
        placeholder="disk.triaged"
        hint="Emitted when the fire_skill tool fires it. Put commas between several."
        value={form.emits}
        onChange={(emits) => setForm({ emits })}
      />
    </Dialog>
  );
}
