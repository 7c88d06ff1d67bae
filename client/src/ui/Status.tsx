import './Badge.css';
import Ban from 'lucide-solid/icons/ban';
import CircleCheck from 'lucide-solid/icons/circle-check';
import CircleDashed from 'lucide-solid/icons/circle-dashed';
import CircleMinus from 'lucide-solid/icons/circle-minus';
import CirclePause from 'lucide-solid/icons/circle-pause';
import CircleX from 'lucide-solid/icons/circle-x';
import Clock from 'lucide-solid/icons/clock';
import Spinner from 'lucide-solid/icons/loader-circle';
import type { JSX } from 'solid-js';
import { Dynamic } from 'solid-js/web';
import type { Icon, Tone } from './types.ts';

/** How each status of a run or a node looks, everywhere. */
export const STATUSES = {
  QUEUED: { word: 'Queued', tone: 'neutral', icon: Clock },
  PENDING: { word: 'Pending', tone: 'neutral', icon: CircleDashed },
  RUNNING: { word: 'Running', tone: 'info', icon: Spinner },
  WAITING: { word: 'Waiting', tone: 'warning', icon: CirclePause },
  SUCCEEDED: { word: 'Succeeded', tone: 'success', icon: CircleCheck },
  FAILED: { word: 'Failed', tone: 'danger', icon: CircleX },
  SKIPPED: { word: 'Skipped', tone: 'neutral', icon: CircleMinus },
  CANCELLED: { word: 'Cancelled', tone: 'neutral', icon: Ban },
} satisfies Record<string, { word: string; tone: Tone; icon: Icon }>;

export type StatusName = keyof typeof STATUSES;

interface StatusProps {
  status: StatusName;
  /** The word stays for screen readers and as a hint. */
  iconOnly?: boolean;
  pill?: boolean;
}

export function Status(props: StatusProps): JSX.Element {
  const look = () => STATUSES[props.status];
  return (
    <span
      class={props.pill ? 'badge' : 'status'}
      data-tone={look().tone}
      title={props.iconOnly ? look().word : undefined}
    >
      <Dynamic
        component={look().icon}
        size={props.pill ? 13 : 16}
        class={props.status === 'RUNNING' ? 'spin' : undefined}
      />
      <span classList={{ 'sr-only': props.iconOnly }}>{look().word}</span>
    </span>
  );
}
