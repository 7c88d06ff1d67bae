import { useNavigate, useSearchParams } from '@solidjs/router';
import CalendarClock from 'lucide-solid/icons/calendar-clock';
import Lock from 'lucide-solid/icons/lock';
import Play from 'lucide-solid/icons/play';
import { createEffect, createMemo, createSignal, type JSX, on, Show } from 'solid-js';
import { createStore } from 'solid-js/store';
import { graphql } from '../../graphql/graphql.ts';
import { createLiveQuery } from '../../graphql/live-query.ts';
import { createMutation } from '../../graphql/mutation.ts';
import { can } from '../../graphql/viewer.ts';
import { hrefOf } from '../../shell/hrefs.ts';
import { Button } from '../../ui/Button.tsx';
import { Segmented } from '../../ui/Choice.tsx';
import { Form } from '../../ui/Form.tsx';
import { Page, PageHeader } from '../../ui/Page.tsx';
import { EmptyState, ErrorNote, Loaded } from '../../ui/States.tsx';
import { Create, RunNow } from '../mutations.ts';
import { triggerProblem } from '../triggers/kinds.ts';
import { createWorkflowInputs } from '../workflow-inputs.ts';
import { AutomationFields } from './AutomationFields.tsx';
import { createChoices } from './choices.ts';
import { blankDraft, type Draft, inputOf, prefillOf } from './draft.ts';
import styles from './form.module.css';
import { WhatFields } from './WhatFields.tsx';

const Defaults = graphql(`
  query AutomationDefaults($id: ID!) {
    workflow(id: $id) {
      id
      folder
      automationDefaults
    }
  }
`);

const RunWorkflow = graphql(`
  mutation LaunchWorkflow($commandId: ID!, $workflowId: ID!, $inputs: JSON, $input: String) {
    runWorkflow(commandId: $commandId, workflowId: $workflowId, inputs: $inputs, input: $input) {
      run {
        id
      }
    }
  }
`);

export default function LaunchPage(): JSX.Element {
  const navigate = useNavigate();
  const [params, setParams] = useSearchParams<{ workflow: string; mode: string; prompt: string }>();
  const mode = () => (params.mode === 'automate' ? 'automate' : 'once');
  const [draft, set] = createStore<Draft>({
    ...blankDraft(),
    what: params.prompt && !params.workflow ? 'prompt' : 'workflow',
    workflowId: params.workflow ?? '',
    prompt: params.prompt ?? '',
  });
  const [isEdited, setEdited] = createSignal(false);
  const choices = createChoices();
  const chosen = createLiveQuery(Defaults, {
    variables: () => (draft.workflowId ? { id: draft.workflowId } : null),
  });
  const source = createMemo(() => {
    const workflow = chosen.data?.workflow;
    const initial = (workflow?.automationDefaults as { inputs?: unknown } | null | undefined)?.inputs;
    return workflow ? { workflowId: workflow.id, initial } : undefined;
  });
  const inputs = createWorkflowInputs(
    source,
    () => (mode() === 'automate' && Number(draft.workflowVersion)) || null,
  );
  // One workflow's defaults must not stay behind, perhaps folded away, when another is chosen.
  let beforePrefill: Partial<Draft> = {};
  createEffect(
    on(source, () => {
      const workflow = chosen.data?.workflow;
      if (!workflow) return;
      set(beforePrefill);
      const prefill = { folder: workflow.folder ?? '', ...prefillOf(workflow.automationDefaults) };
      beforePrefill = Object.fromEntries(Object.entries(draft).filter(([name]) => name in prefill));
      set(prefill);
    }),
  );

  const create = createMutation(Create, { inlineError: true });
  const runNow = createMutation(RunNow);
  const runWorkflow = createMutation(RunWorkflow, { inlineError: true });
  const runsWorkflowOnce = () => mode() === 'once' && draft.what === 'workflow';
  const submission = () => (runsWorkflowOnce() ? runWorkflow : create);
  const isBlocked = () =>
    (draft.what === 'workflow' && inputs()?.hasBadInput) ||
    (mode() === 'automate' && Boolean(triggerProblem(draft)));

  async function submit(): Promise<void> {
    const values = inputs()?.values();
    if (runsWorkflowOnce()) {
      const started = await runWorkflow.run({
        workflowId: draft.workflowId,
        inputs: values,
        input: draft.prompt || null,
      });
      if (started) navigate(`/runs/${started.runWorkflow.run.id}`);
      return;
    }
    const isOnce = mode() === 'once';
    const created = await create.run({
      input: isOnce ? { prompt: draft.prompt, agentId: draft.agentId } : inputOf(draft, values),
    });
    const id = created?.createAutomation.automation.id;
    if (id && isOnce) await runNow.run({ id });
    if (id) navigate(hrefOf('automation', id));
  }

  return (
    <Page width="narrow">
      <PageHeader
        title={mode() === 'once' ? 'Run once' : 'New automation'}
        actions={
          can('AUTHOR') && (
            <Segmented
              label="Mode"
              value={mode()}
              onChange={(next) => {
                if (draft.what === 'heartbeat') set('what', 'workflow');
                setParams({ mode: next }, { replace: true });
              }}
              options={[
                { value: 'once', label: 'Run once', icon: Play },
                { value: 'automate', label: 'Automate', icon: CalendarClock },
              ]}
            />
          )
        }
      />
      <Show
        when={can(mode() === 'once' ? 'ACT' : 'AUTHOR')}
        fallback={
          <EmptyState
            icon={Lock}
            title="This needs the operator role, or a grant"
            description="Ask an admin for it."
          />
        }
      >
        <Loaded query={choices}>
          {(loaded) => (
            <Form onSubmit={submit} unsaved={isEdited()} onInput={() => setEdited(true)}>
              <WhatFields draft={draft} set={set} choices={loaded()} inputs={inputs()} purpose={mode()} />
              <Show when={mode() === 'automate'}>
                <AutomationFields
                  draft={draft}
                  set={set}
                  choices={loaded()}
                  notRepeatable={(draft.what === 'workflow' && inputs()?.preview?.notRepeatable) || []}
                />
              </Show>
              <ErrorNote error={submission().error} />
              <div class={`row ${styles.submit}`}>
                <Button
                  type="submit"
                  variant="primary"
                  loading={submission().pending || runNow.pending}
                  disabled={isBlocked()}
                >
                  {mode() === 'once' ? 'Run' : 'Create automation'}
                </Button>
              </div>
            </Form>
          )}
        </Loaded>
      </Show>
    </Page>
  );
}
