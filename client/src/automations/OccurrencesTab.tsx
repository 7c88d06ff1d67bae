import MessageSquare from 'lucide-solid/icons/message-square';
import { createSignal, For, type JSX, Show } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createLiveList } from '../graphql/live-list.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { WaitFields } from '../runs/fragments.ts';
import { WaitCard } from '../runs/WaitCard.tsx';
import { Switch } from '../ui/Choice.tsx';
import { EmptyState, Loaded } from '../ui/States.tsx';
import { LoadMore } from '../ui/Table.tsx';
import styles from './automations.module.css';
import type { Definition } from './definition.ts';
import { OccurrenceTurn, TurnFields } from './OccurrenceTurn.tsx';
import { OutcomeChart } from './OutcomeChart.tsx';
import type { Summary } from './summary.ts';
import { WebhookHelp } from './WebhookHelp.tsx';

const Occurrences = graphql(
  `
    query Occurrences($id: ID!, $first: Int, $after: String, $onlyFailed: Boolean) {
      automation(id: $id) {
        occurrences(first: $first, after: $after, onlyFailed: $onlyFailed) {
          nodes {
            ...TurnFields
          }
          pageInfo {
            hasNextPage
            endCursor
          }
        }
      }
    }
  `,
  [TurnFields],
);

const OpenWaits = graphql(
  `
    query OpenWaitsOfRun($id: ID!) {
      run(id: $id) {
        id
        waits {
          ...WaitFields
        }
      }
    }
  `,
  [WaitFields],
);

export function OccurrencesTab(props: {
  automation: Summary & Definition & { currentRunId: string | null };
}): JSX.Element {
  const [onlyFailed, setOnlyFailed] = createSignal(false);
  const list = createLiveList(Occurrences, {
    connection: (data) => data.automation?.occurrences,
    variables: () => ({ id: props.automation.id, onlyFailed: onlyFailed() }),
    topics: ['automations', 'waits'],
    pageSize: 20,
  });
  const current = createLiveQuery(OpenWaits, {
    variables: () =>
      props.automation.waiting && props.automation.currentRunId
        ? { id: props.automation.currentRunId }
        : null,
    topics: ['waits'],
  });
  const waits = () => <For each={current.data?.run?.waits}>{(wait) => <WaitCard wait={wait} />}</For>;
  const isCurrent = (turn: { lastRunId: string | null }) =>
    turn.lastRunId !== null && turn.lastRunId === props.automation.currentRunId;

  function emptyText(): { title: string; description?: string } {
    if (onlyFailed()) return { title: 'No occurrence has failed' };
    const { state, missed } = props.automation;
    if (missed || state === 'COMPLETED' || state === 'ARCHIVED') return { title: 'It has no occurrences' };
    return {
      title: 'It has not fired yet',
      description: 'Each occurrence will show here as a question and its answer.',
    };
  }

  return (
    <div class="stack">
      <Show when={props.automation.trigger.kind === 'WEBHOOK' && !props.automation.lastOccurrence}>
        <WebhookHelp automation={props.automation} />
      </Show>
      <Show when={props.automation.lastOccurrence}>
        <OutcomeChart id={props.automation.id} />
        <Switch label="Only failures" checked={onlyFailed()} onChange={setOnlyFailed} />
      </Show>
      {/* A re-run has no turn, and a long queue can push the running turn off the page. */}
      <Show when={!list.data?.some(isCurrent)}>{waits()}</Show>
      <Loaded query={list} empty={<EmptyState icon={MessageSquare} {...emptyText()} />}>
        {(turns) => (
          <ol class={styles.turns} aria-label="Occurrences, newest first">
            <For each={turns()}>
              {(turn) => (
                <OccurrenceTurn turn={turn} retryAt={isCurrent(turn) ? props.automation.retryAt : null}>
                  <Show when={isCurrent(turn)}>{waits()}</Show>
                </OccurrenceTurn>
              )}
            </For>
          </ol>
        )}
      </Loaded>
      <LoadMore list={list} />
    </div>
  );
}
