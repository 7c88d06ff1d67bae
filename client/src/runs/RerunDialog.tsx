import { type JSX, Show } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { createMutation } from '../graphql/mutation.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Loaded } from '../ui/States.tsx';
import { PreviewFields } from './fragments.ts';
import { createInputsForm, type InputsForm as Form } from './inputs-form.ts';
import { InputsForm } from './InputsForm.tsx';
import { RunPreview } from './RunPreview.tsx';

const PreviewRerun = graphql(
  `
    query PreviewRerun($runId: ID!, $inputs: JSON, $fromFailure: Boolean) {
      previewRerun(runId: $runId, inputs: $inputs, fromFailure: $fromFailure) {
        ...PreviewFields
      }
    }
  `,
  [PreviewFields],
);

const Rerun = graphql(`
  mutation Rerun($commandId: ID!, $runId: ID!, $inputs: JSON, $fromFailure: Boolean) {
    rerun(commandId: $commandId, runId: $runId, inputs: $inputs, fromFailure: $fromFailure) {
      run {
        id
      }
    }
  }
`);

interface RerunDialogProps {
  runId: string;
  fromFailure: boolean;
  onStarted: (runId: string) => void;
  onClose: () => void;
}

export function RerunDialog(props: RerunDialogProps): JSX.Element {
  const form: Form = createInputsForm(() => preview.data?.previewRerun.fields);
  const preview = createLiveQuery(PreviewRerun, {
    variables: () => ({ runId: props.runId, fromFailure: props.fromFailure, inputs: form.previewValues() }),
    topics: ['workflows', 'scripts', 'vault'],
    keepPrevious: true,
  });
  const rerun = createMutation(Rerun, { inlineError: true });

  async function start(): Promise<void> {
    const started = await rerun.run({
      runId: props.runId,
      fromFailure: props.fromFailure,
      inputs: form.values(),
    });
    if (started) props.onStarted(started.rerun.run.id);
  }

  return (
    <Dialog
      title={props.fromFailure ? 'Re-run from failure' : 'Re-run'}
      description={`A new run starts on the current versions. ${props.fromFailure ? 'Results that still hold are kept.' : 'Every node runs again.'}`}
      submitLabel="Start run"
      submitDisabled={!form.isValid() || !preview.data?.previewRerun.ready}
      pending={rerun.pending}
      error={rerun.error}
      onSubmit={start}
      onClose={props.onClose}
    >
      <InputsForm form={form} />
      <Loaded query={preview}>
        {(data) => (
          <>
            <RunPreview preview={data().previewRerun} />
            <Show when={props.fromFailure && data().previewRerun.kept.length === 0}>
              <p class="muted small">No result can be kept, so every node runs again.</p>
            </Show>
          </>
        )}
      </Loaded>
    </Dialog>
  );
}
