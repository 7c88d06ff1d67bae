import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { createLiveList, type LiveList } from '../graphql/live-list.ts';
import { WaitFields } from '../runs/fragments.ts';

const OpenWaits = graphql(
  `
    query OpenWaits($first: Int, $after: String) {
      waits(first: $first, after: $after, answerable: true) {
        nodes {
          ...WaitFields
          title
          run {
            id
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

/** The open waits that this person can answer. */
export function createOpenWaits(
  pageSize: number,
): LiveList<ResultOf<typeof OpenWaits>['waits']['nodes'][number]> {
  return createLiveList(OpenWaits, {
    connection: (data) => data.waits,
    topics: ['waits', 'rights'],
    pageSize,
  });
}
