import { createMemo, createSignal, For, type JSX, Show } from 'solid-js';
import { asText, type Json } from '../../../../server/src/platform/json.ts';
import { groupOutcomeInWords } from '../../../../server/src/runs/words.ts';
import { query } from '../../graphql/client.ts';
import { graphql, type ResultOf } from '../../graphql/graphql.ts';
import { createLiveRead, withRests } from '../../graphql/live-query.ts';
import { Button } from '../../ui/Button.tsx';
import { CodeBlock } from '../../ui/Code.tsx';
import { SearchField } from '../../ui/Field.tsx';
import { plural } from '../../ui/format.ts';
import { Names } from '../../ui/Names.tsx';
import { Loaded } from '../../ui/States.tsx';
import { Status, statusLook } from '../../ui/Status.tsx';
import { parentOf } from '../paths.ts';
import { hasEnded } from '../words.ts';
import { createNodeQuery } from './NodeDetails.tsx';
import styles from './OutputGroups.module.css';
import { Output } from './Part.tsx';
import type { RunFeed } from './run-feed.ts';

const GroupsQuery = graphql(`
  query OutputGroups($runId: ID!, $path: String!) {
    run(id: $runId) {
      outputGroups(path: $path) {
        id: path
        servers
        status
        exitCode
        shortOutput
        outputIsLong
        stdout
        stderr
        error {
          message
        }
      }
    }
  }
`);

type Group = NonNullable<ResultOf<typeof GroupsQuery>['run']>['outputGroups'][number];

const GROUPS_AT_ONCE = 25;
const NAMES_AT_FIRST = 12;
/** A search box would be clutter beside fewer servers than this. */
const SEARCH_FROM = 8;

interface OutputGroupsProps {
  feed: RunFeed;
  /** A node whose children are servers. It is read once. */
  path: string;
  /** How many servers there are in all, where that is known. */
  total?: number;
  /** Given the path of one server's node. */
  onSelect: (path: string) => void;
}

/** A node's servers, grouped by their results as they end. Failures come first, and then the smallest groups. */
export function OutputGroups(props: OutputGroupsProps): JSX.Element {
  const { feed, path } = props;
  const groups = createLiveRead(
    async () => (await query(GroupsQuery, { runId: feed.runId, path })).run?.outputGroups ?? [],
    {},
  );
  const refresh = withRests(() => groups.refetch());
  feed.onNodeEvents((events) => {
    const changesGroups = events.some(
      (event) =>
        parentOf(event.path) === path && (hasEnded(event.nodeStatus) || event.nodeStatus === 'PENDING'),
    );
    if (changesGroups) void refresh();
  });

  const [search, setSearch] = createSignal('');
  const [most, setMost] = createSignal(GROUPS_AT_ONCE);
  const wanted = () => search().trim().toLowerCase();
  const found = createMemo(() =>
    (groups.data ?? [])
      .filter((group) => textsOf(group).some((text) => text.toLowerCase().includes(wanted())))
      .sort((a, b) => urgencyOf(b) - urgencyOf(a) || a.servers.length - b.servers.length),
  );
  const countWith = (status?: Group['status']): number =>
    (groups.data ?? []).reduce(
      (sum, group) => sum + (group.status === (status ?? group.status) ? group.servers.length : 0),
      0,
    );
  const summary = (): string => {
    const counts = (['FAILED', 'CANCELLED', 'SKIPPED', 'SUCCEEDED'] as const)
      .filter((status) => countWith(status) > 0)
      .map(
        (status) =>
          `${countWith(status).toLocaleString()} ${groupOutcomeInWords({ status, exitCode: null })}`,
      );
    const left = (props.total ?? 0) - countWith();
    if (left > 0) counts.push(`${left.toLocaleString()} with no result yet`);
    return counts.join(', ') || 'No server has finished yet.';
  };

  return (
    <Loaded query={groups}>
      {(all) => (
        <div class={styles.groups}>
          <div class="row wrap small">
            <p class="grow" role="status" aria-label="Results so far">
              <strong>{summary()}</strong>
              <Show when={all().length > 1}>
                <span class="muted"> · {plural(all().length, 'different result')}</span>
              </Show>
            </p>
            <Show when={countWith() >= SEARCH_FROM}>
              <div class={styles.search}>
                <SearchField
                  label="Find a server or text"
                  placeholder="Find a server or text"
                  value={search()}
                  onChange={setSearch}
                />
              </div>
            </Show>
          </div>
          <For each={found().slice(0, most())}>
            {(group) => <GroupCard {...props} group={group} wanted={wanted()} />}
          </For>
          <Show when={found().length > most()}>
            <Button onClick={() => setMost(most() + 4 * GROUPS_AT_ONCE)}>
              Show more of the {plural(found().length - most(), 'other result')}
            </Button>
          </Show>
          <Show when={wanted() && found().length === 0}>
            <p class="muted small">No server's name or result has that text.</p>
          </Show>
        </div>
      )}
    </Loaded>
  );
}

function GroupCard(props: OutputGroupsProps & { group: Group; wanted: string }): JSX.Element {
  const [showsLong, setShowsLong] = createSignal(false);
  const title = () => `${plural(props.group.servers.length, 'server')}: ${groupOutcomeInWords(props.group)}`;
  const names = createMemo(() => {
    const named = props.group.servers.filter((name) => name.toLowerCase().includes(props.wanted));
    return named.length > 0 ? named : props.group.servers;
  });
  return (
    <section
      class={styles.group}
      data-tone={statusLook(props.group.status).tone}
      role="group"
      aria-label={title()}
    >
      <div class="row wrap small">
        <Status status={props.group.status} iconOnly />
        <strong>{title()}</strong>
        <Names
          names={names()}
          most={NAMES_AT_FIRST}
          onChoose={(name) => props.onSelect(`${props.path}[${name}]`)}
        />
      </div>
      <Show when={asText(props.group.shortOutput as Json)}>
        <Output value={props.group.shortOutput} />
      </Show>
      <Show when={props.group.outputIsLong}>
        <Show
          when={showsLong()}
          fallback={
            <div>
              <Button size="sm" onClick={() => setShowsLong(true)}>
                Show its long output
              </Button>
            </div>
          }
        >
          <LongOutput feed={props.feed} path={props.group.id} />
        </Show>
      </Show>
      <Show when={props.group.stdout}>{(text) => <CodeBlock label="Stdout" text={text()} />}</Show>
      <Show when={props.group.stderr}>
        {(text) => (
          <div>
            <span class="muted small">stderr</span>
            <CodeBlock label="Stderr" text={text()} />
          </div>
        )}
      </Show>
      {/* With an exit code, the error only repeats that and the end of stderr. */}
      <Show when={!props.group.exitCode && props.group.error}>
        {(error) => <p class="prewrap small">{error().message}</p>}
      </Show>
    </section>
  );
}

function LongOutput(props: { feed: RunFeed; path: string }): JSX.Element {
  const node = createNodeQuery(props.feed, props.path);
  return <Loaded query={node}>{(data) => <Output value={data().run?.node?.output} />}</Loaded>;
}

function textsOf({ servers, shortOutput, stdout, stderr, error }: Group): string[] {
  return [...servers, asText(shortOutput as Json), stdout, stderr, error?.message ?? ''];
}

function urgencyOf({ status }: Group): number {
  return ['SUCCEEDED', 'SKIPPED', 'CANCELLED', 'FAILED'].indexOf(status);
}
