import Spinner from 'lucide-solid/icons/loader-circle';
import SquarePen from 'lucide-solid/icons/square-pen';
import X from 'lucide-solid/icons/x';
import { createSignal, For, type JSX, Show } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createLiveList, type LiveList } from '../graphql/live-list.ts';
import { can } from '../graphql/viewer.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { sentenceCase } from '../ui/format.ts';
import { EmptyState, Loaded } from '../ui/States.tsx';
import { Tabs } from '../ui/Tabs.tsx';
import { RelativeTime } from '../ui/Time.tsx';
import styles from './Chat.module.css';
import { MODES } from './modes.ts';

const Threads = graphql(`
  query Threads($first: Int, $after: String) {
    threads(first: $first, after: $after) {
      nodes {
        id
        title
        mode
        busy
        updatedAt
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

const Automations = graphql(`
  query ChatAutomations($first: Int, $after: String) {
    automations(first: $first, after: $after) {
      nodes {
        id
        title
        state
        nextRunAt
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

const TABS = [
  { value: 'threads', label: 'Threads' },
  { value: 'automations', label: 'Automations' },
] as const;

interface SideListProps {
  currentId: string | undefined;
  onClose: () => void;
}

export function SideList(props: SideListProps): JSX.Element {
  const [tab, setTab] = createSignal<(typeof TABS)[number]['value']>('threads');
  return (
    <nav class={styles.side} aria-label="Threads and automations">
      <div class="row">
        <Button class="grow" icon={SquarePen} href="/chat" onClick={() => props.onClose()}>
          New thread
        </Button>
        <IconButton class={styles.listToggle} icon={X} label="Hide threads" onClick={() => props.onClose()} />
      </div>
      <Tabs fill label="Lists" tabs={TABS} value={tab()} onChange={setTab}>
        <Show when={tab() === 'threads'} fallback={<AutomationRows />}>
          <ThreadRows {...props} />
        </Show>
      </Tabs>
    </nav>
  );
}

function ThreadRows(props: SideListProps): JSX.Element {
  const threads = createLiveList(Threads, { topics: ['threads'], connection: (data) => data.threads });
  return (
    <Rows
      list={threads}
      empty={<EmptyState compact title="No threads yet" description="Only you can see them." />}
    >
      {(thread) => (
        <a
          href={`/chat/${thread.id}`}
          aria-current={thread.id === props.currentId ? 'page' : undefined}
          onClick={() => props.onClose()}
        >
          <span class="truncate">{thread.title ?? 'Untitled'}</span>
          <small>
            <Show when={thread.busy}>
              <Spinner size={11} class="spin" />
            </Show>
            {MODES[thread.mode].label} · <RelativeTime at={thread.updatedAt} />
          </small>
        </a>
      )}
    </Rows>
  );
}

function AutomationRows(): JSX.Element {
  const automations = createLiveList(Automations, {
    topics: ['automations'],
    connection: (data) => data.automations,
  });
  const empty = (
    <EmptyState compact title="No automations yet">
      <Show when={can('OPERATOR')}>
        <Button size="sm" href="/launch?mode=automate">
          Schedule a task
        </Button>
      </Show>
    </EmptyState>
  );
  return (
    <Rows list={automations} empty={empty}>
      {(automation) => (
        <a href={`/automations/${encodeURIComponent(automation.id)}`}>
          <span class="truncate">{automation.title}</span>
          <small>
            {sentenceCase(automation.state)}
            <Show when={automation.nextRunAt}>
              {(at) => (
                <span>
                  · next <RelativeTime at={at()} />
                </span>
              )}
            </Show>
          </small>
        </a>
      )}
    </Rows>
  );
}

function Rows<Row>(props: {
  list: LiveList<Row>;
  empty: JSX.Element;
  children: (row: Row) => JSX.Element;
}): JSX.Element {
  return (
    <div class={styles.rows}>
      <Loaded query={props.list} empty={props.empty}>
        {(rows) => <For each={rows()}>{props.children}</For>}
      </Loaded>
      <Show when={props.list.hasMore}>
        <Button variant="ghost" size="sm" onClick={() => void props.list.loadMore()}>
          Show more
        </Button>
      </Show>
    </div>
  );
}
