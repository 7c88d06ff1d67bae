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
    retry {
      attempts
      delay
      maxDelay
    }
    trigger {
      kind
      every
      startAt
      at
      times
      weekdays
      daysOfMonth
      timeZone
      type
      skillId
      cooldown
      whenBusy
      when
      dedupeKey
      maxAge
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

export function webhookAddress(id: string): string {
  return `${location.origin}/hooks/${encodeURIComponent(id)}`;
}
