// What the triggers that are fired from outside have in common: events, skills and webhooks.
import { type JSX, Show } from 'solid-js';
import { Segmented } from '../../ui/Choice.tsx';
import { TextField } from '../../ui/Field.tsx';
import { sentenceCase } from '../../ui/format.ts';
import { given, numberOf } from '../form/fields.ts';
import { bind } from '../form/parts.tsx';
import type { FieldsProps, TriggerInput } from './kind.ts';

export const BLANK_ARRIVALS = {
  when: '',
  dedupeKey: '',
  splitBy: '',
  maxParallel: '',
  resolveWhen: '',
  cooldown: '',
  maxAge: '',
  whenBusy: 'SUPPRESS' as 'SUPPRESS' | 'QUEUE',
};

type Draft = typeof BLANK_ARRIVALS;

export function ArrivalFields(props: FieldsProps<Draft> & { alwaysQueues?: boolean }): JSX.Element {
  return (
    <>
      <Show when={!props.alwaysQueues}>
        <Segmented
          label="During a run or its cooldown"
          showLabel
          value={props.draft.whenBusy}
          onChange={(whenBusy) => props.set({ whenBusy })}
          options={[
            { value: 'SUPPRESS', label: 'Suppress' },
            { value: 'QUEUE', label: 'Queue' },
          ]}
        />
      </Show>
      <TextField
        label="Split into"
        mono
        placeholder="trigger.payload.alerts"
        hint="Optional. Each element of this list arrives by itself, and is trigger.payload below and in the workflow."
        {...bind(props, 'splitBy')}
      />
      <TextField
        label="Only when"
        mono
        placeholder='trigger.payload.status == "firing"'
        hint="Optional. Anything that fails this condition is ignored."
        {...bind(props, 'when')}
      />
      <div class="columns">
        <TextField
          label="Key"
          mono
          placeholder="{{ trigger.payload.host }}"
          hint="Optional. A repeat of a key that is queued or running joins it."
          {...bind(props, 'dedupeKey')}
        />
        <TextField
          label="Keys at once"
          type="number"
          min={1}
          max={100}
          placeholder="1"
          hint="One key never overlaps itself."
          {...bind(props, 'maxParallel')}
        />
      </div>
      <TextField
        label="Resolved when"
        mono
        placeholder='trigger.payload.status == "resolved"'
        hint="Optional. Such an arrival starts nothing, and ends its key's open occurrence."
        {...bind(props, 'resolveWhen')}
      />
      <div class="columns">
        <TextField
          label="Cooldown after a run"
          mono
          placeholder={props.alwaysQueues ? '0s' : '30s'}
          {...bind(props, 'cooldown')}
        />
        <TextField label="Drop from the queue after" mono placeholder="Never" {...bind(props, 'maxAge')} />
      </div>
    </>
  );
}

export function arrivalInputOf(
  draft: Draft,
): Omit<Extract<TriggerInput, { webhook: object }>['webhook'], 'secret'> {
  return {
    splitBy: given(draft.splitBy),
    when: given(draft.when),
    resolveWhen: given(draft.resolveWhen),
    dedupeKey: given(draft.dedupeKey),
    maxParallel: numberOf(draft.maxParallel) ?? undefined,
    maxAge: given(draft.maxAge),
    cooldown: given(draft.cooldown),
  };
}

export function arrivalFactsOf(draft: Draft): Record<string, string> {
  return {
    'Splits into': draft.splitBy,
    'Only when': draft.when,
    Key: draft.dedupeKey,
    'Keys at once': draft.maxParallel,
    'Resolved when': draft.resolveWhen,
    'When busy': `${sentenceCase(draft.whenBusy)}, with a cooldown of ${draft.cooldown}`,
    'Queued at most': draft.maxAge,
  };
}
