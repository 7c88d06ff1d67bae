import { graphql, type ResultOf } from '../graphql/graphql.ts';

export const StandingFields = graphql(`
  fragment StandingFields on Run {
    status
    toleratedFailures
    toleratedOutOf
    cleaningUp
    resolvedAt
    failedCleanups {
      path
      error {
        message
      }
    }
  }
`);

export const WaitFields = graphql(`
  fragment WaitFields on Wait {
    id
    kind
    path
    message
    payload
    approval
    createdAt
  }
`);

export const PreviewFields = graphql(`
  fragment PreviewFields on RunPreview {
    name
    nodeCount
    ready
    kept
    toRun
    earlierAnswers {
      path
      answeredBy
      answeredAt
      askedAgainBecause
    }
    blockers {
      code
      message
    }
    targets {
      path
      field
      servers
      credentials
      timeout
      decidedAtRunTime
    }
    fields {
      id
      type
      label
      description
      options
      pattern
      min
      max
      value
      missing
      problem
      destinations
    }
  }
`);

export const RunSummaryFields = graphql(
  `
    fragment RunSummaryFields on Run {
      id
      name
      access
      ...StandingFields
      source
      workflowId
      scriptId
      automationId
      createdAt
      startedAt
      finishedAt
      failedPath
      error {
        code
        message
      }
      owner {
        id
        name
      }
    }
  `,
  [StandingFields],
);

export const RunsQuery = graphql(
  `
    query Runs(
      $first: Int
      $after: String
      $statuses: [RunStatus!]
      $source: RunSource
      $search: String
      $workflowId: ID
      $scriptId: ID
      $automationId: ID
      $server: String
      $since: DateTime
      $until: DateTime
    ) {
      runs(
        first: $first
        after: $after
        statuses: $statuses
        source: $source
        search: $search
        workflowId: $workflowId
        scriptId: $scriptId
        automationId: $automationId
        server: $server
        since: $since
        until: $until
      ) {
        nodes {
          ...RunSummaryFields
        }
        pageInfo {
          hasNextPage
          endCursor
        }
      }
    }
  `,
  [RunSummaryFields],
);

export type Wait = ResultOf<typeof WaitFields>;
export type Preview = ResultOf<typeof PreviewFields>;
export type RunSummary = ResultOf<typeof RunSummaryFields>;
