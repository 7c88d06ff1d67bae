import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { createLiveList, type LiveList } from '../graphql/live-list.ts';
import { WaitFields } from '../runs/fragments.ts';

const OpenWaits = graphql(
  `
    query OpenWaits($first: Int, $after: String) {
      waits(first: $first, after: $after) {
        nodes {
          ...WaitFields
          run {
            id
            name
            automationTitle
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

/** The open waits of every run, whether or not an automation started it. */
export function createOpenWaits(
  pageSize: number,
): LiveList<ResultOf<typeof OpenWaits>['waits']['nodes'][number]> {
  return createLiveList(OpenWaits, { connection: (data) => data.waits, topics: ['waits'], pageSize });
}
