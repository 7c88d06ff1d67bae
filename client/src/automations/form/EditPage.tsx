import { useNavigate, useParams } from '@solidjs/router';
import { createEffect, createMemo, createSignal, type JSX, Show, untrack } from 'solid-js';
import { unwrap } from 'solid-js/store';
import { createEditForm } from '../../editing/edit-form.tsx';
import { type Fields, fieldsOf } from '../../graph/data.ts';
import { query } from '../../graphql/client.ts';
import { createLiveQuery } from '../../graphql/live-query.ts';
import { can } from '../../graphql/viewer.ts';
import { hrefOf } from '../../shell/hrefs.ts';
import { NotFound } from '../../shell/PageBoundary.tsx';
import { Button } from '../../ui/Button.tsx';
import { Form } from '../../ui/Form.tsx';
import { Page, PageHeader } from '../../ui/Page.tsx';
import { ErrorNote, Loaded } from '../../ui/States.tsx';
import { type Definition, DefinitionQuery } from '../definition.ts';
import { Revise } from '../mutations.ts';
import { triggerProblem } from '../triggers/kinds.ts';
import { createWorkflowInputs } from '../workflow-inputs.ts';
import { AutomationFields } from './AutomationFields.tsx';
import { createChoices } from './choices.ts';
import { type Draft, draftOf, inputOf } from './draft.ts';
import styles from './form.module.css';
import { WhatFields } from './WhatFields.tsx';
import { ManagedNotice } from '../../editing/ManagedNotice.tsx';

export default function EditPage(): JSX.Element {
  const params = useParams<{ id: string }>();
  // Not live: the form keeps the revision that it began with, and the server refuses it if that has gone stale.
  const saved = createLiveQuery(DefinitionQuery, {
    variables: () => ({ id: decodeURIComponent(params.id) }),
  });
  return (
    <Loaded query={saved}>
      {(data) => (
        <Show when={data().automation} keyed fallback={<NotFound what="automation" />}>
          {(automation) => <EditForm saved={automation} />}
        </Show>
      )}
    </Loaded>
  );
}

function EditForm(props: { saved: Definition }): JSX.Element {
  const { id, title } = props.saved;
  const navigate = useNavigate();
  const edit = createEditForm({
    row: props.saved,
    formOf: (saved = props.saved): Draft & { inputs?: Fields } => ({
      ...draftOf(saved),
      inputs: fieldsOf(saved.inputs),
    }),
    reread: async () => (await query(DefinitionQuery, { id })).automation,
    mutation: Revise,
    success: 'Saved as a new revision',
    writeOnly: ['webhookSecret'],
  });
  const { form: draft, setForm: set } = edit;
  const [isCancelled, setCancelled] = createSignal(false);
  const choices = createChoices();

  // The inputs have a form of their own, which starts afresh for another workflow and after a conflict is settled.
  const source = createMemo<{ workflowId: string; base: object; initial: unknown }>((last) => {
    const [{ workflowId }, { base }] = [draft, edit];
    const saved = workflowId === base.workflowId ? base.inputs : undefined;
    return { workflowId, base, initial: last?.base === base ? saved : untrack(() => unwrap(draft.inputs)) };
  });
  const inputs = createWorkflowInputs(source, () => Number(draft.workflowVersion) || null);
  createEffect(() => set({ inputs: inputs()?.values() ?? {} }));

  async function submit(): Promise<void> {
    if (await edit.save({ id, input: inputOf(draft, inputs()?.values() ?? {}) }))
      navigate(hrefOf('automation', id));
  }

  return (
    <Page width="narrow">
      <PageHeader
        title="Edit automation"
        description="The new revision is used from the next occurrence."
        crumbs={[
          { label: 'Automations', href: '/automations' },
          { label: title, href: hrefOf('automation', id) },
        ]}
      />
      <Loaded query={choices}>
        {(loaded) => (
          <Form onSubmit={submit} unsaved={edit.dirty && !isCancelled()}>
            <ManagedNotice kind="automation" id={id} />
            <WhatFields draft={draft} set={set} choices={loaded()} inputs={inputs()} purpose="edit" />
            <AutomationFields
              draft={draft}
              set={set}
              choices={loaded()}
              saved={props.saved}
              notRepeatable={inputs()?.preview?.notRepeatable ?? []}
            />
            <edit.Notice />
            <ErrorNote error={edit.error} />
            <div class={`row ${styles.submit}`}>
              <Button href={hrefOf('automation', id)} on:click={() => setCancelled(true)}>
                Cancel
              </Button>
              <Show when={can('AUTHOR')}>
                <Button
                  type="submit"
                  variant="primary"
                  loading={edit.pending}
                  disabled={inputs()?.hasBadInput || Boolean(triggerProblem(draft))}
                >
                  Save
                </Button>
              </Show>
            </div>
          </Form>
        )}
      </Loaded>
    </Page>
  );
}
