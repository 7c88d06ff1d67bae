import BellOff from 'lucide-solid/icons/bell-off';
import BellRing from 'lucide-solid/icons/bell-ring';
import CheckCheck from 'lucide-solid/icons/check-check';
import Inbox from 'lucide-solid/icons/inbox';
import { For, type JSX, Show } from 'solid-js';
import { createLiveList } from '../graphql/live-list.ts';
import { createMutation } from '../graphql/mutation.ts';
import { WaitCard } from '../runs/WaitCard.tsx';
import { Button } from '../ui/Button.tsx';
import { Page, PageHeader, Section } from '../ui/Page.tsx';
import { EmptyState, Loaded } from '../ui/States.tsx';
import { List, LoadMore } from '../ui/Table.tsx';
import { toast } from '../ui/toast.ts';
import { createDesktopSetting, supportsDesktop } from './desktop.ts';
import { NoticeRow } from './NoticeRow.tsx';
import { MarkSeen, Notices } from './notices.ts';
import { createOpenWaits } from './open-waits.ts';
import { WaitTitle } from '../runs/WaitTitle.tsx';

export default function InboxPage(): JSX.Element {
  const waits = createOpenWaits(10);
  const notices = createLiveList(Notices, {
    connection: (data) => data.notifications,
    topics: ['notices', 'waits'],
  });
  const markSeen = createMutation(MarkSeen);

  return (
    <Page width="narrow">
      <PageHeader
        title="Inbox"
        description="What needs you, and what you were told."
        actions={
          <>
            <Show when={supportsDesktop}>
              <DesktopButton />
            </Show>
            <Show when={notices.data?.length}>
              <Button icon={CheckCheck} onClick={() => void markSeen.run({})}>
                Mark all as seen
              </Button>
            </Show>
          </>
        }
      />
      <Show when={waits.data?.length}>
        <Section title="Waiting for you">
          <For each={waits.data}>
            {(wait) => <WaitCard wait={wait} context={<WaitTitle title={wait.title} run={wait.run} />} />}
          </For>
          <LoadMore list={waits} />
        </Section>
      </Show>
      <Loaded
        query={notices}
        empty={
          <Show when={!waits.data?.length}>
            <EmptyState
              icon={Inbox}
              title="All quiet"
              description="Automations speak only when they notify, fail for good, recover or wait for you."
            />
          </Show>
        }
      >
        {(rows) => (
          <Section title="Notices">
            <List label="Notices">
              <For each={rows()}>{(notice) => <NoticeRow notice={notice} />}</For>
            </List>
            <LoadMore list={notices} />
          </Section>
        )}
      </Loaded>
    </Page>
  );
}

function DesktopButton(): JSX.Element {
  const [isOn, turn] = createDesktopSetting();
  async function toggle(): Promise<void> {
    const wanted = !isOn();
    if ((await turn(wanted)) !== wanted)
      toast.error('The browser blocks notifications from this site. Allow them in its site settings.');
  }
  return (
    <Button variant="ghost" icon={isOn() ? BellRing : BellOff} onClick={() => void toggle()}>
      Desktop notifications: {isOn() ? 'on' : 'off'}
    </Button>
  );
}
