import type { JSX } from 'solid-js';
import { createStore } from 'solid-js/store';
import { createChoices } from '../../automations/form/choices.ts';
import { blankDraft, prefillOf } from '../../automations/form/draft.ts';
import { TriggerFields } from '../../automations/form/TriggerFields.tsx';
import { kindOf, triggerProblem } from '../../automations/triggers/kinds.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { Loaded } from '../../ui/States.tsx';
import type { Slot } from './slot.ts';

/** Chooses a workflow's default trigger, with the very fields that automations use. */
export default function TriggerDialog(props: { slot: Slot; onClose: () => void }): JSX.Element {
  const choices = createChoices();
  const [draft, set] = createStore({ ...blankDraft(), ...prefillOf({ trigger: props.slot.value() ?? {} }) });

  function apply(): void {
    // What is unset or empty is left out of the document.
    const json = JSON.stringify(kindOf(draft).inputOf(draft), (_key, value: unknown) =>
      Array.isArray(value) && value.length === 0 ? undefined : value,
    );
    props.slot.set(JSON.parse(json));
    props.onClose();
  }

  return (
    <Dialog
      title="Default trigger"
      submitLabel="Apply"
      submitDisabled={Boolean(triggerProblem(draft))}
      onSubmit={apply}
      onClose={props.onClose}
    >
      <Loaded query={choices}>
        {(loaded) => <TriggerFields draft={draft} set={set} choices={loaded()} />}
      </Loaded>
    </Dialog>
  );
}
