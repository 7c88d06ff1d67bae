import Archive from 'lucide-solid/icons/archive';
import CalendarX from 'lucide-solid/icons/calendar-x';
import CheckCheck from 'lucide-solid/icons/check-check';
import CircleDot from 'lucide-solid/icons/circle-dot';
import CircleX from 'lucide-solid/icons/circle-x';
import Hand from 'lucide-solid/icons/hand';
import Spinner from 'lucide-solid/icons/loader-circle';
import Pause from 'lucide-solid/icons/pause';
import RotateCw from 'lucide-solid/icons/rotate-cw';
import { Index, type JSX, Show } from 'solid-js';
import { Badge } from '../ui/Badge.tsx';
import { now, RelativeTime } from '../ui/Time.tsx';
import type { Icon, Tone } from '../ui/types.ts';
import type { Summary } from './summary.ts';

interface Look {
  word: string;
  tone: Tone;
  icon: Icon;
}

const STATES: Record<Summary['state'], Look> = {
  ACTIVE: { word: 'Active', tone: 'success', icon: CircleDot },
  PAUSED: { word: 'Paused', tone: 'neutral', icon: Pause },
  COMPLETED: { word: 'Completed', tone: 'neutral', icon: CheckCheck },
  ARCHIVED: { word: 'Archived', tone: 'neutral', icon: Archive },
};

function activityOf({ waiting, retryAt, busy }: Summary): Look | undefined {
  if (waiting) return { word: 'Waiting for you', tone: 'warning', icon: Hand };
  if (retryAt) return { word: 'Will retry', tone: 'info', icon: RotateCw };
  return busy ? { word: 'Running', tone: 'info', icon: Spinner } : undefined;
}

function troubleOf({ state, missed, lastOccurrence }: Summary): Look | undefined {
  if (state === 'ARCHIVED') return undefined;
  if (missed) return { word: 'Missed', tone: 'warning', icon: CalendarX };
  if (lastOccurrence?.status !== 'FAILED') return undefined;
  return { word: state === 'ACTIVE' ? 'Failing' : 'Last run failed', tone: 'danger', icon: CircleX };
}

/** A green "Active" would pass for all being well, so it shows only when there is nothing else to say. */
function looksOf(automation: Summary): Look[] {
  const { state, missed } = automation;
  const news = [troubleOf(automation), activityOf(automation)].filter((look) => look !== undefined);
  const hidesState = state === 'ACTIVE' ? news.length > 0 : state === 'COMPLETED' && missed;
  return hidesState ? news : [STATES[state], ...news];
}

/** An automation's state in words. */
export function StateBadges(props: { automation: Summary }): JSX.Element {
  return (
    <span class="row wrap">
      <Index each={looksOf(props.automation)}>
        {(look) => (
          <Badge tone={look().tone} icon={look().icon}>
            {look().word}
          </Badge>
        )}
      </Index>
      <Show when={props.automation.queued > 0}>
        <Badge>{props.automation.queued} queued</Badge>
      </Show>
    </span>
  );
}

export function NewBadge(props: { automation: Summary }): JSX.Element {
  return (
    <Show when={props.automation.unseenCount > 0 && !props.automation.waiting}>
      <Badge tone="accent">New</Badge>
    </Show>
  );
}

export function NextRun(props: { automation: Pick<Summary, 'nextRunAt' | 'busy'> }): JSX.Element {
  return (
    <Show when={props.automation.nextRunAt} fallback={<span class="muted">None planned</span>}>
      {(at) => (
        <Show
          when={Date.parse(at()) > now() + 1000}
          fallback={props.automation.busy ? 'After this run' : 'Now'}
        >
          <RelativeTime at={at()} />
        </Show>
      )}
    </Show>
  );
}
