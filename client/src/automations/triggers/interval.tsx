import { For, Show } from 'solid-js';
import { Button } from '../../ui/Button.tsx';
import { TextField } from '../../ui/Field.tsx';
import { given } from '../form/fields.ts';
import styles from '../form/form.module.css';
import { bind, TimeField } from '../form/parts.tsx';
import { defineTriggerKind } from './kind.ts';

const PRESETS = {
  '5m': '5 minutes',
  '30m': '30 minutes',
  '1h': '1 hour',
  '8h': '8 hours',
  '24h': '24 hours',
  '7d': '7 days',
};
const CRON = /^\s*(@\w|(\S+\s+){4}\S)/;

export const interval = defineTriggerKind({
  kind: 'INTERVAL',
  label: 'At an interval',
  // Times are kept as the API has them, so that one left alone keeps its seconds. The expression is cron's.
  blank: { every: '1h', startAt: '', expression: '' },
  Fields: (props) => (
    <>
      <div class="row wrap" role="group" aria-label="Usual intervals">
        <For each={Object.entries(PRESETS)}>
          {([every, label]) => (
            <Button
              size="sm"
              class={styles.preset}
              aria-pressed={props.draft.every === every}
              onClick={() => props.set({ every })}
            >
              {label}
            </Button>
          )}
        </For>
      </div>
      <TextField
        label="Every"
        mono
        required
        hint="A whole number with s, m, h or d."
        {...bind(props, 'every')}
      />
      <Show when={CRON.test(props.draft.every)}>
        <div class="row">
          <Button
            size="sm"
            onClick={() => props.set({ kind: 'CRON', expression: props.draft.every, every: '1h' })}
          >
            Use the cron trigger
          </Button>
        </div>
      </Show>
    </>
  ),
  AdvancedFields: (props) => (
    <TimeField
      label="First run"
      hint={props.isEdit ? 'If empty, the saved one stays.' : 'Now, if empty.'}
      {...bind(props, 'startAt')}
    />
  ),
  inputOf: ({ every, startAt }) => ({ interval: { every, startAt: given(startAt) } }),
  hasTicks: () => true,
});
