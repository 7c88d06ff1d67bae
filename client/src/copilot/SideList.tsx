import Spinner from 'lucide-solid/icons/loader-circle';
import SquarePen from 'lucide-solid/icons/square-pen';
import X from 'lucide-solid/icons/x';
import { createSignal, For, type JSX, lazy, Show, Suspense } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createLiveList } from '../graphql/live-list.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { EmptyState, Loaded, Loading } from '../ui/States.tsx';
import { LoadMore } from '../ui/Table.tsx';
import { Tabs } from '../ui/Tabs.tsx';
import { RelativeTime } from '../ui/Time.tsx';
import styles from './Chat.module.css';
import { MODES } from './modes.ts';

const AutomationSideList = lazy(() => import('../automations/AutomationSideList.tsx'));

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
        <Button class={styles.newThread} icon={SquarePen} href="/chat" onClick={() => props.onClose()}>
          New thread
        </Button>
        <IconButton class={styles.listToggle} icon={X} label="Hide threads" onClick={() => props.onClose()} />
      </div>
      <Tabs fill label="Lists" tabs={TABS} value={tab()} onChange={setTab}>
        <div class={styles.rows}>
          <Suspense fallback={<Loading />}>
            <Show when={tab() === 'threads'} fallback={<AutomationSideList />}>
              <ThreadRows {...props} />
            </Show>
          </Suspense>
        </div>
      </Tabs>
    </nav>
  );
}

function ThreadRows(props: SideListProps): JSX.Element {
  const threads = createLiveList(Threads, { topics: ['threads'], connection: (data) => data.threads });
  return (
    <Loaded
      query={threads}
      empty={<EmptyState compact title="No threads yet" description="Only you can see them." />}
    >
      {(rows) => (
        <>
          <For each={rows()}>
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
          </For>
          <LoadMore list={threads} />
        </>
      )}
    </Loaded>
  );
}
