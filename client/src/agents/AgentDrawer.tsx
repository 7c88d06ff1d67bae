import { type JSX, Show } from 'solid-js';
import { createEditForm } from '../editing/edit-form.tsx';
import { findAll } from '../choosing/choices.ts';
import { query } from '../graphql/client.ts';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { createLiveList } from '../graphql/live-list.ts';
import { createLiveQuery, createLiveRead } from '../graphql/live-query.ts';
import { Drawer } from '../ui/Dialog.tsx';
import { Select, TextArea, TextField } from '../ui/Field.tsx';
import { Loaded } from '../ui/States.tsx';
import { Checklist } from './Checklist.tsx';
import { NameAndIdFields, titleOf } from './NameAndId.tsx';
import { allows } from '../graphql/access.ts';

export const AgentFields = graphql(`
  fragment AgentFields on Agent {
    id
    etag
    name
    folder
    access
    systemPrompt
    modelKey
    model
    tools
    skills
    scripts
    servers
  }
`);

export type Agent = ResultOf<typeof AgentFields>;

const Choices = graphql(`
  query AgentChoices {
    tools {
      name
      description
    }
    modelKeys {
      id
      name
      model
      shared
    }
  }
`);

const Scripts = graphql(`
  query AgentScripts($first: Int, $after: String) {
    scripts(first: $first, after: $after) {
      nodes {
        name: id
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

const Servers = graphql(`
  query AgentServers($first: Int, $after: String) {
    servers(first: $first, after: $after) {
      nodes {
        name: qualifiedName
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

const OneAgent = graphql(
  `
    query OneAgent($id: ID!) {
      agent(id: $id) {
        ...AgentFields
      }
    }
  `,
  [AgentFields],
);

const SaveAgent = graphql(`
  mutation SaveAgent($input: AgentInput!, $expectedEtag: String) {
    saveAgent(input: $input, expectedEtag: $expectedEtag) {
      id
    }
  }
`);

const formOf = (agent: Agent | undefined) => ({
  id: agent?.id ?? '',
  name: agent?.name ?? '',
  folder: agent?.folder ?? '',
  systemPrompt: agent?.systemPrompt ?? '',
  modelKey: agent?.modelKey ?? '',
  model: agent?.model ?? '',
  tools: agent?.tools ?? [],
  skills: agent?.skills ?? [],
  scripts: agent?.scripts ?? [],
  servers: agent?.servers ?? [],
});

export function AgentDrawer(props: { agent?: Agent; onClose: () => void }): JSX.Element {
  const choices = createLiveQuery(Choices, { topics: ['agents'] });
  const skills = createLiveRead(() => findAll('skill'), { topics: ['agents'] });
  const scripts = createLiveList(Scripts, {
    connection: (data) => data.scripts,
    topics: ['scripts'],
    whole: true,
  });
  const servers = createLiveList(Servers, {
    connection: (data) => data.servers,
    topics: ['vault'],
    whole: true,
  });
  const edit = createEditForm({
    row: props.agent,
    resource: { kind: 'agent', id: props.agent?.id },
    formOf,
    reread: async ({ id }) => (await query(OneAgent, { id })).agent,
    mutation: SaveAgent,
    success: 'Agent saved',
  });
  const { form, setForm } = edit;
  const runsScripts = (): boolean => form.tools.includes('run_script');

  async function save(): Promise<void> {
    const { id, folder, systemPrompt, tools, skills } = form;
    const input = {
      id,
      folder,
      name: form.name.trim() || null,
      systemPrompt,
      modelKey: form.modelKey || null,
      model: form.model.trim() || null,
      tools,
      skills,
      scripts: runsScripts() ? form.scripts : [],
      servers: runsScripts() ? form.servers : [],
    };
    if (await edit.save({ input })) props.onClose();
  }

  return (
    <Drawer
      title={titleOf('agent', props.agent)}
      onClose={props.onClose}
      onSubmit={allows(props.agent, 'EDIT') ? save : undefined}
      pending={edit.pending}
      error={edit.error}
      notice={<edit.Notice />}
    >
      <NameAndIdFields form={form} onChange={setForm} saved={props.agent} noun="agent" />
      <TextArea
        label="System prompt"
        rows={6}
        readOnly={!allows(props.agent, 'EDIT')}
        hint="What it is for, and how it should answer. Keep secrets out: this goes to the model."
        value={form.systemPrompt}
        onChange={(systemPrompt) => setForm({ systemPrompt })}
      />
      <Loaded query={choices}>
        {(data) => (
          <fieldset class="stack" disabled={!allows(props.agent, 'EDIT')}>
            <div class="columns">
              <Select
                label="Model key"
                hint={form.modelKey ? undefined : "The run owner's own key, else the default shared key."}
                options={[
                  { value: '', label: 'Automatic' },
                  ...data()
                    .modelKeys.filter((key) => key.shared)
                    .map((key) => ({ value: key.name, label: `${key.name} (${key.model})` })),
                ]}
                value={form.modelKey}
                onChange={(modelKey) => setForm({ modelKey })}
              />
              <TextField
                label="Model"
                mono
                placeholder="The key's model"
                value={form.model}
                onChange={(model) => setForm({ model })}
              />
            </div>
            <Checklist
              label="Tools"
              choices={data().tools}
              value={form.tools}
              onChange={(tools) => setForm({ tools })}
            />
            <Show when={runsScripts()}>
              <Checklist
                label="Scripts that it may run"
                empty="The script library is empty."
                choices={scripts.data ?? []}
                value={form.scripts}
                onChange={(scripts) => setForm({ scripts })}
              />
              <Checklist
                label="Servers that it may use"
                empty="The vault has no servers."
                choices={servers.data ?? []}
                value={form.servers}
                onChange={(servers) => setForm({ servers })}
              />
            </Show>
            <Checklist
              label="Skills"
              empty="There are no skills yet. Write them in Settings → Skills."
              choices={skills.data?.map(({ id, name }) => ({ name: id, description: name })) ?? []}
              value={form.skills}
              onChange={(skills) => setForm({ skills })}
            />
          </fieldset>
        )}
      </Loaded>
    </Drawer>
  );
}
