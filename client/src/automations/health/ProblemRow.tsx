import ArrowUpRight from 'lucide-solid/icons/arrow-up-right';
import BellOff from 'lucide-solid/icons/bell-off';
import { type JSX, Show } from 'solid-js';
import { Badge } from '../../ui/Badge.tsx';
import { IconButton } from '../../ui/Button.tsx';
import { formatDateTime } from '../../ui/format.ts';
import { RelativeTime } from '../../ui/Time.tsx';
import { HEALTH_LOOKS, type Mute, type Problem } from './fragments.ts';
import styles from './health.module.css';

interface ProblemRowProps {
  problem: Problem;
  /** Before its health, such as a link to its automation. */
  title?: JSX.Element;
  badges?: JSX.Element;
  /** Under the reason. */
  note?: JSX.Element;
  actions?: JSX.Element;
}

/** What is wrong, since when and why, as one row of a list. */
export function ProblemRow(props: ProblemRowProps): JSX.Element {
  const look = () => HEALTH_LOOKS[props.problem.health];
  return (
    <li class={`list-row ${styles.row}`}>
      <div class={`grow ${styles.text}`}>
        <div class="row wrap">
          {props.title}
          <Badge tone={look()?.tone} icon={look()?.icon}>
            {look()?.word}
          </Badge>
          {props.badges}
          <span class="muted small">
            since <RelativeTime at={props.problem.since} />
            <Show when={props.problem.failures > 1}>
              {' '}
              · {props.problem.failures.toLocaleString()} in a row
            </Show>
          </span>
        </div>
        <div class={`small ${styles.reason}`} title={props.problem.reason}>
          <Show when={props.problem.key}>
            <span class="mono">{props.problem.key}</span>:{' '}
          </Show>
          {props.problem.reason}
        </div>
        {props.note}
      </div>
      <div class={`row ${styles.actions}`}>
        <Show when={props.problem.runId}>
          {(id) => <IconButton size="sm" icon={ArrowUpRight} label="Open its run" href={`/runs/${id()}`} />}
        </Show>
        {props.actions}
      </div>
    </li>
  );
}

export function muteInWords({ until, reason }: Mute): string {
  return `Muted until ${formatDateTime(until)}: ${reason}`;
}

export function MutedBadge(props: { mute: Mute }): JSX.Element {
  return (
    <Badge icon={BellOff} title={muteInWords(props.mute)}>
      Muted
    </Badge>
  );
}
