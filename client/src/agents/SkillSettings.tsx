import BookOpen from 'lucide-solid/icons/book-open';
import Plus from 'lucide-solid/icons/plus';
import { createSignal, For, type JSX, Show } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createLiveList } from '../graphql/live-list.ts';
import { createMutation } from '../graphql/mutation.ts';
import { can } from '../graphql/viewer.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { confirmDelete } from '../ui/confirm.tsx';
import { plural } from '../ui/format.ts';
import { deleteItem, editItem, Menu } from '../ui/Menu.tsx';
import { PageHeader } from '../ui/Page.tsx';
import { EmptyState, Loaded } from '../ui/States.tsx';
import { List, ListRow } from '../ui/Table.tsx';
import { NameAndId } from './NameAndId.tsx';
import { type Skill, SkillDialog, SkillFields } from './SkillDialog.tsx';
import { allows } from '../graphql/access.ts';

const Skills = graphql(
  `
    query SkillSettings($first: Int, $after: String) {
      skills(first: $first, after: $after) {
        nodes {
          ...SkillFields
        }
        pageInfo {
          hasNextPage
          endCursor
        }
      }
    }
  `,
  [SkillFields],
);

const DeleteSkill = graphql(`
  mutation DeleteSkill($id: ID!) {
    deleteSkill(id: $id)
  }
`);

export default function SkillSettings(): JSX.Element {
  const skills = createLiveList(Skills, {
    connection: (data) => data.skills,
    topics: ['agents'],
    whole: true,
  });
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
          <Show when={can('AUTHOR')}>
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
                  title={<NameAndId name={skill.name} id={skill.id} onOpen={() => setEditing({ skill })} />}
                  description={skill.instructions}
                >
                  <Show when={skill.emits.length > 0}>
                    <Badge title={skill.emits.join(', ')}>Emits {plural(skill.emits.length, 'event')}</Badge>
                  </Show>
                  <Show when={allows(skill, 'EDIT')}>
                    {' '}
                    <Menu
                      label={`Actions for ${skill.name}`}
                      items={[editItem(() => setEditing({ skill })), deleteItem(() => remove(skill))]}
                    />
                  </Show>
                </ListRow>
              )}
            </For>
          </List>
        )}
      </Loaded>

      <Show when={editing()} keyed>
        {({ skill }) => <SkillDialog skill={skill} onClose={() => setEditing()} />}
      </Show>
    </>
  );
}
