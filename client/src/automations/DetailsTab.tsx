import { For, type JSX, Show } from 'solid-js';
import { Dynamic } from 'solid-js/web';
import { graphql } from '../graphql/graphql.ts';
import { createLiveList } from '../graphql/live-list.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { hrefOf } from '../shell/hrefs.ts';
import { JsonView } from '../ui/Code.tsx';
import { formatDateTime, plural, sentenceCase } from '../ui/format.ts';
import { Card, Fact, Facts, Section } from '../ui/Page.tsx';
import { List, ListRow, LoadMore } from '../ui/Table.tsx';
import { RelativeTime } from '../ui/Time.tsx';
import { type Definition, PreviewTrigger } from './definition.ts';
import { draftOf } from './form/draft.ts';
import { cadenceInOwnZone, type Summary } from './summary.ts';
import { kindOf } from './triggers/kinds.ts';

const Revisions = graphql(`
  query AutomationRevisions($id: ID!, $first: Int, $after: String) {
    automation(id: $id) {
      revisions(first: $first, after: $after) {
        nodes {
          revision
          createdAt
          author {
            name
          }
        }
        pageInfo {
          hasNextPage
          endCursor
        }
      }
    }
  }
`);

/** Those with no value are left out. */
function factsOf(automation: Summary & Definition, nextRuns: string[]): [string, string][] {
  const { trigger, retry, maxRuns, stopAt, channels } = automation;
  const facts = {
    Instruction: automation.prompt,
    Trigger: cadenceInOwnZone(automation),
    ...kindOf(trigger).factsOf?.(draftOf(automation)),
    'Next runs': nextRuns.map((at) => formatDateTime(at)).join('\n'),
    Context: sentenceCase(automation.context),
    'Tool approval': automation.toolApproval === 'ASK' ? 'Ask every time' : 'Automatic',
    Retries:
      retry.attempts === 1
        ? 'None'
        : `${retry.attempts} attempts, waiting ${retry.delay} and doubling to at most ${retry.maxDelay}`,
    'Stops after': maxRuns && `${plural(maxRuns, 'run')} (${automation.runsSpent} so far)`,
    'Stops at': stopAt && formatDateTime(stopAt),
    'Expects a success':
      automation.expectSuccessWithin && `Within ${automation.expectSuccessWithin} of the last`,
    'Tells of failure': automation.notifyAfterFailures && `After ${automation.notifyAfterFailures} in a row`,
    'Keeps quiet successes': automation.keepQuietFor && `For ${automation.keepQuietFor}`,
    Skills: automation.skills.join(', '),
    Workspace: automation.workspace && `Shared with ${automation.workspace}`,
    Channels: channels ? channels.join(', ') || 'Only the inbox' : 'The default channels',
    Folder: automation.folder,
    Id: automation.id,
  };
  return Object.entries(facts).flatMap(([label, value]) =>
    value ? [[label, value] as [string, string]] : [],
  );
}

export function DetailsTab(props: { automation: Summary & Definition }): JSX.Element {
  const revisions = createLiveList(Revisions, {
    connection: (data) => data.automation?.revisions,
    variables: () => ({ id: props.automation.id }),
    topics: ['automations'],
    pageSize: 10,
  });
  const preview = createLiveQuery(PreviewTrigger, {
    variables: () => (props.automation.nextRunAt ? { id: props.automation.id, input: {} } : null),
    topics: ['automations'],
  });
  return (
    <div class="stack">
      <Card>
        <Facts>
          <Fact label="Workflow">
            <Show when={props.automation.workflowId} fallback="None: it is a heartbeat monitor">
              {(id) => (
                <>
                  <a href={hrefOf('workflow', id())}>{id()}</a>
                  {props.automation.workflowVersion
                    ? `, pinned to version ${props.automation.workflowVersion}`
                    : ', current version'}
                </>
              )}
            </Show>
          </Fact>
          <For each={factsOf(props.automation, preview.data?.previewTrigger.nextRuns ?? [])}>
            {([label, value]) => (
              <Fact label={label}>
                <span class="prewrap">{value}</span>
              </Fact>
            )}
          </For>
        </Facts>
      </Card>
      <Show when={Object.keys(props.automation.inputs ?? {}).length > 0}>
        <Section title="Inputs">
          <JsonView label="Inputs" value={props.automation.inputs} />
        </Section>
      </Show>
      <Dynamic
        component={kindOf(props.automation.trigger).Help}
        automation={props.automation}
        draft={draftOf(props.automation)}
      />
      <Section title="Revisions">
        <List label="Revisions">
          <For each={revisions.data}>
            {(each) => (
              <ListRow title={`Revision ${each.revision}`} description={each.author?.name ?? 'Watchbill'}>
                <RelativeTime at={each.createdAt} />
              </ListRow>
            )}
          </For>
        </List>
        <LoadMore list={revisions} />
      </Section>
    </div>
  );
}
