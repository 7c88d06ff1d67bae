import { useSearchParams } from '@solidjs/router';
import CalendarClock from 'lucide-solid/icons/calendar-clock';
import Folder from 'lucide-solid/icons/folder';
import Plus from 'lucide-solid/icons/plus';
import { createMemo, For, type JSX, Show } from 'solid-js';
import { createLiveList } from '../graphql/live-list.ts';
import { hrefOf } from '../shell/hrefs.ts';
import { Segmented } from '../ui/Choice.tsx';
import { SearchField } from '../ui/Field.tsx';
import { Page, PageHeader } from '../ui/Page.tsx';
import { EmptyState, Loaded } from '../ui/States.tsx';
import { Status } from '../ui/Status.tsx';
import { type Column, LoadMore, Table } from '../ui/Table.tsx';
import { RelativeTime } from '../ui/Time.tsx';
import styles from './automations.module.css';
import { ControlButton } from './ControlButton.tsx';
import { Controls } from './Controls.tsx';
import { UNHEALTHY } from './health/fragments.ts';
import { NewAutomationButton } from './NewAutomationButton.tsx';
import { NewBadge, NextRun, StateBadges } from './StateBadges.tsx';
import { AutomationList, cadenceInOwnZone, type Summary, SUMMARY_TOPICS, UNARCHIVED } from './summary.ts';
import { can } from '../graphql/viewer.ts';
import { Button } from '../ui/Button.tsx';

const COLUMNS: Column<Summary>[] = [
  {
    header: 'Automation',
    cell: (automation) => (
      <div class={styles.name}>
        <div class="row wrap">
          <a class="row-link" href={hrefOf('automation', automation.id)}>
            {automation.title}
          </a>
          <span class="hide-on-phone">
            <NewBadge automation={automation} />
          </span>
        </div>
        <div class="muted">{cadenceInOwnZone(automation)}</div>
        <Show when={automation.worstProblem}>
          {(problem) => <div class={`small ${styles.reason}`}>{problem().reason}</div>}
        </Show>
        <div class={`only-on-phone row wrap ${styles.badges}`}>
          <StateBadges automation={automation} />
          <NewBadge automation={automation} />
        </div>
      </div>
    ),
  },
  {
    header: 'State',
    width: '16%',
    hideOnPhone: true,
    cell: (automation) => <StateBadges automation={automation} />,
  },
  {
    header: 'Next run',
    width: '13%',
    hideOnPhone: true,
    cell: (automation) => <NextRun automation={automation} />,
  },
  {
    header: 'Last result',
    width: '21%',
    hideOnPhone: true,
    cell: (automation) => (
      <Show when={automation.lastOccurrence} fallback={<span class="muted">Not run yet</span>}>
        {(last) => (
          <span class="row wrap">
            <Status status={last().status} detail={last().lastRun} />
            <span class="muted">
              <RelativeTime at={last().finishedAt ?? ''} />
            </span>
          </span>
        )}
      </Show>
    ),
  },
  {
    header: 'Controls',
    hideHeader: true,
    align: 'end',
    width: '124px',
    cell: (automation) => (
      <div class={`row ${styles.icons}`}>
        <Controls automation={automation} compact />
        <ControlButton
          name="workspace"
          class="hide-on-phone"
          compact
          href={hrefOf('automation', automation.id, '?tab=workspace')}
        />
      </div>
    ),
  },
];

export default function AutomationsPage(): JSX.Element {
  const [params, setParams] = useSearchParams<{ search: string; show: string }>();
  const view = () => (params.show === 'archived' || params.show === 'unhealthy' ? params.show : '');
  const list = createLiveList(AutomationList, {
    connection: (data) => data.automations,
    variables: () => ({
      search: params.search,
      states: view() === 'archived' ? ['ARCHIVED' as const] : UNARCHIVED,
      health: view() === 'unhealthy' ? UNHEALTHY : null,
    }),
    topics: SUMMARY_TOPICS,
  });
  const byFolder = createMemo(() => Map.groupBy(list.data ?? [], ({ folder }) => folder ?? ''));

  const newButton = () => <NewAutomationButton variant="primary" icon={Plus} />;

  return (
    <Page>
      <PageHeader
        title="Automations"
        description="They run by themselves, and speak only when they need you."
        actions={
          <>
            <Show when={can('AUTHOR')}>
              <Button href="/import/crontab">Import a crontab</Button>
            </Show>
            {newButton()}
          </>
        }
      />
      <div class="row wrap">
        <SearchField
          class="grow"
          label="Search automations"
          value={params.search ?? ''}
          onChange={(search) => setParams({ search }, { replace: true })}
        />
        <Segmented
          label="Show"
          value={view()}
          onChange={(show) => setParams({ show })}
          options={[
            { value: '', label: 'Current' },
            { value: 'unhealthy', label: 'Unhealthy' },
            { value: 'archived', label: 'Archived' },
          ]}
        />
      </div>
      <Loaded
        query={list}
        empty={
          <Show
            when={!params.search && !view()}
            fallback={
              <EmptyState
                icon={CalendarClock}
                title={params.search ? 'No automation matches' : `Nothing is ${view()}`}
              />
            }
          >
            <EmptyState
              icon={CalendarClock}
              title="No automations yet"
              description="Put a workflow, or just a prompt, on a schedule, an event or a webhook."
            >
              {newButton()}
            </EmptyState>
          </Show>
        }
      >
        {() => (
          <For each={[...byFolder().keys()]}>
            {(folder) => (
              <section class="stack-sm">
                <Show when={folder || byFolder().size > 1}>
                  <h2 class={`row ${styles.folder}`}>
                    <Folder size={14} />
                    {folder || 'No folder'}
                  </h2>
                </Show>
                <Table
                  label={folder ? `Automations in ${folder}` : 'Automations'}
                  rows={byFolder().get(folder) ?? []}
                  columns={COLUMNS}
                />
              </section>
            )}
          </For>
        )}
      </Loaded>
      <LoadMore list={list} />
    </Page>
  );
}
