import { createMemo, For, type JSX, Show } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { StandingFields } from '../runs/fragments.ts';
import { Badge } from '../ui/Badge.tsx';
import { formatDuration } from '../ui/format.ts';
import { Card } from '../ui/Page.tsx';
import { Status, statusLook } from '../ui/Status.tsx';
import styles from './OutcomeChart.module.css';

const Outcomes = graphql(
  `
    query Outcomes($id: ID!) {
      automation(id: $id) {
        occurrences(first: 60) {
          nodes {
            id
            number
            status
            startedAt
            finishedAt
            lastRunId
            lastRun {
              ...StandingFields
            }
          }
        }
      }
    }
  `,
  [StandingFields],
);

const ENDINGS = ['SUCCEEDED', 'FAILED', 'CANCELLED'] as const;

function durationOf({
  startedAt,
  finishedAt,
}: {
  startedAt: string | null;
  finishedAt: string | null;
}): number {
  return startedAt && finishedAt ? Date.parse(finishedAt) - Date.parse(startedAt) : 0;
}

/** A bar for each recent occurrence, oldest first: its height is the duration, and its fill the outcome. */
export function OutcomeChart(props: { id: string }): JSX.Element {
  const outcomes = createLiveQuery(Outcomes, {
    variables: () => ({ id: props.id }),
    topics: ['automations'],
  });
  const ended = createMemo(() =>
    (outcomes.data?.automation?.occurrences.nodes ?? [])
      .filter((each) => each.startedAt && each.finishedAt)
      .reverse(),
  );
  const durations = createMemo(() =>
    ended()
      .map(durationOf)
      .sort((a, b) => a - b),
  );
  const longest = () => durations().at(-1) ?? 0;
  const partial = () =>
    ended().filter((each) => each.status === 'SUCCEEDED' && each.lastRun?.toleratedFailures).length;
  const countOf = (status: string) =>
    ended().filter((each) => each.status === status).length - (status === 'SUCCEEDED' ? partial() : 0);

  return (
    <Card>
      <div class="row wrap small">
        <strong class={styles.title}>Recent outcomes</strong>
        <For each={ENDINGS.filter(countOf)}>
          {(status) => (
            <span class={styles.count}>
              <Status status={status} /> {countOf(status)}
            </span>
          )}
        </For>
        <Show when={partial() > 0}>
          <Badge tone="warning">{partial()} succeeded with failures</Badge>
        </Show>
        <span class="muted">
          Median {formatDuration(durations()[durations().length >> 1] ?? 0)} · Longest{' '}
          {formatDuration(longest())}
        </span>
      </div>
      <div class={styles.bars} role="group" aria-label="Outcomes and durations">
        <For each={ended()}>
          {(occurrence) => {
            const look = () => statusLook(occurrence.status, occurrence.lastRun);
            const words = () =>
              `#${occurrence.number}: ${look().word} in ${formatDuration(durationOf(occurrence))}`;
            return (
              <a
                role="link"
                href={occurrence.lastRunId ? `/runs/${occurrence.lastRunId}` : undefined}
                tabIndex={-1}
                title={words()}
                aria-label={words()}
                data-tone={look().tone}
              >
                <span style={{ height: `${(100 * durationOf(occurrence)) / (longest() || 1)}%` }} />
              </a>
            );
          }}
        </For>
      </div>
    </Card>
  );
}
