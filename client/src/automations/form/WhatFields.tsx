import { type JSX, Show } from 'solid-js';
import { InputsForm } from '../../runs/InputsForm.tsx';
import { RunPreview } from '../../runs/RunPreview.tsx';
import { Segmented } from '../../ui/Choice.tsx';
import { Select, TextArea } from '../../ui/Field.tsx';
import { Card } from '../../ui/Page.tsx';
import { ErrorNote } from '../../ui/States.tsx';
import { createWorkflowOptions } from '../../choosing/workflow-options.ts';
import type { WorkflowInputs } from '../workflow-inputs.ts';
import { type Choices, optionsOf } from './choices.ts';
import type { DraftProps } from './draft.ts';
import { bind } from './parts.tsx';
import { HeartbeatFields } from './HeartbeatFields.tsx';

interface WhatFieldsProps extends DraftProps {
  choices: Choices;
  inputs: WorkflowInputs | undefined;
  purpose: 'once' | 'automate' | 'edit';
}

export function WhatFields(props: WhatFieldsProps): JSX.Element {
  const workflows = createWorkflowOptions();
  return (
    <Card title="What">
      <Show when={props.purpose !== 'edit'}>
        <Segmented
          label="What"
          value={props.draft.what}
          onChange={(what) => props.set(what === 'heartbeat' ? { what, kind: 'WEBHOOK' } : { what })}
          options={[
            { value: 'workflow', label: 'A workflow' },
            { value: 'prompt', label: 'Only a prompt' },
            ...(props.purpose === 'automate' ? [{ value: 'heartbeat' as const, label: 'A heartbeat' }] : []),
          ]}
        />
      </Show>
      <Show
        when={props.draft.what === 'workflow'}
        fallback={
          <Show when={props.draft.what === 'prompt'} fallback={<HeartbeatFields {...props} />}>
            <TextArea
              label="Prompt"
              rows={4}
              required
              placeholder="Check this machine, and notify me only if something looks wrong."
              {...bind(props, 'prompt')}
            />
            <Select
              label="Agent"
              options={optionsOf(props.choices.agents)}
              hint={
                props.purpose === 'once'
                  ? 'The prompt is kept as a manual automation, so that you can run it again.'
                  : 'This makes a small workflow that you can edit later.'
              }
              {...bind(props, 'agentId')}
            />
          </Show>
        }
      >
        <Select
          label="Workflow"
          required
          options={workflows() ?? []}
          hint={
            workflows()?.length === 0 ? (
              <>
                There are no workflows yet. <a href="/workflows/new">Make one</a>.
              </>
            ) : undefined
          }
          {...bind(props, 'workflowId')}
        />
        <Show when={props.inputs} keyed>
          {(inputs) => (
            <>
              <InputsForm form={inputs.form} secretsOnly={props.purpose !== 'once'} />
              <TextArea
                label="Instruction"
                rows={2}
                hint="Optional. Templates read it as trigger.input."
                {...bind(props, 'prompt')}
              />
              <ErrorNote error={inputs.error} />
              <Show when={inputs.preview}>{(preview) => <RunPreview preview={preview()} />}</Show>
            </>
          )}
        </Show>
      </Show>
    </Card>
  );
}
