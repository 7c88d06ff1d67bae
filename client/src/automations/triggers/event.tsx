import { Show } from 'solid-js';
import { can } from '../../graphql/viewer.ts';
import { TextField } from '../../ui/Field.tsx';
import { EmitEventCard } from '../EmitEventCard.tsx';
import { bind } from '../form/parts.tsx';
import { arrivalFactsOf, ArrivalFields, arrivalInputOf, BLANK_ARRIVALS } from './arrivals.tsx';
import { defineTriggerKind } from './kind.ts';

export const event = defineTriggerKind<typeof BLANK_ARRIVALS & { type: string }>({
  kind: 'EVENT',
  label: 'On an event',
  blank: { type: '', ...BLANK_ARRIVALS },
  Fields: (props) => (
    <>
      <TextField
        label="Event type"
        mono
        required
        hint="Matched exactly. Finished runs emit run.succeeded and run.failed."
        {...bind(props, 'type')}
      />
      <ArrivalFields {...props} />
    </>
  ),
  inputOf: (draft) => ({ event: { type: draft.type, whenBusy: draft.whenBusy, ...arrivalInputOf(draft) } }),
  factsOf: arrivalFactsOf,
  Help: (props) => (
    <Show when={can('ACT')}>
      <EmitEventCard type={props.draft.type} state={props.automation.state} />
    </Show>
  ),
});
