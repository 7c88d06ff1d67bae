import { For, type JSX, Show } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createLiveList } from '../graphql/live-list.ts';
import { WaitFields } from '../runs/fragments.ts';
import { WaitCard } from '../runs/WaitCard.tsx';
import { Section } from '../ui/Page.tsx';
import { LoadMore } from '../ui/Table.tsx';

const OpenWaitsQuery = graphql(
  `
    query OpenWaits($first: Int, $after: String) {
      waits(first: $first, after: $after) {
        nodes {
          ...WaitFields
          run {
            id
            name
          }
        }
        pageInfo {
          hasNextPage
          endCursor
        }
      }
    }
  `,
  [WaitFields],
);

/** Every run's open waits, oldest first, answered in place. Nothing shows while there are none. */
export function OpenWaits(): JSX.Element {
  const waits = createLiveList(OpenWaitsQuery, {
    connection: (data) => data.waits,
    topics: ['waits'],
    pageSize: 4,
  });
  return (
    <Show when={waits.data?.length}>
      <Section title="Waiting for an answer">
        <For each={waits.data}>
          {(wait) => <WaitCard wait={wait} context={<a href={`/runs/${wait.run.id}`}>{wait.run.name}</a>} />}
        </For>
        <LoadMore list={waits} />
      </Section>
    </Show>
  );
}
