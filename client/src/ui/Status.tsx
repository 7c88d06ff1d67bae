import './Badge.css';
import Ban from 'lucide-solid/icons/ban';
import BrushCleaning from 'lucide-solid/icons/brush-cleaning';
import CircleAlert from 'lucide-solid/icons/circle-exclamation-point';
import CircleCheck from 'lucide-solid/icons/circle-check';
import CircleDashed from 'lucide-solid/icons/circle-dashed';
import CircleMinus from 'lucide-solid/icons/circle-minus';
import CirclePause from 'lucide-solid/icons/circle-pause';
import CircleX from 'lucide-solid/icons/circle-x';
import Clock from 'lucide-solid/icons/clock';
import Spinner from 'lucide-solid/icons/loader-circle';
import type { JSX } from 'solid-js';
import { Dynamic } from 'solid-js/web';
import { failuresInWords, type Standing, statusInWords } from '../../../server/src/runs/words.ts';
import type { Icon, Tone } from './types.ts';

interface Look {
  word: string;
  tone: Tone;
  icon: Icon;
}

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
} satisfies Record<string, Look>;

export type StatusName = keyof typeof STATUSES;

/** What a status alone would hide. A run or a node will do. */
export type StatusDetail = Omit<Standing, 'status'>;

export function statusLook(status: StatusName, detail?: StatusDetail | null): Look {
  const standing = { ...detail, status };
  const words = statusInWords(standing);
  const word = words.charAt(0).toUpperCase() + words.slice(1);
  if (standing.cleaningUp) return { word, tone: 'warning', icon: BrushCleaning };
  if (standing.failedCleanups?.length) return { ...STATUSES[status], word, tone: 'danger' };
  return failuresInWords(standing)
    ? { word, tone: 'warning', icon: CircleAlert }
    : { ...STATUSES[status], word };
}

interface StatusProps {
  status: StatusName;
  detail?: StatusDetail | null;
  /** The word stays for screen readers and as a hint. */
  iconOnly?: boolean;
  pill?: boolean;
}

export function Status(props: StatusProps): JSX.Element {
  const look = () => statusLook(props.status, props.detail);
  return (
    <span
      class={props.pill ? 'badge' : 'status'}
      data-tone={look().tone}
      title={props.iconOnly ? look().word : undefined}
    >
      <Dynamic
        component={look().icon}
        size={props.pill ? 13 : 16}
        class={look().icon === Spinner ? 'spin' : undefined}
      />
      <span classList={{ 'sr-only': props.iconOnly }}>{look().word}</span>
    </span>
  );
}
