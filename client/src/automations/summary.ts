import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { StandingFields } from '../runs/fragments.ts';
import { formatDateTime } from '../ui/format.ts';
import { MuteFields } from './health/fragments.ts';

export const AutomationSummary = graphql(
  `
    fragment AutomationSummary on Automation {
      id
      title
      folder
      access
      state
      health
      worstProblem {
        reason
      }
      mute {
        ...MuteFields
      }
      missed
      cadence
      trigger {
        at
      }
      nextRunAt
      busy
      waiting
      retryAt
      queued
      unseenCount
      workflowId
      lastOccurrence {
        id
        status
        finishedAt
        lastRun {
          ...StandingFields
        }
      }
    }
  `,
  [StandingFields, MuteFields],
);

export type Summary = ResultOf<typeof AutomationSummary>;

/** The server gives the time of a Once trigger in UTC, but it was typed in the person's own zone. */
export function cadenceInOwnZone({ cadence, trigger }: Pick<Summary, 'cadence' | 'trigger'>): string {
  return trigger.at ? `Once at ${formatDateTime(trigger.at)}` : cadence;
}

export const AutomationList = graphql(
  `
    query AutomationList(
      $first: Int
      $after: String
      $states: [AutomationState!]
      $health: [Health!]
      $search: String
    ) {
      automations(first: $first, after: $after, states: $states, health: $health, search: $search) {
        nodes {
          ...AutomationSummary
        }
        pageInfo {
          hasNextPage
          endCursor
        }
      }
    }
  `,
  [AutomationSummary],
);

export const UNARCHIVED: Summary['state'][] = ['ACTIVE', 'PAUSED', 'COMPLETED'];

/** Everything that can change what a summary shows. */
export const SUMMARY_TOPICS = ['automations', 'waits', 'notices'];
