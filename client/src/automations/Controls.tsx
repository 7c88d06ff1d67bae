import { useNavigate } from '@solidjs/router';
import { createSignal, type JSX, lazy, Show, Suspense } from 'solid-js';
import { createMutation } from '../graphql/mutation.ts';
import { hrefOf } from '../shell/hrefs.ts';
import { confirmDelete } from '../ui/confirm.tsx';
import { Menu } from '../ui/Menu.tsx';
import { toast } from '../ui/toast.ts';
import { type ControlName, CONTROLS } from './control-looks.ts';
import { ControlButton } from './ControlButton.tsx';
import { MuteButton } from './health/MuteButton.tsx';
import { Archive, Delete, Pause, Restore, Resume, RunNow, Stop } from './mutations.ts';
import { type Summary } from './summary.ts';
import { allows } from '../graphql/access.ts';

const RunNowDialog = lazy(() => import('./RunNowDialog.tsx'));

const STATE_COMMANDS = { pause: Pause, resume: Resume, stop: Stop, restore: Restore };

/**
 * The button goes when its command has had its effect, and takes the command's id along. After a lost reply, the
 * next Pause would otherwise count as a repeat of the last, and do nothing.
 */
function StateButton(props: {
  automation: Summary;
  compact?: boolean;
  name: keyof typeof STATE_COMMANDS;
}): JSX.Element {
  const success = props.name === 'restore' ? 'Restored, and paused' : undefined;
  const command = createMutation<object, { commandId: string; id: string }>(STATE_COMMANDS[props.name], {
    success,
  });
  return (
    <ControlButton
      name={props.name}
      compact={props.compact}
      loading={command.pending}
      onClick={() => void command.run({ id: props.automation.id })}
    />
  );
}

/** What the viewer can do to an automation as it stands: as icons in a row of the list, or in words on its page. */
export function Controls(props: { automation: Summary; compact?: boolean }): JSX.Element {
  const navigate = useNavigate();
  const [isAsking, setAsking] = createSignal(false);
  const runNow = createMutation(RunNow, { inlineError: true });
  const archive = createMutation(Archive, { success: 'Archived' });
  const remove = createMutation(Delete, { success: 'Deleted' });
  const target = () => ({ id: props.automation.id });
  const mayEdit = () => allows(props.automation, 'EDIT');
  const isArchived = () => props.automation.state === 'ARCHIVED';
  const canRun = () => !isArchived() && props.automation.workflowId !== null;

  async function run(): Promise<void> {
    await runNow.run(target());
    if (runNow.error?.code.endsWith('_required')) setAsking(true);
    else if (runNow.error) toast.error(runNow.error.message);
  }

  async function confirmAndDelete(): Promise<void> {
    const message = 'Its occurrences, runs, notices and workspace go with it. This cannot be undone.';
    const confirmed = await confirmDelete(props.automation.title, message);
    if (confirmed && (await remove.run(target()))) navigate('/automations');
  }

  const item = (name: ControlName, onSelect: () => unknown) => ({ ...CONTROLS[name], onSelect });

  return (
    <Show when={allows(props.automation, 'RUN')}>
      <Show when={props.automation.busy}>
        <StateButton {...props} name="stop" />
      </Show>
      <Show when={!props.automation.busy && canRun()}>
        <ControlButton
          name="runNow"
          compact={props.compact}
          loading={runNow.pending}
          onClick={() => void run()}
        />
      </Show>
      <Show when={mayEdit() && props.automation.state === 'ACTIVE'}>
        <StateButton {...props} name="pause" />
      </Show>
      <Show when={mayEdit() && props.automation.state === 'PAUSED'}>
        <StateButton {...props} name="resume" />
      </Show>
      <Show when={mayEdit() && isArchived()}>
        <StateButton {...props} name="restore" />
      </Show>
      <Show when={!props.compact}>
        <Show when={mayEdit() && !isArchived()}>
          <MuteButton automation={props.automation} />
          <ControlButton name="edit" href={hrefOf('automation', props.automation.id, '/edit')} />
        </Show>
        <Menu
          label="More controls"
          items={[
            canRun() && { ...item('runNow', () => setAsking(true)), label: 'Run now with other inputs' },
            mayEdit() && !isArchived() && item('archive', () => archive.run(target())),
            mayEdit() && isArchived() && { ...item('delete', confirmAndDelete), danger: true },
          ]}
        />
      </Show>
      <Show when={isAsking()}>
        <Suspense>
          <RunNowDialog id={props.automation.id} onClose={() => setAsking(false)} />
        </Suspense>
      </Show>
    </Show>
  );
}
