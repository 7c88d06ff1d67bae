import { useNavigate } from '@solidjs/router';
import Ban from 'lucide-solid/icons/ban';
import RotateCcw from 'lucide-solid/icons/rotate-ccw';
import StepForward from 'lucide-solid/icons/step-forward';
import { createSignal, type JSX, Show } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createMutation } from '../graphql/mutation.ts';
import { Button } from '../ui/Button.tsx';
import { confirm } from '../ui/confirm.tsx';
import { AdHocActions } from './ad-hoc/AdHocActions.tsx';
import type { RunSummary } from './fragments.ts';
import { RerunDialog } from './RerunDialog.tsx';
import { hasEnded } from './words.ts';
import { allows } from '../graphql/access.ts';

const CancelRun = graphql(`
  mutation CancelRun($commandId: ID!, $runId: ID!, $stopCleanup: Boolean) {
    cancelRun(commandId: $commandId, runId: $runId, stopCleanup: $stopCleanup) {
      duplicate
    }
  }
`);

const FIRST_CANCEL = {
  title: 'Cancel this run?',
  message: 'Nodes in progress are stopped and open waits are withdrawn. Cleanup nodes still run.',
  confirmLabel: 'Stop the run',
};
const SECOND_CANCEL = {
  title: 'Stop the cleanup?',
  message:
    'This run is already cancelled. Its cleanup nodes in progress are stopped, so what they undo may stay half done. ' +
    'Those that come after them still start.',
  confirmLabel: 'Stop the cleanup',
};

interface RunActionsProps {
  run: RunSummary;
  size?: 'sm';
  /** By default a re-run opens its own page. */
  onRerun?: (runId: string) => void;
}

export function RunActions(props: RunActionsProps): JSX.Element {
  const navigate = useNavigate();
  const cancel = createMutation(CancelRun, { success: 'The run was told to stop.' });
  const [rerun, setRerun] = createSignal<{ fromFailure: boolean }>();
  const isAdHoc = (): boolean => !props.run.workflowId && !props.run.scriptId;
  const canGoOn = (): boolean =>
    !props.run.scriptId &&
    (['FAILED', 'CANCELLED'].includes(props.run.status) || props.run.toleratedFailures > 0);

  async function askToCancel(): Promise<void> {
    // Read before asking: if someone else cancels meanwhile, this must not become the second cancel.
    const { id: runId, cleaningUp: stopCleanup } = props.run;
    if (await confirm({ ...(stopCleanup ? SECOND_CANCEL : FIRST_CANCEL), danger: true }))
      await cancel.run({ runId, stopCleanup });
  }

  function openRerun(runId: string): void {
    setRerun(undefined);
    if (props.onRerun) props.onRerun(runId);
    else navigate(`/runs/${runId}`);
  }

  return (
    <Show when={allows(props.run, 'RUN')}>
      <Show
        when={hasEnded(props.run.status)}
        fallback={
          <Button
            variant="danger"
            size={props.size}
            icon={Ban}
            loading={cancel.pending}
            onClick={() => void askToCancel()}
          >
            {props.run.cleaningUp ? 'Stop cleanup' : 'Cancel run'}
          </Button>
        }
      >
        <Button size={props.size} icon={RotateCcw} onClick={() => setRerun({ fromFailure: false })}>
          Re-run
        </Button>
      </Show>
      <Show when={isAdHoc() && hasEnded(props.run.status)}>
        <AdHocActions runId={props.run.id} hasFailures={canGoOn()} size={props.size} onStarted={openRerun} />
      </Show>
      <Show when={canGoOn() && !isAdHoc()}>
        <Button size={props.size} icon={StepForward} onClick={() => setRerun({ fromFailure: true })}>
          Re-run from failure
        </Button>
      </Show>
      <Show when={rerun()}>
        {(chosen) => (
          <RerunDialog
            runId={props.run.id}
            fromFailure={chosen().fromFailure}
            onStarted={openRerun}
            onClose={() => setRerun(undefined)}
          />
        )}
      </Show>
    </Show>
  );
}
