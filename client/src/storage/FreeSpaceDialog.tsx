import { createSignal, type JSX } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createMutation } from '../graphql/mutation.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { TextField } from '../ui/Field.tsx';

const FreeSpace = graphql(`
  mutation FreeSpace($keepDays: Int!, $automationId: ID) {
    freeSpace(keepDays: $keepDays, automationId: $automationId) {
      bytes
    }
  }
`);

export function FreeSpaceDialog(props: {
  automation?: { id: string; title: string };
  onClose: () => void;
}): JSX.Element {
  // The list behind it changes as history goes.
  const automation = props.automation && { ...props.automation };
  const [days, setDays] = createSignal('30');
  const free = createMutation(FreeSpace, { success: 'History deleted', inlineError: true });

  async function submit(): Promise<void> {
    if (await free.run({ keepDays: Number(days()), automationId: automation?.id })) props.onClose();
  }

  return (
    <Dialog
      title={automation ? `Delete old history of ${automation.title}` : 'Delete old history'}
      description="Finished runs, their logs and occurrences are deleted, this once. Only a backup can bring them back."
      size="sm"
      danger
      submitLabel="Delete"
      onClose={props.onClose}
      onSubmit={submit}
      pending={free.pending}
      error={free.error}
    >
      <TextField
        label="Days to keep"
        hint="With 0, only the runs that automations still need are kept."
        type="number"
        min={0}
        max={36_500}
        required
        value={days()}
        onChange={setDays}
      />
    </Dialog>
  );
}
