import { graphql, type ResultOf } from '../graphql/graphql.ts';

export const AutomationDefinition = graphql(`
  fragment AutomationDefinition on Automation {
    id
    title
    folder
    etag
    revision
    workflowId
    workflowVersion
    prompt
    inputs
    hasWebhookSecret
    context
    toolApproval
    maxRuns
    runsSpent
    stopAt
    skills
    workspace
    channels
    keepQuietFor
    expectSuccessWithin
    notifyAfterFailures
    retry {
      attempts
      delay
      maxDelay
    }
    trigger {
      kind
      input
    }
  }
`);

export type Definition = ResultOf<typeof AutomationDefinition>;

export const DefinitionQuery = graphql(
  `
    query DefinitionOfAutomation($id: ID!) {
      automation(id: $id) {
        ...AutomationDefinition
      }
    }
  `,
  [AutomationDefinition],
);

export const PreviewTrigger = graphql(`
  query PreviewTrigger($input: AutomationInput!, $id: ID) {
    previewTrigger(input: $input, id: $id) {
      cadence
      paused
      nextRuns
    }
  }
`);

export function webhookAddress(id: string): string {
  return `${location.origin}/hooks/${encodeURIComponent(id)}`;
}
