import ListChecks from 'lucide-solid/icons/list-checks';
import PanelRight from 'lucide-solid/icons/panel-right';
import { For, type JSX } from 'solid-js';
import { IconButton } from '../../ui/Button.tsx';
import { plural } from '../../ui/format.ts';
import { Status } from '../../ui/Status.tsx';
import { RelativeTime } from '../../ui/Time.tsx';
import { useChat } from '../chat-context.ts';
import type { Run } from '../documents.ts';
import styles from './Cards.module.css';
import { ChatCard } from './ChatCard.tsx';
import { createLiveRun } from './RunCard.tsx';

export function HistoryCard(props: { runs: Run[] }): JSX.Element {
  return (
    <ChatCard kind="History" icon={ListChecks} title={plural(props.runs.length, 'run')}>
      <ul class={styles.history}>
        <For each={props.runs}>{(run) => <HistoryRow run={run} />}</For>
      </ul>
    </ChatCard>
  );
}

function HistoryRow(props: { run: Run }): JSX.Element {
  const chat = useChat();
  const run = createLiveRun(() => props.run);
  return (
    <li>
      <button disabled={chat.busy} onClick={() => chat.investigate(run())}>
        <Status iconOnly status={run().status} detail={run()} />
        <span class="truncate">{run().name}</span>
        <code class="grow truncate muted">{run().failedPath}</code>
        <span class="muted">
          <RelativeTime at={run().createdAt} />
        </span>
        <span class={`${styles.rowAction} hide-on-phone`}>Investigate</span>
      </button>
      <IconButton size="sm" icon={PanelRight} label="Show run" onClick={() => chat.openRun(run().id)} />
    </li>
  );
}
