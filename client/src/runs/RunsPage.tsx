import { useSearchParams } from '@solidjs/router';
import Activity from 'lucide-solid/icons/activity';
import SearchX from 'lucide-solid/icons/search-x';
import SquareTerminal from 'lucide-solid/icons/square-terminal';
import X from 'lucide-solid/icons/x';
import { For, type JSX, Show } from 'solid-js';
import { createLiveList } from '../graphql/live-list.ts';
import { can } from '../graphql/viewer.ts';
import { Button } from '../ui/Button.tsx';
import { createDebounced } from '../ui/debounce.ts';
import { type Option, SearchField, Select } from '../ui/Field.tsx';
import { Page, PageHeader } from '../ui/Page.tsx';
import { EmptyState, Loaded } from '../ui/States.tsx';
import { STATUSES } from '../ui/Status.tsx';
import { List, LoadMore } from '../ui/Table.tsx';
import { createWorkflowOptions } from '../workflows/workflow-options.ts';
import { RunsQuery, type RunSummary } from './fragments.ts';
import { RunRow } from './RunRow.tsx';
import styles from './RunsPage.module.css';
import { SOURCE_WORDS } from './words.ts';

const RUN_STATUSES = ['QUEUED', 'RUNNING', 'WAITING', 'SUCCEEDED', 'FAILED', 'CANCELLED'] as const;
const SOURCES = Object.keys(SOURCE_WORDS) as RunSummary['source'][];

const STATUS_OPTIONS: Option[] = [
  { value: '', label: 'Any status' },
  ...RUN_STATUSES.map((value) => ({ value, label: STATUSES[value].word })),
];
const SOURCE_OPTIONS: Option[] = [
  { value: '', label: 'Any source' },
  ...SOURCES.map((value) => ({ value, label: SOURCE_WORDS[value] })),
];

type Filter = 'search' | 'status' | 'source' | 'workflow' | 'script' | 'automation';

export default function RunsPage(): JSX.Element {
  const [filters, setFilters] = useSearchParams<Record<Filter, string>>();
  const filterBy = (name: Filter) => (value: string) => setFilters({ [name]: value }, { replace: true });
  const search = createDebounced(() => filters.search?.trim());
  const workflows = createWorkflowOptions();
  const runs = createLiveList(RunsQuery, {
    connection: (data) => data.runs,
    topics: ['runs'],
    variables: () => ({
      search: search(),
      statuses: filters.status
        ? RUN_STATUSES.filter((status) => status === filters.status?.toUpperCase())
        : null,
      source: SOURCES.find((source) => source === filters.source?.toUpperCase()),
      workflowId: filters.workflow,
      scriptId: filters.script,
      automationId: filters.automation,
    }),
  });

  return (
    <Page>
      <PageHeader
        title="Runs"
        description="Every execution of a workflow or script, newest first."
        actions={
          <Show when={can('CONNECT')}>
            <Button icon={SquareTerminal} href="/exec">
              Run a command
            </Button>
          </Show>
        }
      />
      <div class={styles.filters}>
        <SearchField
          label="Search runs"
          placeholder="Search by name, error or run id"
          value={filters.search ?? ''}
          onChange={filterBy('search')}
        />
        <Select
          label="Status"
          hideLabel
          options={STATUS_OPTIONS}
          value={filters.status ?? ''}
          onChange={filterBy('status')}
        />
        <Select
          label="Source"
          hideLabel
          options={SOURCE_OPTIONS}
          value={filters.source ?? ''}
          onChange={filterBy('source')}
        />
        <Select
          label="Workflow"
          hideLabel
          options={[{ value: '', label: 'Any workflow' }, ...(workflows() ?? [])]}
          value={filters.workflow ?? ''}
          onChange={filterBy('workflow')}
        />
        <For each={(['script', 'automation'] as const).filter((name) => filters[name])}>
          {(name) => (
            <Button icon={X} title="Remove this filter" onClick={() => filterBy(name)('')}>
              Only the {name} {filters[name]}
            </Button>
          )}
        </For>
      </div>
      <Loaded query={runs} empty={<NoRuns isFiltered={Object.keys(filters).length > 0} />}>
        {(rows) => (
          <List label="Runs">
            <For each={rows()}>{(run) => <RunRow run={run} />}</For>
          </List>
        )}
      </Loaded>
      <LoadMore list={runs} />
    </Page>
  );
}

function NoRuns(props: { isFiltered: boolean }): JSX.Element {
  return (
    <Show
      when={props.isFiltered}
      fallback={
        <EmptyState
          icon={Activity}
          title="No runs yet"
          description="Run a workflow or a script, and it shows here as it happens."
        >
          <Button variant="primary" href="/workflows">
            Choose a workflow
          </Button>
        </EmptyState>
      }
    >
      <EmptyState icon={SearchX} tone="neutral" title="No run matches">
        <Button href="/runs">Clear the filters</Button>
      </EmptyState>
    </Show>
  );
}
