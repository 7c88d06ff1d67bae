import CalendarClock from 'lucide-solid/icons/calendar-clock';
import Play from 'lucide-solid/icons/play';
import Workflow from 'lucide-solid/icons/workflow';
import Activity from 'lucide-solid/icons/activity';
import { Card, Page, PageHeader } from '../ui/Page.tsx';
import { Controls } from '../automations/Controls.tsx';
import { List, ListRow, LoadMore } from '../ui/Table.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { useNavigate } from '@solidjs/router';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { NeedsYou } from './NeedsYou.tsx';
import { createWorkflowInputs } from '../automations/workflow-inputs.ts';
import { EmptyState, Loaded, Loading } from '../ui/States.tsx';
import { AutomationSummary, cadenceInOwnZone } from '../automations/summary.ts';
import { RunSummaryFields } from '../runs/fragments.ts';
import { createSignal, For, Show, type JSX } from 'solid-js';
import { InputsForm } from '../runs/InputsForm.tsx';
import { SearchField } from '../ui/Field.tsx';
import { createLiveList } from '../graphql/live-list.ts';
import { hrefOf } from '../shell/hrefs.ts';
import { createMutation } from '../graphql/mutation.ts';
import { RunRow } from '../runs/RunRow.tsx';
import { createLiveQuery } from '../graphql/live-query.ts';
import { Button } from '../ui/Button.tsx';

const Runnable = graphql(`
  query RunnableWorkflows($first: Int, $after: String, $search: String) {
    workflows(first: $first, after: $after, search: $search, runnable: true) {
      nodes {
        id
        name
        description
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);
const RunnableAutomations = graphql(
  `
    query RunnableAutomations($first: Int, $after: String, $search: String) {
      automations(
        first: $first
        after: $after
        search: $search
        states: [ACTIVE, PAUSED, COMPLETED]
        runnable: true
      ) {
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
const OwnRuns = graphql(
  `
    query OwnRuns {
      runs(first: 10, mine: true) {
        nodes {
          ...RunSummaryFields
        }
      }
    }
  `,
  [RunSummaryFields],
);
const RunWorkflow = graphql(`
  mutation RunFromHome($commandId: ID!, $workflowId: ID!, $inputs: JSON) {
    runWorkflow(commandId: $commandId, workflowId: $workflowId, inputs: $inputs) {
      run {
        id
      }
    }
  }
`);

type Task = ResultOf<typeof Runnable>['workflows']['nodes'][number];

/** For someone who has only grants: what they can run, and what came of it. */
export default function MemberHome(): JSX.Element {
  const [search, setSearch] = createSignal('');
  const variables = () => ({ search: search() });
  const workflows = createLiveList(Runnable, {
    connection: (data) => data.workflows,
    variables,
    topics: ['workflows', 'rights'],
  });
  const automations = createLiveList(RunnableAutomations, {
    connection: (data) => data.automations,
    variables,
    topics: ['automations', 'rights'],
  });
  const runs = createLiveQuery(OwnRuns, { topics: ['runs', 'rights'] });
  const [chosen, setChosen] = createSignal<Task>();
  const count = () => (workflows.data?.length ?? 0) + (automations.data?.length ?? 0);

  return (
    <Page width="narrow">
      <PageHeader title="Home" description="What you can run, and your own runs." />
      <NeedsYou isQuietWhenWell />
      <Show when={count() > 8 || search()}>
        <SearchField label="Find a task" value={search()} onChange={setSearch} />
      </Show>
      <Loaded query={workflows}>
        {(rows) => (
          <Show
            when={count() > 0}
            fallback={
              <EmptyState
                icon={Play}
                title={search() ? 'Nothing matches' : 'Nothing to run yet'}
                description={!search() && 'An admin can grant you the right to run what is in a folder.'}
              />
            }
          >
            <List label="What you can run">
              <For each={rows()}>
                {(task) => (
                  <ListRow
                    title={task.name}
                    description={task.description}
                    leading={<Workflow size={17} class="muted" />}
                  >
                    <Button
                      size="sm"
                      icon={Play}
                      aria-label={`Run ${task.name}`}
                      onClick={() => setChosen(task)}
                    >
                      Run
                    </Button>
                  </ListRow>
                )}
              </For>
              <For each={automations.data}>
                {(automation) => (
                  <ListRow
                    title={automation.title}
                    href={hrefOf('automation', automation.id)}
                    description={cadenceInOwnZone(automation)}
                    leading={<CalendarClock size={17} class="muted" />}
                  >
                    <Controls automation={automation} compact />
                  </ListRow>
                )}
              </For>
            </List>
            <LoadMore list={workflows.hasMore ? workflows : automations} />
          </Show>
        )}
      </Loaded>
      <Card flush title="Your runs">
        <Loaded
          query={{ ...runs, data: runs.data?.runs.nodes }}
          empty={<EmptyState compact icon={Activity} tone="neutral" title="You have not run anything yet" />}
        >
          {(rows) => (
            <List label="Your runs">
              <For each={rows()}>{(run) => <RunRow run={run} />}</For>
            </List>
          )}
        </Loaded>
      </Card>
      <Show when={chosen()} keyed>
        {(task) => <TaskDialog task={task} onClose={() => setChosen()} />}
      </Show>
    </Page>
  );
}

function TaskDialog(props: { task: Task; onClose: () => void }): JSX.Element {
  const navigate = useNavigate();
  const source = { workflowId: props.task.id, initial: undefined };
  const inputs = createWorkflowInputs(
    () => source,
    () => null,
  );
  const launch = createMutation(RunWorkflow, { inlineError: true });

  async function run(): Promise<void> {
    const started = await launch.run({ workflowId: props.task.id, inputs: inputs()?.values() });
    if (started) navigate(`/runs/${started.runWorkflow.run.id}`);
  }

  return (
    <Dialog
      title={props.task.name}
      description={props.task.description ?? undefined}
      submitLabel="Run"
      submitDisabled={!inputs()?.form.isValid()}
      pending={launch.pending}
      error={launch.error ?? inputs()?.error}
      onSubmit={run}
      onClose={props.onClose}
    >
      <Show when={inputs()} keyed fallback={<Loading />}>
        {({ form }) => <InputsForm form={form} />}
      </Show>
    </Dialog>
  );
}
