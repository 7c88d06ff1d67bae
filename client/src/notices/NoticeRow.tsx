import AlarmClock from 'lucide-solid/icons/alarm-clock';
import Bell from 'lucide-solid/icons/bell';
import Check from 'lucide-solid/icons/check';
import Hand from 'lucide-solid/icons/hand';
import { type JSX, Show } from 'solid-js';
import { Dynamic } from 'solid-js/web';
import { serversInWords } from '../../../server/src/runs/words.ts';
import { createMutation } from '../graphql/mutation.ts';
import { Badge } from '../ui/Badge.tsx';
import { IconButton } from '../ui/Button.tsx';
import { STATUSES } from '../ui/Status.tsx';
import { RelativeTime } from '../ui/Time.tsx';
import type { Icon, Tone } from '../ui/types.ts';
import styles from './NoticeRow.module.css';
import { MarkSeen, type Notice, noticeHref } from './notices.ts';

const LOOKS: Record<Notice['kind'], { icon: Icon; tone: Tone }> = {
  MESSAGE: { icon: Bell, tone: 'accent' },
  FAILURE: STATUSES.FAILED,
  OVERDUE: { icon: AlarmClock, tone: 'danger' },
  RECOVERY: STATUSES.SUCCEEDED,
  WAIT: { icon: Hand, tone: 'warning' },
};

export function NoticeRow(props: { notice: Notice; brief?: boolean }): JSX.Element {
  const markSeen = createMutation(MarkSeen);
  const mark = () => void markSeen.run({ ids: [props.notice.id] });
  const isSettled = () => props.notice.kind === 'WAIT' && props.notice.wait?.closedAt !== null;
  return (
    <li class={`list-row ${styles.notice}`} data-seen={props.notice.seen}>
      <span class={styles.icon} data-tone={isSettled() ? 'neutral' : LOOKS[props.notice.kind].tone}>
        <Dynamic component={LOOKS[props.notice.kind].icon} size={15} />
      </span>
      <div class="grow">
        <div class="row wrap">
          <a class="row-link" href={noticeHref(props.notice)} onClick={mark}>
            {props.notice.title}
          </a>
          <Show when={!props.notice.seen && !props.brief}>
            <Badge tone="accent">New</Badge>
          </Show>
          <Show when={props.notice.muted}>
            <Badge>Muted</Badge>
          </Show>
        </div>
        <div class={props.brief ? 'small truncate' : 'small prewrap'}>{props.notice.body}</div>
        <div class="muted small">
          <Show when={props.notice.automation}>{(automation) => `${automation().title} · `}</Show>
          <Show when={props.notice.kind !== 'WAIT' && props.notice.servers.length > 0}>
            {serversInWords({ names: props.notice.servers, undecidedWithin: [] })} ·{' '}
          </Show>
          <RelativeTime at={props.notice.createdAt} />
        </div>
      </div>
      <Show when={!props.notice.seen}>
        <IconButton size="sm" icon={Check} label="Mark as seen" onClick={mark} />
      </Show>
    </li>
  );
}
