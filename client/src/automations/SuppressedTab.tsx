import BellOff from 'lucide-solid/icons/bell-off';
import { For, type JSX } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createLiveList } from '../graphql/live-list.ts';
import { EmptyState, Loaded } from '../ui/States.tsx';
import { List, ListRow, LoadMore } from '../ui/Table.tsx';
import { RelativeTime } from '../ui/Time.tsx';

const Suppressions = graphql(`
  query Suppressions($id: ID!, $first: Int, $after: String) {
    automation(id: $id) {
      suppressions(first: $first, after: $after) {
        nodes {
          id
          reason
          cause
          detail
          at
        }
        pageInfo {
          hasNextPage
          endCursor
        }
      }
    }
  }
`);

const REASONS = {
  BUSY: 'It came during a run',
  COOLDOWN: 'It came during the cooldown',
  QUEUE_FULL: 'The queue was full',
  LOOP: 'It descended from this automation',
  CHAIN_TOO_LONG: 'It came through five automations',
  FILTER_ERROR: 'The filter failed on it',
};

export function SuppressedTab(props: { id: string }): JSX.Element {
  const list = createLiveList(Suppressions, {
    connection: (data) => data.automation?.suppressions,
    variables: () => ({ id: props.id }),
    topics: ['automations'],
  });
  return (
    <Loaded
      query={list}
      empty={
        <EmptyState
          icon={BellOff}
          title="Nothing was suppressed"
          description="What matches the trigger but does not fire it is listed here, with the reason."
        />
      }
    >
      {(suppressions) => (
        <div class="stack">
          <List label="Suppressed">
            <For each={suppressions()}>
              {(each) => (
                <ListRow
                  title={REASONS[each.reason]}
                  description={[each.cause, each.detail].filter(Boolean).join(' · ')}
                >
                  <RelativeTime at={each.at} />
                </ListRow>
              )}
            </For>
          </List>
          <LoadMore list={list} />
        </div>
      )}
    </Loaded>
  );
}
