import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { hrefOf } from '../shell/hrefs.ts';

export const NoticeFields = graphql(`
  fragment NoticeFields on Notification {
    id
    kind
    title
    body
    createdAt
    servers
    muted
    seen
    runId
    wait {
      closedAt
    }
    automation {
      id
      title
    }
  }
`);

export type Notice = ResultOf<typeof NoticeFields>;

export const Notices = graphql(
  `
    query Notices($first: Int, $after: String) {
      notifications(first: $first, after: $after) {
        nodes {
          ...NoticeFields
        }
        pageInfo {
          hasNextPage
          endCursor
        }
      }
    }
  `,
  [NoticeFields],
);

export const MarkSeen = graphql(`
  mutation MarkNoticesSeen($ids: [ID!], $automationId: ID) {
    markNotificationsSeen(ids: $ids, automationId: $automationId)
  }
`);

/** A failure is best understood in its run, and everything else among the automation's turns. */
export function noticeHref({ kind, automation, runId }: Notice): string {
  if (runId && (kind === 'FAILURE' || !automation)) return `/runs/${runId}`;
  return automation ? hrefOf('automation', automation.id) : '/inbox';
}
