import Archive from 'lucide-solid/icons/archive';
import CalendarX from 'lucide-solid/icons/calendar-x';
import CheckCheck from 'lucide-solid/icons/check-check';
import CircleDot from 'lucide-solid/icons/circle-dot';
import Hand from 'lucide-solid/icons/hand';
import Spinner from 'lucide-solid/icons/loader-circle';
import Pause from 'lucide-solid/icons/pause';
import RotateCw from 'lucide-solid/icons/rotate-cw';
import { Index, type JSX, Show } from 'solid-js';
import { Badge } from '../ui/Badge.tsx';
import { now, RelativeTime } from '../ui/Time.tsx';
import { HEALTH_LOOKS, type Look } from './health/fragments.ts';
import { MutedBadge } from './health/ProblemRow.tsx';
import type { Summary } from './summary.ts';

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

const MISSED: Look = { word: 'Missed', tone: 'warning', icon: CalendarX };

/** A green "Active" would pass for all being well, so it shows only when there is nothing else to say. */
function looksOf(automation: Summary): Look[] {
  const { state, health, missed } = automation;
  const news = [
    HEALTH_LOOKS[health],
    missed && state !== 'ARCHIVED' ? MISSED : undefined,
    activityOf(automation),
  ].filter((look) => look !== undefined);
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
      <Show when={props.automation.mute}>{(mute) => <MutedBadge mute={mute()} />}</Show>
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
