import Inbox from 'lucide-solid/icons/inbox';
import { For, type JSX, Show } from 'solid-js';
import { createLiveList } from '../graphql/live-list.ts';
import { Button } from '../ui/Button.tsx';
import { Card } from '../ui/Page.tsx';
import { EmptyState, Loaded } from '../ui/States.tsx';
import { Status } from '../ui/Status.tsx';
import { ListRow } from '../ui/Table.tsx';
import { RelativeTime } from '../ui/Time.tsx';
import { NoticeRow } from './NoticeRow.tsx';
import { Notices } from './notices.ts';
import { createOpenWaits } from './open-waits.ts';

const MOST_OF_EACH = 5;

export function NeedsYouPanel(): JSX.Element {
  const waits = createOpenWaits(MOST_OF_EACH);
  const notices = createLiveList(Notices, { connection: (data) => data.notifications, topics: ['notices'] });
  const unseen = () =>
    (notices.data ?? []).filter(({ seen, kind }) => !seen && kind !== 'WAIT').slice(0, MOST_OF_EACH);
  return (
    <Card
      title="Needs you"
      flush
      actions={
        <Button size="sm" variant="ghost" href="/inbox">
          Open the inbox
        </Button>
      }
    >
      <Loaded query={waits}>
        {(open) => (
          <Show
            when={open().length + unseen().length > 0}
            fallback={<EmptyState compact icon={Inbox} title="Nothing needs you" />}
          >
            <ul class="list" aria-label="Needs you">
              <For each={open()}>
                {(wait) => (
                  <ListRow
                    leading={<Status status="WAITING" iconOnly />}
                    title={wait.run.automationTitle ?? wait.run.name}
                    description={wait.message}
                    href={`/runs/${wait.run.id}`}
                  >
                    <RelativeTime at={wait.createdAt} />
                  </ListRow>
                )}
              </For>
              <For each={unseen()}>{(notice) => <NoticeRow notice={notice} brief />}</For>
            </ul>
          </Show>
        )}
      </Loaded>
    </Card>
  );
}
