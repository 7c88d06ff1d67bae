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
import { Loaded } from '../ui/States.tsx';
import { List, ListRow } from '../ui/Table.tsx';
import { type Agent, AgentDrawer, AgentFields } from './AgentDrawer.tsx';
import { NameAndId } from './NameAndId.tsx';
import { allows } from '../graphql/access.ts';

const Agents = graphql(
  `
    query AgentSettings($first: Int, $after: String) {
      agents(first: $first, after: $after) {
        nodes {
          ...AgentFields
        }
        pageInfo {
          hasNextPage
          endCursor
        }
      }
    }
  `,
  [AgentFields],
);

const DeleteAgent = graphql(`
  mutation DeleteAgent($id: ID!) {
    deleteAgent(id: $id)
  }
`);

export default function AgentSettings(): JSX.Element {
  const agents = createLiveList(Agents, {
    connection: (data) => data.agents,
    topics: ['agents'],
    whole: true,
  });
  const deletion = createMutation(DeleteAgent, { success: 'Agent deleted' });
  const [editing, setEditing] = createSignal<{ agent?: Agent }>();

  async function remove({ id, name }: Agent): Promise<void> {
    if (await confirmDelete(name, 'Its system prompt is lost. Past runs keep their logs.'))
      await deletion.run({ id });
  }

  return (
    <>
      <PageHeader
        title="Agents"
        description="An agent is a system prompt with a model, tools and skills. Agent nodes pick one by its id."
        actions={
          <Show when={can('AUTHOR')}>
            <Button variant="primary" icon={Plus} onClick={() => setEditing({})}>
              New agent
            </Button>
          </Show>
        }
      />
      <Loaded query={agents}>
        {(rows) => (
          <List label="Agents">
            <For each={rows()}>
              {(agent) => (
                <ListRow
                  title={<NameAndId name={agent.name} id={agent.id} onOpen={() => setEditing({ agent })} />}
                  description={agent.systemPrompt || 'No system prompt'}
                >
                  <Show when={agent.model ?? agent.modelKey}>
                    {(model) => (
                      <span class="hide-on-phone">
                        <Badge>{model()}</Badge>
                      </span>
                    )}
                  </Show>
                  <Badge title={agent.tools.join(', ')}>{plural(agent.tools.length, 'tool')}</Badge>
                  <Menu
                    label={`Actions for ${agent.name}`}
                    items={[
                      allows(agent, 'EDIT') && editItem(() => setEditing({ agent })),
                      allows(agent, 'EDIT') && agent.id !== 'default' && deleteItem(() => remove(agent)),
                    ]}
                  />
                </ListRow>
              )}
            </For>
          </List>
        )}
      </Loaded>

      <Show when={editing()} keyed>
        {({ agent }) => <AgentDrawer agent={agent} onClose={() => setEditing()} />}
      </Show>
    </>
  );
}
