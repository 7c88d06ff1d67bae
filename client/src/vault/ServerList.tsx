import Import from 'lucide-solid/icons/import';
import PlugZap from 'lucide-solid/icons/plug-zap';
import Server from 'lucide-solid/icons/server';
import ShieldCheck from 'lucide-solid/icons/shield-check';
import ShieldQuestion from 'lucide-solid/icons/shield-question-mark';
import { createSignal, For, type JSX, Show } from 'solid-js';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { createLiveList } from '../graphql/live-list.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { can } from '../graphql/viewer.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { Select } from '../ui/Field.tsx';
import { Loaded } from '../ui/States.tsx';
import { type Column, LoadMore, Table } from '../ui/Table.tsx';
import { EntryMenu, Filters, NoEntries } from './entries.tsx';
import { ImportDialog } from './ImportDialog.tsx';
import { addressOf, type TestedServer } from './server-test.ts';
import { ServerDialog, ServerFields } from './ServerDialog.tsx';
import { TestAllDialog } from './TestAllDialog.tsx';
import { TestDialog } from './TestDialog.tsx';
import styles from './Vault.module.css';
import { useView } from './view.ts';

const Servers = graphql(
  `
    query VaultServers($first: Int, $after: String, $vault: String, $tag: String, $search: String) {
      servers(first: $first, after: $after, vault: $vault, tag: $tag, search: $search) {
        nodes {
          ...ServerFields
        }
        pageInfo {
          hasNextPage
          endCursor
        }
      }
    }
  `,
  [ServerFields],
);
const Tags = graphql(`
  query VaultTags {
    serverTags {
      name
      serverCount
    }
  }
`);
const DeleteServer = graphql(`
  mutation DeleteServer($name: String!) {
    deleteServer(name: $name)
  }
`);

export type ServerRow = ResultOf<typeof Servers>['servers']['nodes'][number];

export function ServerList(): JSX.Element {
  const [view, setView] = useView();
  const [editing, setEditing] = createSignal<ServerRow>();
  const [testing, setTesting] = createSignal<TestedServer>();
  const [testingAll, setTestingAll] = createSignal<TestedServer[]>();
  const tags = createLiveQuery(Tags, { topics: ['vault'] });
  const servers = createLiveList(Servers, {
    connection: (data) => data.servers,
    variables: () => ({ vault: view.vault, tag: view.tag, search: view.search }),
    topics: ['vault'],
  });
  const tagOptions = () =>
    (tags.data?.serverTags ?? []).map(({ name, serverCount }) => ({
      value: name,
      label: `${name} (${serverCount})`,
    }));

  function closeForm(): void {
    setEditing(undefined);
    setView({ add: undefined });
  }

  const columns: Column<ServerRow>[] = [
    { header: 'Server', cell: (server) => <Identity server={server} /> },
    {
      header: 'Tags',
      hideOnPhone: true,
      cell: (server) => (
        <div class="row wrap">
          <For each={server.tags}>{(tag) => <Badge>{tag}</Badge>}</For>
        </div>
      ),
    },
    {
      header: 'Credential',
      hideOnPhone: true,
      cell: (server) => <>{server.credential?.displayName ?? <span class="muted">None</span>}</>,
    },
    { header: 'Host key', cell: (server) => <Pin fingerprint={server.hostKey} /> },
    {
      header: 'Actions',
      hideHeader: true,
      cell: (server) => (
        <div class={`row ${styles.end}`}>
          <Show when={can('CONNECT')}>
            <Button size="sm" aria-label={`Test ${server.displayName}`} onClick={() => setTesting(server)}>
              Test
            </Button>
          </Show>
          <EntryMenu kind="server" entry={server} deletion={DeleteServer} onEdit={() => setEditing(server)} />
        </div>
      ),
    },
  ];

  return (
    <>
      <Filters kind="server">
        <Show when={tagOptions().length > 0}>
          <Select
            label="Tag"
            hideLabel
            value={view.tag ?? ''}
            onChange={(tag) => setView({ tag })}
            options={[{ value: '', label: 'All tags' }, ...tagOptions()]}
          />
        </Show>
        <Show when={can('CONNECT') && (servers.data?.length ?? 0) > 1}>
          <Button class={styles.end} icon={PlugZap} onClick={() => setTestingAll([...(servers.data ?? [])])}>
            Test these {servers.data?.length}
          </Button>
        </Show>
      </Filters>
      <Loaded
        query={servers}
        empty={
          <NoEntries
            kind="server"
            icon={Server}
            description="Scripts run on servers over SSH. Add one, or import an OpenSSH config or an Ansible inventory."
          >
            <Button icon={Import} onClick={() => setView({ add: 'import' })}>
              Import servers
            </Button>
          </NoEntries>
        }
      >
        {(rows) => <Table label="Servers" rows={rows()} columns={columns} />}
      </Loaded>
      <LoadMore list={servers} />

      <Show when={can('ADMINISTER') && (view.add === 'server' || editing())}>
        <ServerDialog
          server={editing()}
          onClose={closeForm}
          onSaved={(server) => {
            closeForm();
            if (!server.hostKey) setTesting(server);
          }}
        />
      </Show>
      <Show when={can('ADMINISTER') && view.add === 'import'}>
        <ImportDialog onClose={closeForm} />
      </Show>
      <Show when={testing()} keyed>
        {(server) => <TestDialog server={server} onClose={() => setTesting(undefined)} />}
      </Show>
      <Show when={testingAll()} keyed>
        {(all) => <TestAllDialog servers={all} onClose={() => setTestingAll(undefined)} />}
      </Show>
    </>
  );
}

function Identity(props: { server: ServerRow }): JSX.Element {
  return (
    <div class={styles.breakable}>
      <strong>{props.server.displayName}</strong>
      <div class="muted small">
        {addressOf(props.server)}
        {props.server.jumpHost && ` via ${props.server.jumpHost.displayName}`}
      </div>
    </div>
  );
}

function Pin(props: { fingerprint: string | null }): JSX.Element {
  return (
    <Badge
      tone={props.fingerprint ? 'success' : 'warning'}
      icon={props.fingerprint ? ShieldCheck : ShieldQuestion}
      title={props.fingerprint ?? 'Test the server to see its key and trust it.'}
    >
      {props.fingerprint ? 'Pinned' : 'Not pinned'}
    </Badge>
  );
}
