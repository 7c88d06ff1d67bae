import Plug from 'lucide-solid/icons/plug';
import Plus from 'lucide-solid/icons/plus';
import RefreshCw from 'lucide-solid/icons/refresh-cw';
import { createEffect, createSignal, For, type JSX, on, Show } from 'solid-js';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { createMutation } from '../graphql/mutation.ts';
import { Button } from '../ui/Button.tsx';
import { Switch } from '../ui/Choice.tsx';
import { confirmDelete } from '../ui/confirm.tsx';
import { plural } from '../ui/format.ts';
import { deleteItem, editItem, Menu } from '../ui/Menu.tsx';
import { PageHeader, Section } from '../ui/Page.tsx';
import { EmptyState, Loaded } from '../ui/States.tsx';
import { Table } from '../ui/Table.tsx';
import { RelativeTime } from '../ui/Time.tsx';
import styles from './agents.module.css';
import { McpServerDialog, McpServerFields } from './McpServerDialog.tsx';

const McpServers = graphql(
  `
    query McpSettings {
      mcpServers {
        id: name
        ...McpServerFields
        refreshedAt
        tools {
          id: name
          name
          description
          trusted
        }
      }
    }
  `,
  [McpServerFields],
);

const RefreshMcpServer = graphql(`
  mutation RefreshMcpServer($name: String!, $force: Boolean) {
    refreshMcpServer(name: $name, force: $force) {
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
        {({ server }) => <McpServerDialog server={server} onClose={() => setEditing()} />}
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
            editItem(props.onEdit),
            deleteItem(remove),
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
