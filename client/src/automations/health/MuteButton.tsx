import { createSignal, type JSX, Show } from 'solid-js';
import { graphql } from '../../graphql/graphql.ts';
import { createMutation } from '../../graphql/mutation.ts';
import { Segmented } from '../../ui/Choice.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { TextField } from '../../ui/Field.tsx';
import { ControlButton } from '../ControlButton.tsx';

const Mute = graphql(`
  mutation MuteAutomation($commandId: ID!, $id: ID!, $duration: String!, $reason: String!) {
    muteAutomation(commandId: $commandId, id: $id, duration: $duration, reason: $reason) {
      duplicate
    }
  }
`);

const Unmute = graphql(`
  mutation UnmuteAutomation($commandId: ID!, $id: ID!) {
    unmuteAutomation(commandId: $commandId, id: $id) {
      duplicate
    }
  }
`);

const USUAL = { '1h': '1 hour', '4h': '4 hours', '1d': '1 day', '7d': '1 week' };

interface MuteProps {
  automation: { id: string; title: string; mute: object | null };
  compact?: boolean;
}

export function MuteButton(props: MuteProps): JSX.Element {
  const [isAsking, setAsking] = createSignal(false);
  return (
    <>
      <Show when={!props.automation.mute} fallback={<UnmuteButton {...props} />}>
        <ControlButton name="mute" compact={props.compact} onClick={() => setAsking(true)} />
      </Show>
      <Show when={isAsking()}>
        <MuteDialog automation={props.automation} onClose={() => setAsking(false)} />
      </Show>
    </>
  );
}

function UnmuteButton(props: MuteProps): JSX.Element {
  const unmute = createMutation(Unmute);
  return (
    <ControlButton
      name="unmute"
      compact={props.compact}
      loading={unmute.pending}
      onClick={() => void unmute.run({ id: props.automation.id })}
    />
  );
}

function MuteDialog(props: MuteProps & { onClose(): void }): JSX.Element {
  const [duration, setDuration] = createSignal('4h');
  const [reason, setReason] = createSignal('');
  const mute = createMutation(Mute, { inlineError: true });

  async function submit(): Promise<void> {
    if (await mute.run({ id: props.automation.id, duration: duration(), reason: reason() })) props.onClose();
  }

  return (
    <Dialog
      size="sm"
      title={`Mute ${props.automation.title}`}
      description="Its channels hear nothing of it for this long. It goes on running, and stays on Home."
      submitLabel="Mute"
      pending={mute.pending}
      error={mute.error}
      onSubmit={submit}
      onClose={props.onClose}
    >
      <TextField
        label="Reason"
        required
        maxLength={500}
        placeholder="The disk is being replaced"
        value={reason()}
        onChange={setReason}
      />
      <TextField
        label="For"
        mono
        required
        hint="Such as 30m, 4h or 2d."
        value={duration()}
        onChange={setDuration}
      />
      <Segmented
        label="Usual times"
        value={duration()}
        onChange={setDuration}
        options={Object.entries(USUAL).map(([value, label]) => ({ value, label }))}
      />
    </Dialog>
  );
}
