import { useParams, useSearchParams } from '@solidjs/router';
import { createEffect, createMemo, type JSX, Match, on, Show, Switch } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { createMutation } from '../graphql/mutation.ts';
import { MarkSeen } from '../notices/notices.ts';
import { NotFound } from '../shell/PageBoundary.tsx';
import { Page, PageHeader } from '../ui/Page.tsx';
import { Callout, Loaded } from '../ui/States.tsx';
import { Tabs } from '../ui/Tabs.tsx';
import { BrokenAutomations } from '../editing/BrokenAutomations.tsx';
import { CONTROLS } from './control-looks.ts';
import { Controls } from './Controls.tsx';
import { AutomationDefinition } from './definition.ts';
import { DetailsTab } from './DetailsTab.tsx';
import { muteInWords } from './health/ProblemRow.tsx';
import { ProblemsCard } from './health/ProblemsCard.tsx';
import { OccurrencesTab } from './OccurrencesTab.tsx';
import { NextRun, StateBadges } from './StateBadges.tsx';
import { AutomationSummary, cadenceInOwnZone, SUMMARY_TOPICS } from './summary.ts';
import { SuppressedTab } from './SuppressedTab.tsx';
import { WorkspaceTab } from './WorkspaceTab.tsx';
import { kindOf } from './triggers/kinds.ts';
import { ManagedNotice } from '../editing/ManagedNotice.tsx';

const AutomationQuery = graphql(
  `
    query AutomationPage($id: ID!) {
      automation(id: $id) {
        ...AutomationSummary
        ...AutomationDefinition
        currentRunId
      }
    }
  `,
  [AutomationSummary, AutomationDefinition],
);

const Misfits = graphql(`
  query AutomationsThatDoNotFit($id: ID!) {
    workflow(id: $id) {
      brokenAutomations {
        id
        title
        message
      }
    }
  }
`);

export default function AutomationPage(): JSX.Element {
  const params = useParams<{ id: string }>();
  const [search, setSearch] = useSearchParams<{ tab: string }>();
  const id = () => decodeURIComponent(params.id);
  const page = createLiveQuery(AutomationQuery, { variables: () => ({ id: id() }), topics: SUMMARY_TOPICS });
  const misfits = createLiveQuery(Misfits, {
    variables: () => (page.data?.automation?.workflowId ? { id: page.data.automation.workflowId } : null),
    topics: ['workflows'],
  });
  const broken = () => misfits.data?.workflow?.brokenAutomations.filter((other) => other.id === id()) ?? [];
  const takesArrivals = () =>
    Boolean(page.data?.automation && 'dedupeKey' in kindOf(page.data.automation.trigger).blank);

  // Opening the page counts as having seen its news. What arrives later stays new: the tab may be unattended.
  const markSeen = createMutation(MarkSeen, { inlineError: true });
  const openedId = createMemo(() => page.data?.automation?.id);
  createEffect(
    on(openedId, (automationId) => {
      if (page.data?.automation?.unseenCount) void markSeen.run({ automationId });
    }),
  );

  return (
    <Loaded query={page}>
      {(data) => (
        <Show when={data().automation} fallback={<NotFound what="automation" />}>
          {(automation) => (
            <Page>
              <PageHeader
                title={automation().title}
                crumbs={[{ label: 'Automations', href: '/automations' }]}
                badge={<StateBadges automation={automation()} />}
                description={
                  <>
                    {cadenceInOwnZone(automation())}
                    <Show when={automation().nextRunAt}>
                      {' '}
                      · Next run: <NextRun automation={automation()} />
                    </Show>
                  </>
                }
                actions={<Controls automation={automation()} />}
              />
              <ManagedNotice kind="automation" id={automation().id} />
              <Show when={automation().missed && automation().state !== 'ARCHIVED'}>
                <Callout tone="warning" title="It has not run at its time, and no run is planned">
                  That time passed while it was paused, or lies beyond one of its limits. Use Run now, or edit
                  it to set a new time.
                </Callout>
              </Show>
              <Show when={automation().mute}>
                {(mute) => (
                  <Callout icon={CONTROLS.mute.icon} tone="neutral">
                    {muteInWords(mute())}
                  </Callout>
                )}
              </Show>
              <ProblemsCard id={id()} />
              <BrokenAutomations automations={broken()} />
              <Tabs
                label="Automation"
                value={search.tab ?? 'occurrences'}
                onChange={(tab) => setSearch({ tab }, { replace: true })}
                tabs={[
                  { value: 'occurrences', label: 'Occurrences' },
                  { value: 'workspace', label: CONTROLS.workspace.label },
                  ...(takesArrivals() ? [{ value: 'suppressed', label: 'Suppressed' }] : []),
                  { value: 'details', label: 'Details' },
                ]}
              >
                <Switch fallback={<OccurrencesTab automation={automation()} />}>
                  <Match when={search.tab === 'workspace'}>
                    <WorkspaceTab id={id()} />
                  </Match>
                  <Match when={search.tab === 'suppressed'}>
                    <SuppressedTab id={id()} />
                  </Match>
                  <Match when={search.tab === 'details'}>
                    <DetailsTab automation={automation()} />
                  </Match>
                </Switch>
              </Tabs>
            </Page>
          )}
        </Show>
      )}
    </Loaded>
  );
}
