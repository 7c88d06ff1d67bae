import Pencil from 'lucide-solid/icons/pencil';
import Plug from 'lucide-solid/icons/plug';
import Plus from 'lucide-solid/icons/plus';
import RefreshCw from 'lucide-solid/icons/refresh-cw';
import Trash from 'lucide-solid/icons/trash';
import { createEffect, createSignal, For, type JSX, on, Show } from 'solid-js';
import { createStore } from 'solid-js/store';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { createMutation } from '../graphql/mutation.ts';
import { Button } from '../ui/Button.tsx';
import { Switch } from '../ui/Choice.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { TextField } from '../ui/Field.tsx';
import { plural } from '../ui/format.ts';
import { Menu } from '../ui/Menu.tsx';
import { PageHeader, Section } from '../ui/Page.tsx';
import { SecretField } from '../ui/SecretField.tsx';
import { EmptyState, Loaded } from '../ui/States.tsx';
import { Table } from '../ui/Table.tsx';
import { RelativeTime } from '../ui/Time.tsx';
import styles from './agents.module.css';
import { confirmDelete, KEPT_SECRET_HINT, takenError } from './forms.ts';

const McpServers = graphql(`
  query McpSettings {
    mcpServers {
      id: name
      name
      url
      hasApiKey
      refreshedAt
      tools {
        id: name
        name
        description
        trusted
      }
    }
  }
`);

const SaveMcpServer = graphql(`
  mutation SaveMcpServer($input: McpServerInput!) {
    saveMcpServer(input: $input) {
      name
    }
  }
`);

const RefreshMcpServer = graphql(`
  mutation RefreshMcpServer($name: String!) {
    refreshMcpServer(name: $name) {
      name
    }
  }
`);

const DeleteMcpServer = graphql(`
  mutation DeleteMcpServer($name: String!) {
    deleteMcpServer(name: $name)
  }
`);

const SetTrusted = graphql(`
  mutation SetMcpToolTrusted($name: String!, $trusted: Boolean!) {
    setMcpToolTrusted(name: $name, trusted: $trusted) {
      name
    }
  }
`);

type McpServer = ResultOf<typeof McpServers>['mcpServers'][number];

export default function McpSettings(): JSX.Element {
  const servers = createLiveQuery(McpServers, { topics: ['agents'] });
  const [editing, setEditing] = createSignal<{ server?: McpServer }>();

  return (
    <>
      <PageHeader
        title="MCP servers"
        description="Their tools join the built-in ones. Each call waits for approval, unless you trust that tool."
        actions={
          <Button variant="primary" icon={Plus} onClick={() => setEditing({})}>
            Add a server
          </Button>
        }
      />
      <Loaded query={servers}>
        {(data) => (
          <For
            each={data().mcpServers}
            fallback={
              <EmptyState
                icon={Plug}
                title="No MCP servers yet"
                description="Add one to let agents and tool nodes reach your ticket tracker, monitoring or cloud."
              />
            }
          >
            {(server) => <ServerSection server={server} onEdit={() => setEditing({ server })} />}
          </For>
        )}
      </Loaded>
      <Show when={editing()} keyed>
        {({ server }) => (
          <McpServerDialog
            server={server}
            takenNames={servers.data?.mcpServers.map(({ name }) => name) ?? []}
            onClose={() => setEditing()}
          />
        )}
      </Show>
    </>
  );
}

function ServerSection(props: { server: McpServer; onEdit: () => void }): JSX.Element {
  const refreshing = createMutation(RefreshMcpServer, { success: 'Tools refreshed' });
  const deletion = createMutation(DeleteMcpServer, { success: 'Server deleted' });

  async function remove(): Promise<void> {
    const { name } = props.server;
    if (await confirmDelete(name, 'Its tools leave the registry, and its token is erased.'))
      await deletion.run({ name });
  }

  return (
    <Section
      title={props.server.name}
      description={
        <span class={styles.longNames}>
          {props.server.url} · {plural(props.server.tools.length, 'tool')}, listed{' '}
          <RelativeTime at={props.server.refreshedAt} />
        </span>
      }
      actions={
        <Menu
          label={`Actions for ${props.server.name}`}
          items={[
            {
              label: 'Refresh tools',
              icon: RefreshCw,
              onSelect: () => refreshing.run({ name: props.server.name }),
            },
            { label: 'Edit', icon: Pencil, onSelect: props.onEdit },
            { label: 'Delete', icon: Trash, danger: true, onSelect: remove },
          ]}
        />
      }
    >
      <Table
        label={`Tools of ${props.server.name}`}
        rows={props.server.tools}
        columns={[
          {
            header: 'Tool',
            cell: (tool) => <span class={`mono ${styles.toolName}`}>{tool.name}</span>,
          },
          {
            header: 'Description',
            cell: (tool) => <span class="muted">{tool.description}</span>,
            hideOnPhone: true,
          },
          {
            header: 'Trusted',
            cell: (tool) => <TrustSwitch name={tool.name} trusted={tool.trusted} />,
            width: '5rem',
          },
        ]}
      />
    </Section>
  );
}

function TrustSwitch(props: { name: string; trusted: boolean }): JSX.Element {
  const trusting = createMutation(SetTrusted);
  const [wanted, setWanted] = createSignal<boolean>();
  createEffect(
    on(
      () => props.trusted,
      () => setWanted(),
    ),
  );

  async function change(trusted: boolean): Promise<void> {
    setWanted(trusted);
    // A refused change must not leave the switch saying that a tool asks when it does not.
    if (!(await trusting.run({ name: props.name, trusted }))) setWanted();
  }

  return (
    <Switch
      label={`Trust ${props.name}`}
      hideLabel
      checked={wanted() ?? props.trusted}
      onChange={(trusted) => void change(trusted)}
    />
  );
}

function McpServerDialog(props: {
  server?: McpServer;
  takenNames: string[];
  onClose: () => void;
}): JSX.Element {
  const saving = createMutation(SaveMcpServer, { success: 'Server saved', inlineError: true });
  const [form, setForm] = createStore({
    name: props.server?.name ?? '',
    url: props.server?.url ?? '',
    apiKey: '',
  });
  const nameError = (): string | undefined =>
    props.server || saving.pending ? undefined : takenError(form.name, props.takenNames);

  async function save(): Promise<void> {
    if (await saving.run({ input: { ...form, apiKey: form.apiKey || undefined } })) props.onClose();
  }

  return (
    <Dialog
      title={props.server ? `Edit ${props.server.name}` : 'Add an MCP server'}
      description="It must speak Streamable HTTP."
      onClose={props.onClose}
      onSubmit={save}
      submitLabel="Connect"
      submitDisabled={nameError() !== undefined}
      pending={saving.pending}
      error={saving.error}
    >
      <TextField
        label="Name"
        mono
        required
        disabled={props.server !== undefined}
        placeholder="tickets"
        hint={`Its tools are named ${form.name.trim() || 'tickets'}__<tool>.`}
        error={nameError()}
        value={form.name}
        onChange={(name) => setForm({ name })}
      />
      <TextField
        label="URL"
        type="url"
        mono
        required
        placeholder="https://tickets.example.com/mcp"
        hint={props.server && 'Changing it takes back the trust in its tools.'}
        value={form.url}
        onChange={(url) => setForm({ url })}
      />
      <SecretField
        label="Bearer token"
        hint={props.server?.hasApiKey ? KEPT_SECRET_HINT : 'Only if the server asks for one.'}
        value={form.apiKey}
        onChange={(apiKey) => setForm({ apiKey })}
      />
    </Dialog>
  );
}
