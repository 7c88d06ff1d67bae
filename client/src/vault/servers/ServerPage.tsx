import Sparkles from 'lucide-solid/icons/sparkles';
import Activity from 'lucide-solid/icons/activity';
import RefreshCw from 'lucide-solid/icons/refresh-cw';
import SquareTerminal from 'lucide-solid/icons/square-terminal';
import TextCursorInput from 'lucide-solid/icons/text-cursor-input';
import PlugZap from 'lucide-solid/icons/plug-zap';
import Server from 'lucide-solid/icons/server';

import { formatBytes } from '../../../../server/src/platform/bytes.ts';
import { toast } from '../../ui/toast.ts';
import { hardwareInWords, type ServerFacts } from './facts.ts';
import { createSignal, For, Show, type JSX } from 'solid-js';
import { Card, Fact, Facts, Page, PageHeader, Section } from '../../ui/Page.tsx';
import { DeleteServer, Pin } from '../ServerList.tsx';
import { RelativeTime } from '../../ui/Time.tsx';
import { RunRow } from '../../runs/RunRow.tsx';
import { createLiveQuery } from '../../graphql/live-query.ts';
import { JsonView } from '../../ui/Code.tsx';
import { createLiveList } from '../../graphql/live-list.ts';
import { createMutation } from '../../graphql/mutation.ts';
import { statusLook } from '../../ui/Status.tsx';
import { can } from '../../graphql/viewer.ts';
import { List, LoadMore } from '../../ui/Table.tsx';
import { ServerDialog, ServerFields } from '../ServerDialog.tsx';
import { useNavigate, useParams } from '@solidjs/router';
import { formatDuration } from '../../ui/format.ts';
import { EmptyState, Loaded } from '../../ui/States.tsx';
import { createVaults, VaultsContext } from '../vaults.tsx';
import { RunSummaryFields } from '../../runs/fragments.ts';
import { addressOf } from '../server-test.ts';
import { TestDialog } from '../TestDialog.tsx';
import { graphql, type ResultOf } from '../../graphql/graphql.ts';
import { EntryMenu } from '../entries.tsx';
import { TextField } from '../../ui/Field.tsx';
import { Button } from '../../ui/Button.tsx';
import { Names } from '../../ui/Names.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Badge } from '../../ui/Badge.tsx';
import { ManagedNotice } from '../../editing/ManagedNotice.tsx';

const OneServer = graphql(
  `
    query ServerPage($vault: String!, $name: String!) {
      server(vault: $vault, name: $name) {
        ...ServerFields
        facts
        lastContactAt
        usable
        usedBy
      }
    }
  `,
  [ServerFields],
);
const Visits = graphql(
  `
    query ServerRuns($first: Int, $after: String, $server: String!, $serverId: ID!) {
      runs(first: $first, after: $after, server: $server) {
        nodes {
          ...RunSummaryFields
          visit(serverId: $serverId) {
            status
            path
            error {
              message
            }
          }
        }
        pageInfo {
          hasNextPage
          endCursor
        }
      }
    }
  `,
  [RunSummaryFields],
);
const GatherFacts = graphql(`
  mutation GatherFacts($server: String!) {
    gatherFacts(servers: [$server]) {
      error {
        message
      }
    }
  }
`);
const RenameServer = graphql(`
  mutation RenameServer($name: String!, $newName: String!, $force: Boolean) {
    renameServer(name: $name, newName: $newName, force: $force) {
      qualifiedName
    }
  }
`);

type Shown = NonNullable<ResultOf<typeof OneServer>['server']>;

export default function ServerPage(): JSX.Element {
  const params = useParams<{ vault: string; name: string }>();
  const live = createLiveQuery(OneServer, { variables: () => ({ ...params }), topics: ['vault'] });
  return (
    <Page>
      <VaultsContext.Provider value={createVaults()}>
        <Loaded query={live}>
          {(data) => (
            <Show
              when={data().server}
              fallback={
                <EmptyState icon={Server} title="There is no such server">
                  <Button href="/servers">All servers</Button>
                </EmptyState>
              }
            >
              {(server) => (
                <>
                  <Header server={server()} />
                  <div class="columns">
                    <About server={server()} />
                    <FactsCard server={server()} />
                  </div>
                  <Runs server={server()} />
                </>
              )}
            </Show>
          )}
        </Loaded>
      </VaultsContext.Provider>
    </Page>
  );
}

function Header(props: { server: Shown }): JSX.Element {
  const navigate = useNavigate();
  const [dialog, setDialog] = createSignal<'edit' | 'test' | 'rename'>();
  const close = () => setDialog();
  return (
    <>
      <PageHeader
        title={props.server.displayName}
        crumbs={[{ label: 'Servers', href: '/servers' }]}
        description={addressOf(props.server)}
        badge={<Pin fingerprint={props.server.hostKey} />}
        actions={
          <>
            <Button
              icon={Sparkles}
              href={`/chat?${new URLSearchParams({ investigate: `server:${props.server.vault}/${props.server.name}` })}`}
            >
              Investigate
            </Button>
            <Show when={props.server.usable}>
              <Button
                icon={SquareTerminal}
                href={`/exec?${new URLSearchParams({ servers: props.server.displayName })}`}
              >
                Run a command
              </Button>
              <Button icon={PlugZap} onClick={() => setDialog('test')}>
                Test
              </Button>
            </Show>
            <EntryMenu
              kind="server"
              entry={props.server}
              deletion={DeleteServer}
              onEdit={() => setDialog('edit')}
              onDeleted={() => navigate('/servers')}
              more={[
                can('ADMINISTER') && {
                  label: 'Rename',
                  icon: TextCursorInput,
                  onSelect: () => setDialog('rename'),
                },
              ]}
            />
          </>
        }
      />
      <ManagedNotice kind="server" id={`${props.server.vault}/${props.server.name}`} />
      <Show when={dialog() === 'edit'}>
        <ServerDialog
          server={props.server}
          onClose={close}
          onSaved={({ hostKey }) => setDialog(hostKey ? undefined : 'test')}
        />
      </Show>
      <Show when={dialog() === 'test'}>
        <TestDialog server={props.server} onClose={close} />
      </Show>
      <Show when={dialog() === 'rename'}>
        <RenameDialog server={props.server} onClose={close} />
      </Show>
    </>
  );
}

function RenameDialog(props: { server: Shown; onClose: () => void }): JSX.Element {
  const navigate = useNavigate();
  const [name, setName] = createSignal(props.server.name);
  const renaming = createMutation(RenameServer, { success: 'Server renamed', inlineError: true });

  async function rename(): Promise<void> {
    const done = await renaming.run({ name: props.server.qualifiedName, newName: name() });
    if (!done) return;
    props.onClose();
    navigate(`/servers/${done.renameServer.qualifiedName}`, { replace: true });
  }

  return (
    <Dialog
      size="sm"
      title={`Rename ${props.server.displayName}`}
      description="The old name becomes an alias, so workflows that use it go on working."
      submitLabel="Rename"
      onSubmit={rename}
      onClose={props.onClose}
      pending={renaming.pending}
      error={renaming.error}
    >
      <TextField label="Name" required value={name()} onChange={setName} />
    </Dialog>
  );
}

function About(props: { server: Shown }): JSX.Element {
  const none = <span class="muted">None</span>;
  return (
    <Card title="Settings">
      <Facts>
        <Fact label="Tags">
          <Show when={props.server.tags.length > 0} fallback={none}>
            <Names names={props.server.tags} />
          </Show>
        </Fact>
        <Show when={props.server.aliases.length > 0}>
          <Fact label="Aliases">{props.server.aliases.join(', ')}</Fact>
        </Show>
        <Fact label="Credential">{props.server.credential?.displayName ?? 'None'}</Fact>
        <Show when={props.server.jumpHost}>
          {(jump) => (
            <Fact label="Jump host">
              <a href={`/servers/${jump().qualifiedName}`}>{jump().displayName}</a>
            </Fact>
          )}
        </Show>
        <Fact label="Last contact">
          <Show when={props.server.lastContactAt} fallback="Never">
            {(at) => <RelativeTime at={at()} />}
          </Show>
        </Fact>
        <Show when={props.server.usedBy.length > 0}>
          <Fact label="Named by">
            <Names names={props.server.usedBy} most={4} />
          </Fact>
        </Show>
      </Facts>
      <Show when={Object.keys(props.server.vars ?? {}).length > 0}>
        <JsonView label="Variables" value={props.server.vars} />
      </Show>
    </Card>
  );
}

function FactsCard(props: { server: Shown }): JSX.Element {
  const gathering = createMutation(GatherFacts);

  async function gather(): Promise<void> {
    const error = (await gathering.run({ server: props.server.qualifiedName }))?.gatherFacts[0]?.error;
    if (error) toast.error(error.message);
  }

  return (
    <Card
      title="Facts"
      actions={
        <Show when={props.server.usable}>
          <Button
            size="sm"
            variant="ghost"
            icon={RefreshCw}
            loading={gathering.pending}
            onClick={() => void gather()}
          >
            Gather
          </Button>
        </Show>
      }
    >
      <Show
        when={props.server.facts as ServerFacts | null}
        fallback={<p class="muted">None have been gathered yet.</p>}
      >
        {(facts) => (
          <Facts>
            <Fact label="System">{facts().os ?? facts().system}</Fact>
            <Fact label="Kernel">
              {facts().kernel} {facts().architecture}
            </Fact>
            <Fact label="Hardware">{hardwareInWords(facts())}</Fact>
            <Show when={facts().uptimeSeconds}>
              {(seconds) => <Fact label="Up for">{formatDuration(seconds() * 1000)}</Fact>}
            </Show>
            <Fact label="Disks">
              <For each={facts().disks} fallback="Unknown">
                {(disk) => (
                  <div>
                    <span class="mono">{disk.mount}</span>{' '}
                    <span class="muted">
                      {disk.usedPercent}% of {formatBytes(disk.totalBytes)}
                    </span>
                  </div>
                )}
              </For>
            </Fact>
            <Fact label="Gathered">
              <RelativeTime at={facts().gatheredAt} />
            </Fact>
          </Facts>
        )}
      </Show>
    </Card>
  );
}

function Runs(props: { server: Shown }): JSX.Element {
  const runs = createLiveList(Visits, {
    connection: (data) => data.runs,
    variables: () => ({ server: props.server.qualifiedName, serverId: props.server.id }),
    topics: ['runs'],
    pageSize: 20,
  });
  return (
    <Section title="Runs on it">
      <Loaded
        query={runs}
        empty={<EmptyState compact icon={Activity} tone="neutral" title="No run has reached it" />}
      >
        {(rows) => (
          <List label="Runs on it">
            <For each={rows()}>
              {(run) => (
                <RunRow run={run}>
                  <Show when={run.visit?.status}>
                    {(status) => (
                      <Badge tone={statusLook(status()).tone} title={run.visit?.error?.message}>
                        {statusLook(status()).word} here
                      </Badge>
                    )}
                  </Show>
                </RunRow>
              )}
            </For>
          </List>
        )}
      </Loaded>
      <LoadMore list={runs} />
    </Section>
  );
}
