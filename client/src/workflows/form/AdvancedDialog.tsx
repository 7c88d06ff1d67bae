import type { JSX } from 'solid-js';
import { createStore } from 'solid-js/store';
import { parseJson } from '../../../../server/src/platform/json.ts';
import { AdvancedFields } from '../../automations/form/AdvancedFields.tsx';
import { createChoices } from '../../automations/form/choices.ts';
import { blankDraft, inputOf, prefillOf } from '../../automations/form/draft.ts';
import { fieldsOf, isEqual, withValue } from '../../graph/data.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { Loaded } from '../../ui/States.tsx';
import type { Slot } from './slot.ts';

interface AdvancedDialogProps {
  slot: Slot;
  /** The fields of `AutomationInput` that it sets. */
  fields: readonly string[];
  onClose: () => void;
}

/** Sets a workflow's advanced automation defaults, with the very fields that automations use. */
export default function AdvancedDialog(props: AdvancedDialogProps): JSX.Element {
  const choices = createChoices();
  const [draft, set] = createStore({ ...blankDraft(), ...prefillOf(props.slot.value()) });

  function apply(): void {
    const blank = fieldsOf(inputOf(blankDraft(), undefined));
    const chosen = fieldsOf(parseJson(JSON.stringify(inputOf(draft, undefined))));
    let defaults = fieldsOf(props.slot.value());
    // What a new automation has anyway is left out of the document.
    for (const field of props.fields)
      defaults = withValue(
        defaults,
        [field],
        isEqual(chosen[field], blank[field]) ? undefined : chosen[field],
      );
    props.slot.set(Object.keys(defaults).length > 0 ? defaults : undefined);
    props.onClose();
  }

  return (
    <Dialog title="Advanced defaults" size="lg" submitLabel="Apply" onSubmit={apply} onClose={props.onClose}>
      <Loaded query={choices}>
        {(loaded) => <AdvancedFields draft={draft} set={set} choices={loaded()} purpose="defaults" />}
      </Loaded>
    </Dialog>
  );
}
