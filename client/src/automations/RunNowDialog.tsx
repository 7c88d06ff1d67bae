import { createMemo, createSignal, type JSX, Show } from 'solid-js';
import { createLiveQuery } from '../graphql/live-query.ts';
import { createMutation } from '../graphql/mutation.ts';
import { InputsForm } from '../runs/InputsForm.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { TextArea } from '../ui/Field.tsx';
import { Loading } from '../ui/States.tsx';
import { CONTROLS } from './control-looks.ts';
import { DefinitionQuery } from './definition.ts';
import { RunNow } from './mutations.ts';
import { createWorkflowInputs } from './workflow-inputs.ts';

export default function RunNowDialog(props: { id: string; onClose(): void }): JSX.Element {
  const saved = createLiveQuery(DefinitionQuery, { variables: () => ({ id: props.id }) });
  const source = createMemo(() => {
    const automation = saved.data?.automation;
    return automation?.workflowId
      ? { workflowId: automation.workflowId, initial: automation.inputs }
      : undefined;
  });
  const inputs = createWorkflowInputs(source, () => saved.data?.automation?.workflowVersion ?? null);
  const [instruction, setInstruction] = createSignal<string>();
  const runNow = createMutation(RunNow, { inlineError: true });

  async function submit(): Promise<void> {
    if (await runNow.run({ id: props.id, inputs: inputs()?.values(), input: instruction() })) props.onClose();
  }

  return (
    <Dialog
      title={CONTROLS.runNow.label}
      description="These values are used for this occurrence alone."
      submitLabel={CONTROLS.runNow.label}
      submitDisabled={!inputs()?.form.isValid()}
      pending={runNow.pending}
      error={runNow.error ?? saved.error ?? inputs()?.error}
      onSubmit={submit}
      onClose={props.onClose}
    >
      <Show when={inputs()} keyed fallback={<Loading />}>
        {({ form }) => <InputsForm form={form} />}
      </Show>
      <TextArea
        label="Instruction"
        value={instruction() ?? saved.data?.automation?.prompt ?? ''}
        onChange={setInstruction}
      />
    </Dialog>
  );
}
