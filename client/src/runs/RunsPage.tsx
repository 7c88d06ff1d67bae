import Lock from 'lucide-solid/icons/lock';
import { useSearchParams } from '@solidjs/router';
import Activity from 'lucide-solid/icons/activity';
import SearchX from 'lucide-solid/icons/search-x';
import SquareTerminal from 'lucide-solid/icons/square-terminal';
import X from 'lucide-solid/icons/x';
import { createSignal, createUniqueId, For, Show, type JSX } from 'solid-js';
import { createLiveList } from '../graphql/live-list.ts';
import { can } from '../graphql/viewer.ts';
import { Button } from '../ui/Button.tsx';
import { createDebounced } from '../ui/debounce.ts';
import { SearchField, Select, TextField, type Option } from '../ui/Field.tsx';
import { Page, PageHeader } from '../ui/Page.tsx';
import { EmptyState, Loaded } from '../ui/States.tsx';
import { STATUSES } from '../ui/Status.tsx';
import { List, LoadMore } from '../ui/Table.tsx';
import { createWorkflowOptions } from '../choosing/workflow-options.ts';
import { RunsQuery, type RunSummary } from './fragments.ts';
import { RunRow } from './RunRow.tsx';
import styles from './RunsPage.module.css';
import { SOURCE_WORDS } from './words.ts';
import { createLiveRead } from '../graphql/live-query.ts';
import { findChoices } from '../choosing/choices.ts';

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

type Filter =
  | 'search'
  | 'status'
  | 'source'
  | 'workflow'
  | 'script'
  | 'automation'
  | 'server'
  | 'from'
  | 'to';

/** The start of a day in the browser's zone, or of the one after it. */
function startOf(day: string | undefined, daysLater = 0): string | undefined {
  const start = new Date(`${day}T00:00`);
  start.setDate(start.getDate() + daysLater);
  return start.toJSON() ?? undefined;
}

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
      server: filters.server,
      since: startOf(filters.from),
      until: startOf(filters.to, 1),
    }),
  });

  return (
    <Page>
      <PageHeader
        title="Runs"
        description="Every execution of a workflow or script, newest first."
        actions={
          <>
            <Button icon={Lock} href="/locks">
              Locks
            </Button>
            <Show when={can('CONNECT')}>
              <Button icon={SquareTerminal} href="/exec">
                Run a command
              </Button>
            </Show>
          </>
        }
      />
      <div class={styles.filters}>
        <SearchField
          label="Search runs"
          placeholder="Search by name, error, failed server or id"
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
        <ServerFilter value={filters.server ?? ''} onChange={filterBy('server')} />
        <div class={`row ${styles.days}`}>
          <TextField
            label="From"
            hideLabel
            type="date"
            value={filters.from ?? ''}
            onChange={filterBy('from')}
          />
          <span class="muted">to</span>
          <TextField label="To" hideLabel type="date" value={filters.to ?? ''} onChange={filterBy('to')} />
        </div>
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

/** Half a name is no server, so it applies once it is chosen or left. */
function ServerFilter(props: { value: string; onChange: (server: string) => void }): JSX.Element {
  const [typed, setTyped] = createSignal<string>();
  const choices = createLiveRead((search: string) => findChoices('server', search), {
    variables: () => typed() ?? null,
    keepPrevious: true,
  });
  const list = createUniqueId();
  function apply(): void {
    props.onChange(typed()?.trim() ?? props.value);
  }
  function type(text: string): void {
    setTyped(text);
    if (text === '' || choices.data?.some(({ value }) => value === text)) apply();
  }
  return (
    <>
      <TextField
        label="Server"
        hideLabel
        placeholder="Any server"
        list={list}
        value={typed() ?? props.value}
        onChange={type}
        onBlur={apply}
        onKeyDown={({ key }) => key === 'Enter' && apply()}
      />
      <datalist id={list}>
        <For each={choices.data}>{({ value }) => <option value={value} />}</For>
      </datalist>
    </>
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
