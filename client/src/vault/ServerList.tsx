import Import from 'lucide-solid/icons/import';
import Server from 'lucide-solid/icons/server';
import ShieldCheck from 'lucide-solid/icons/shield-check';
import ShieldQuestion from 'lucide-solid/icons/shield-question-mark';
import { createSignal, type JSX, Show } from 'solid-js';
import { graphql, type ResultOf, type VariablesOf } from '../graphql/graphql.ts';
import { createLiveList } from '../graphql/live-list.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { can } from '../graphql/viewer.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { Loaded } from '../ui/States.tsx';
import { type Column, LoadMore, Table } from '../ui/Table.tsx';
import { EntryMenu, Filters, NoEntries } from './entries.tsx';
import { ImportDialog } from './ImportDialog.tsx';
import { addressOf, type TestedServer } from './server-test.ts';
import { ServerDialog, ServerFields } from './ServerDialog.tsx';
import { TestDialog } from './TestDialog.tsx';
import styles from './Vault.module.css';
import { useView } from './view.ts';
import { RelativeTime } from '../ui/Time.tsx';
import { hardwareInWords, type ServerFacts } from './servers/facts.ts';
import { query } from '../graphql/client.ts';
import { TextField } from '../ui/Field.tsx';
import { BulkActions } from './servers/BulkActions.tsx';
import { createDebounced } from '../ui/debounce.ts';
import { Names } from '../ui/Names.tsx';
import { Checkbox } from '../ui/Choice.tsx';

const Servers = graphql(
  `
    query VaultServers($first: Int, $after: String, $vault: String, $tag: String, $search: String) {
      servers(first: $first, after: $after, vault: $vault, tag: $tag, search: $search) {
        nodes {
          ...ServerFields
          facts
          lastContactAt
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
const Counts = graphql(`
  query ServerCounts($vault: String, $tag: String, $search: String) {
    servers(vault: $vault, tag: $tag, search: $search) {
      totalCount
    }
  }
`);

const Addresses = graphql(`
  query ServerAddresses($after: String, $vault: String, $tag: String, $search: String) {
    servers(first: 500, after: $after, vault: $vault, tag: $tag, search: $search) {
      nodes {
        qualifiedName
        displayName
        host
        port
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

async function allMatching(filters: VariablesOf<typeof Addresses>): Promise<TestedServer[]> {
  const { nodes, pageInfo } = (await query(Addresses, filters)).servers;
  return pageInfo.hasNextPage
    ? [...nodes, ...(await allMatching({ ...filters, after: pageInfo.endCursor }))]
    : nodes;
}
export const DeleteServer = graphql(`
  mutation DeleteServer($name: String!) {
    deleteServer(name: $name)
  }
`);

export type ServerRow = ResultOf<typeof Servers>['servers']['nodes'][number];

export function ServerList(): JSX.Element {
  const [view, setView] = useView();
  const [editing, setEditing] = createSignal<ServerRow>();
  const [testing, setTesting] = createSignal<TestedServer>();
  const [ticked, setTicked] = createSignal<string[]>([]);
  const tag = createDebounced(() => view.tag);
  const filters = () => ({ vault: view.vault, tag: tag(), search: view.search });
  const counts = createLiveQuery(Counts, { variables: filters, topics: ['vault'], keepPrevious: true });
  const servers = createLiveList(Servers, {
    connection: (data) => data.servers,
    variables: filters,
    topics: ['vault'],
  });
  const chosen = () => (servers.data ?? []).filter(({ id }) => ticked().includes(id));
  const count = () => chosen().length || (counts.data?.servers.totalCount ?? 0);

  function execHref(): string | undefined {
    if (chosen().length > 0)
      return `/exec?${new URLSearchParams({
        servers: chosen()
          .map(({ displayName }) => displayName)
          .join(),
      })}`;
    return view.tag && !view.vault && !view.search
      ? `/exec?${new URLSearchParams({ tag: view.tag })}`
      : undefined;
  }

  function closeForm(): void {
    setEditing(undefined);
    setView({ add: undefined });
  }

  const columns: Column<ServerRow>[] = [
    {
      header: 'Tick',
      hideHeader: true,
      width: '1%',
      cell: ({ id, displayName }) => (
        <Checkbox
          hideLabel
          label={`Tick ${displayName}`}
          checked={ticked().includes(id)}
          onChange={(isOn) => setTicked((ids) => (isOn ? [...ids, id] : ids.filter((other) => other !== id)))}
        />
      ),
    },
    { header: 'Server', cell: (server) => <Identity server={server} /> },
    {
      header: 'Tags',
      hideOnPhone: true,
      cell: (server) => (
        <Names names={server.tags} most={6} onChoose={(chosenTag) => setView({ tag: chosenTag })} />
      ),
    },
    {
      header: 'System',
      hideOnPhone: true,
      cell: (server) => (
        <Show when={server.facts as ServerFacts | null} fallback={<span class="muted">Not gathered</span>}>
          {(facts) => (
            <>
              <div>{facts().os ?? facts().system}</div>
              <div class="muted small">{hardwareInWords(facts())}</div>
            </>
          )}
        </Show>
      ),
    },
    {
      header: 'Last contact',
      hideOnPhone: true,
      cell: (server) => (
        <Show when={server.lastContactAt} fallback={<span class="muted">Never</span>}>
          {(at) => <RelativeTime at={at()} />}
        </Show>
      ),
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
        <TextField
          label="Tag"
          hideLabel
          mono
          placeholder="web & !canary"
          value={view.tag ?? ''}
          onChange={(text) => setView({ tag: text })}
        />
      </Filters>
      <Show when={count() > 1 || chosen().length > 0}>
        <BulkActions
          count={count()}
          isTicked={chosen().length > 0}
          execHref={execHref()}
          onDone={() => setTicked([])}
          servers={async () => (chosen().length > 0 ? chosen() : allMatching(filters()))}
        />
      </Show>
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
    </>
  );
}

function Identity(props: { server: ServerRow }): JSX.Element {
  return (
    <div class={styles.breakable}>
      <a href={`/servers/${props.server.qualifiedName}`}>
        <strong>{props.server.displayName}</strong>
      </a>
      <div class="muted small">
        {addressOf(props.server)}
        {props.server.jumpHost && ` via ${props.server.jumpHost.displayName}`}
      </div>
    </div>
  );
}

export function Pin(props: { fingerprint: string | null }): JSX.Element {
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
