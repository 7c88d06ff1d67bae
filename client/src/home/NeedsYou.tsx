import Sparkles from 'lucide-solid/icons/sparkles';
import CircleCheck from 'lucide-solid/icons/circle-check';
import Pause from 'lucide-solid/icons/pause';
import { For, type JSX, Show } from 'solid-js';
import { MuteFields, ProblemFields } from '../automations/health/fragments.ts';
import { MuteButton } from '../automations/health/MuteButton.tsx';
import { MutedBadge, muteInWords, ProblemRow } from '../automations/health/ProblemRow.tsx';
import { createExcerpt } from '../graphql/excerpt.ts';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { can } from '../graphql/viewer.ts';
import { WaitFields } from '../runs/fragments.ts';
import { WaitCard } from '../runs/WaitCard.tsx';
import { hrefOf } from '../shell/hrefs.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { plural } from '../ui/format.ts';
import { Card } from '../ui/Page.tsx';
import { EmptyState, ErrorNote, Loaded } from '../ui/States.tsx';
import { LoadMore } from '../ui/Table.tsx';
import styles from './Home.module.css';
import { WaitTitle } from '../runs/WaitTitle.tsx';

const UnhealthyQuery = graphql(
  `
    query Unhealthy($first: Int) {
      unhealthy(first: $first) {
        totalCount
        nodes {
          id
          title
          state
          problemCount
          worstProblem {
            ...ProblemFields
          }
          mute {
            ...MuteFields
          }
        }
      }
    }
  `,
  [ProblemFields, MuteFields],
);

const WaitingQuery = graphql(
  `
    query Waiting($first: Int) {
      waiting(first: $first) {
        totalCount
        nodes {
          id
          title
          key
          queuedBehind
          wait {
            ...WaitFields
            run {
              id
            }
          }
        }
      }
    }
  `,
  [WaitFields],
);

/** All that is unhealthy or waiting, for as long as it is. */
export function NeedsYou(props: { isQuietWhenWell?: boolean }): JSX.Element {
  const unhealthy = createExcerpt(UnhealthyQuery, {
    excerpt: (data) => data.unhealthy,
    topics: ['automations'],
    step: 20,
  });
  const waiting = createExcerpt(WaitingQuery, {
    excerpt: (data) => data.waiting,
    topics: ['waits', 'automations'],
    step: 5,
  });
  // All is said to be well only on the word of both lists.
  const both = {
    get data() {
      return unhealthy.data && waiting.data;
    },
    get error() {
      return unhealthy.error ?? waiting.error;
    },
    loading: false,
    refetch: () => unhealthy.refetch().then(() => waiting.refetch()),
  };

  return (
    <Loaded query={both}>
      {() => (
        <section class={styles.panels} aria-label="Needs you">
          <Show when={unhealthy.total > 0}>
            <Card
              flush
              title={`Unhealthy (${unhealthy.total.toLocaleString()})`}
              actions={
                <Button size="sm" variant="ghost" href="/automations?show=unhealthy">
                  By folder
                </Button>
              }
            >
              <ul class="list" aria-label="Unhealthy">
                <For each={unhealthy.rows}>{(automation) => <UnhealthyRow automation={automation} />}</For>
              </ul>
              <LoadMore list={unhealthy} />
            </Card>
          </Show>
          <Show when={waiting.total > 0}>
            <Card title={`Waiting (${waiting.total.toLocaleString()})`}>
              <For each={waiting.rows}>{(row) => <WaitingCard {...row} />}</For>
              <LoadMore list={waiting} />
            </Card>
          </Show>
          <Show when={unhealthy.total + waiting.total === 0 && !props.isQuietWhenWell}>
            <Show when={!both.error} fallback={<ErrorNote error={both.error} />}>
              <Card flush>
                <EmptyState
                  compact
                  icon={CircleCheck}
                  tone="success"
                  title="Nothing needs you"
                  description="No automation is unhealthy, and no run waits for an answer."
                />
              </Card>
            </Show>
          </Show>
        </section>
      )}
    </Loaded>
  );
}

function UnhealthyRow(props: {
  automation: ResultOf<typeof UnhealthyQuery>['unhealthy']['nodes'][number];
}): JSX.Element {
  return (
    <ProblemRow
      problem={props.automation.worstProblem}
      title={
        <a class="row-link" href={hrefOf('automation', props.automation.id)}>
          {props.automation.title}
        </a>
      }
      badges={
        <>
          <Show when={props.automation.state === 'PAUSED'}>
            <Badge icon={Pause}>Paused</Badge>
          </Show>
          <Show when={props.automation.mute}>{(mute) => <MutedBadge mute={mute()} />}</Show>
        </>
      }
      note={
        <>
          <Show when={props.automation.problemCount > 1}>
            <span class="muted small">And {plural(props.automation.problemCount - 1, 'more problem')}</span>
          </Show>
          <Show when={props.automation.mute}>
            {(mute) => <span class="muted small">{muteInWords(mute())}</span>}
          </Show>
        </>
      }
      actions={
        <>
          <IconButton
            size="sm"
            icon={Sparkles}
            label="Investigate"
            href={`/chat?${new URLSearchParams({ investigate: `automation:${props.automation.id}` })}`}
          />
          <Show when={can('AUTHOR')}>
            <MuteButton automation={props.automation} compact />
          </Show>
        </>
      }
    />
  );
}

function WaitingCard(props: ResultOf<typeof WaitingQuery>['waiting']['nodes'][number]): JSX.Element {
  return (
    <Show when={props.wait}>
      {(wait) => (
        <WaitCard
          wait={wait()}
          context={
            <>
              <WaitTitle title={props.title} run={wait().run} />
              <Show when={props.key}>
                <span class={`mono ${styles.key}`}>{props.key}</span>
              </Show>
              <Show when={props.queuedBehind > 0}>
                <Badge tone="warning">{props.queuedBehind.toLocaleString()} queued behind it</Badge>
              </Show>
            </>
          }
        />
      )}
    </Show>
  );
}
