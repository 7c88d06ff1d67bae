import Pencil from 'lucide-solid/icons/pencil';
import StepForward from 'lucide-solid/icons/step-forward';
import Workflow from 'lucide-solid/icons/workflow';
import { type JSX, Show } from 'solid-js';
import { graphql } from '../../graphql/graphql.ts';
import { createMutation } from '../../graphql/mutation.ts';
import { Button } from '../../ui/Button.tsx';

const RepeatOnFailed = graphql(`
  mutation RepeatOnFailed($commandId: ID!, $runId: ID!) {
    rerun(commandId: $commandId, runId: $runId, fromFailure: true) {
      run {
        id
      }
    }
  }
`);

interface AdHocActionsProps {
  runId: string;
  hasFailures: boolean;
  size?: 'sm';
  onStarted: (runId: string) => void;
}

/** What can follow an ad-hoc run that has ended. */
export function AdHocActions(props: AdHocActionsProps): JSX.Element {
  const repeat = createMutation(RepeatOnFailed);

  async function repeatOnFailed(): Promise<void> {
    const receipt = await repeat.run({ runId: props.runId });
    if (receipt) props.onStarted(receipt.rerun.run.id);
  }

  return (
    <>
      <Show when={props.hasFailures}>
        <Button
          size={props.size}
          icon={StepForward}
          loading={repeat.pending}
          onClick={() => void repeatOnFailed()}
        >
          Repeat on the failed servers
        </Button>
      </Show>
      <Button size={props.size} icon={Pencil} href={`/exec?from=${props.runId}`}>
        Edit and run
      </Button>
      <Button size={props.size} icon={Workflow} href={`/workflows/new?run=${props.runId}`}>
        Save as a workflow
      </Button>
    </>
  );
}
