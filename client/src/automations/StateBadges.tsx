import Archive from 'lucide-solid/icons/archive';
import CheckCheck from 'lucide-solid/icons/check-check';
import CircleDot from 'lucide-solid/icons/circle-dot';
import Hand from 'lucide-solid/icons/hand';
import Spinner from 'lucide-solid/icons/loader-circle';
import Pause from 'lucide-solid/icons/pause';
import RotateCw from 'lucide-solid/icons/rotate-cw';
import { type JSX, Show } from 'solid-js';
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

function LookBadge(props: { look: Look }): JSX.Element {
  return (
    <Badge tone={props.look.tone} icon={props.look.icon}>
      {props.look.word}
    </Badge>
  );
}

/** An automation's state in words. "Active" goes without saying while it is at work. */
export function StateBadges(props: { automation: Summary }): JSX.Element {
  const activity = () => activityOf(props.automation);
  return (
    <span class="row wrap">
      <Show when={props.automation.state !== 'ACTIVE' || !activity()}>
        <LookBadge look={STATES[props.automation.state]} />
      </Show>
      <Show when={activity()}>{(look) => <LookBadge look={look()} />}</Show>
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
