import { createMemo, on } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { type Preview, PreviewFields } from '../runs/fragments.ts';
import { createInputsForm, type InputsForm } from '../runs/inputs-form.ts';

const PreviewQuery = graphql(
  `
    query PreviewLaunch($workflowId: ID!, $inputs: JSON) {
      previewRun(workflowId: $workflowId, inputs: $inputs) {
        ...PreviewFields
        notRepeatable
      }
    }
  `,
  [PreviewFields],
);

export interface WorkflowInputs {
  readonly form: InputsForm;
  readonly hasBadInput: boolean;
  readonly preview: (Preview & { notRepeatable: string[] }) | undefined;
  readonly error: { message: string } | undefined;
}

/** The form for a workflow's inputs, with a preview that follows it. Both start afresh when `source` changes. */
export function createWorkflowInputs(
  source: () => { workflowId: string; initial?: unknown } | undefined,
): () => WorkflowInputs | undefined {
  return createMemo(
    on(source, (current) => {
      if (!current) return undefined;
      const initial = { ...(current.initial as Record<string, unknown> | undefined) };
      const form: InputsForm = createInputsForm(() => live.data?.previewRun.fields, { initial });
      const live = createLiveQuery(PreviewQuery, {
        variables: () => ({ workflowId: current.workflowId, inputs: form.previewValues() }),
        topics: ['workflows', 'vault'],
        keepPrevious: true,
      });
      return {
        form,
        get hasBadInput() {
          return form.fields().some((field) => form.errorOf(field));
        },
        get preview() {
          return live.data?.previewRun;
        },
        get error() {
          return live.error;
        },
      };
    }),
  );
}
