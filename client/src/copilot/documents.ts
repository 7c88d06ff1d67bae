import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { PreviewFields, StandingFields } from '../runs/fragments.ts';

export const RunSummary = graphql(
  `
    fragment ChatRun on Run {
      id
      name
      ...StandingFields
      createdAt
      startedAt
      finishedAt
      rerunOf
      scriptId
      failedPath
      error {
        code
        message
      }
    }
  `,
  [StandingFields],
);

const EntryFields = graphql(
  `
    fragment ChatEntry on ThreadEntry {
      __typename
      id
      position
      ... on PersonMessage {
        text
      }
      ... on CopilotMessage {
        text
        streaming
      }
      ... on ToolActivity {
        summary
        running
        error {
          code
          message
        }
      }
      ... on ThreadNote {
        text
        error {
          code
          message
        }
      }
      ... on PreviewCard {
        workflowId
        preview {
          ...PreviewFields
        }
      }
      ... on ProposalCard {
        proposal {
          id
          status
          fixesRun {
            id
            name
            createdAt
            inputs
          }
          changes {
            kind
            subjectId: id
            isNew
            diff
            secretUses {
              source
              destination
            }
          }
          brokenAutomations {
            id
            title
            message
          }
          affectedAutomations {
            id
            title
            state
          }
        }
      }
      ... on OfferCard {
        offer {
          id
          status
          summary
          reason
          source
          sudo
          servers
          expiresAt
          preview {
            inputs
            ...PreviewFields
          }
        }
      }
      ... on RunCard {
        run {
          ...ChatRun
        }
      }
      ... on HistoryCard {
        runs {
          ...ChatRun
        }
      }
    }
  `,
  [PreviewFields, RunSummary],
);

const ThreadFields = graphql(
  `
    fragment ChatThread on Thread {
      id
      title
      mode
      busy
      mcpTokenName
      automation {
        id
        title
      }
      pendingIntent {
        id
        expiresAt
        preview {
          ...PreviewFields
          derived {
            path
            name
            template
          }
        }
      }
    }
  `,
  [PreviewFields],
);

export const ThreadPage = graphql(
  `
    query ThreadPage($id: ID!, $after: String) {
      thread(id: $id) {
        ...ChatThread
        revision
        entries(first: 100, after: $after) {
          nodes {
            ...ChatEntry
          }
          pageInfo {
            hasNextPage
            endCursor
          }
        }
      }
    }
  `,
  [ThreadFields, EntryFields],
);

export const ThreadChanged = graphql(
  `
    subscription ThreadChanged($id: ID!, $after: Int) {
      threadChanged(threadId: $id, after: $after) {
        revision
        thread {
          ...ChatThread
        }
        entries {
          ...ChatEntry
        }
      }
    }
  `,
  [ThreadFields, EntryFields],
);

export type Thread = ResultOf<typeof ThreadFields>;
export type Mode = Thread['mode'];
export type Entry = ResultOf<typeof EntryFields>;
export type EntryOf<Name extends Entry['__typename']> = Extract<Entry, { __typename: Name }>;
export type Run = ResultOf<typeof RunSummary>;
