import ArrowUpRight from 'lucide-solid/icons/arrow-up-right';
import { For, type JSX, Match, Show, Switch } from 'solid-js';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { StandingFields } from '../runs/fragments.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { formatDateTime, plural } from '../ui/format.ts';
import { Markdown } from '../ui/Markdown.tsx';
import { Status } from '../ui/Status.tsx';
import { Duration, RelativeTime } from '../ui/Time.tsx';
import styles from './automations.module.css';
import { ControlButton } from './ControlButton.tsx';

/** The run's own page has the rest of a longer answer. */
export const TurnFields = graphql(
  `
    fragment TurnFields on Occurrence {
      id
      number
      status
      cause
      instruction
      dueAt
      missedTicks
      merged
      key
      resolvedAt
      createdAt
      startedAt
      finishedAt
      lastRunId
      lastRun {
        ...StandingFields
      }
      answer(maxLength: 6000)
      error {
        code
        message
      }
      runs {
        id
      }
    }
  `,
  [StandingFields],
);

interface TurnProps {
  turn: ResultOf<typeof TurnFields>;
  retryAt: string | null;
  /** Its open waits. */
  children: JSX.Element;
}

export function OccurrenceTurn(props: TurnProps): JSX.Element {
  const cause = () =>
    props.turn.dueAt ? `Scheduled for ${formatDateTime(props.turn.dueAt)}` : props.turn.cause;
  return (
    <li class={`card ${styles.turn}`} aria-label={`Occurrence ${props.turn.number}`}>
      <div class={styles.question}>
        <div class="row wrap small">
          <strong>#{props.turn.number}</strong>
          <span class="muted">{cause()}</span>
          <Show when={props.turn.key}>
            <span class="mono prewrap">{props.turn.key}</span>
          </Show>
          <Show when={props.turn.missedTicks > 0}>
            <Badge>{plural(props.turn.missedTicks, 'missed tick')}</Badge>
          </Show>
          <Show when={props.turn.merged > 0}>
            <Badge>{plural(props.turn.merged, 'repeat')} merged</Badge>
          </Show>
          <span class={`muted ${styles.when}`}>
            <RelativeTime at={props.turn.createdAt} />
          </span>
        </div>
        <Show when={props.turn.instruction}>
          <p class={styles.instruction}>{props.turn.instruction}</p>
        </Show>
      </div>
      <div class={styles.answer}>
        <Switch>
          <Match when={props.turn.error}>
            {(error) => (
              <p
                class={`prewrap ${styles.error}`}
                data-tone={props.turn.status === 'CANCELLED' ? 'neutral' : 'danger'}
              >
                {error().message}
              </p>
            )}
          </Match>
          <Match when={props.turn.answer}>{(answer) => <Markdown text={answer()} />}</Match>
          <Match when={props.turn.status === 'SUCCEEDED'}>
            <p class="muted">Nothing to report.</p>
          </Match>
        </Switch>
        {props.children}
        <div class="row wrap small">
          <Show
            when={props.retryAt}
            fallback={
              <Status
                status={props.turn.status}
                detail={{ ...props.turn.lastRun, resolvedAt: props.turn.resolvedAt }}
              />
            }
          >
            {(at) => (
              <span>
                Next attempt <RelativeTime at={at()} />
              </span>
            )}
          </Show>
          <span class={`muted ${styles.duration}`}>
            <Duration from={props.turn.startedAt} to={props.turn.finishedAt} />
          </span>
          <For each={props.turn.runs}>
            {(run, index) => (
              <Button size="sm" variant="ghost" icon={ArrowUpRight} href={`/runs/${run.id}`}>
                {props.turn.runs.length === 1 ? 'Open run' : `Attempt ${index() + 1}`}
              </Button>
            )}
          </For>
          <Show when={props.turn.finishedAt && props.turn.startedAt}>
            <ControlButton name="discuss" size="sm" variant="ghost" href={`/chat?discuss=${props.turn.id}`} />
          </Show>
        </div>
      </div>
    </li>
  );
}
