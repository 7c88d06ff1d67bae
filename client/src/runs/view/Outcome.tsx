import { For, type JSX, Show } from 'solid-js';
import { Button } from '../../ui/Button.tsx';
import { Callout } from '../../ui/States.tsx';
import { RelativeTime } from '../../ui/Time.tsx';
import { InvestigateButton } from '../InvestigateButton.tsx';
import type { Run } from './run-feed.ts';

interface OutcomeProps {
  run: Run;
  onShow: (path: string) => void;
}

/** What someone must know about how a run ended or is ending: its failure, its cancel, and cleanup that failed. */
export function Outcome(props: OutcomeProps): JSX.Element {
  const showNode = (path: string): JSX.Element => (
    <Button size="sm" onClick={() => props.onShow(path)}>
      Show the node
    </Button>
  );
  const failureActions = (): JSX.Element => (
    <>
      <Show when={props.run.workflowId && props.run.failedPath}>{(path) => showNode(path())}</Show>
      <InvestigateButton run={props.run} />
    </>
  );
  const failedInCleanup = () => props.run.failedCleanups.some(({ path }) => path === props.run.failedPath);
  const otherCleanups = () => props.run.failedCleanups.filter(({ path }) => path !== props.run.failedPath);

  return (
    <>
      <Show when={props.run.status === 'FAILED' && props.run.error}>
        {(error) => (
          <Callout
            tone="danger"
            title={failedInCleanup() ? 'Cleanup failed' : undefined}
            actions={failureActions()}
          >
            <span class="prewrap">{error().message}</span>
          </Callout>
        )}
      </Show>
      <Show when={props.run.status !== 'SUCCEEDED' && props.run.cancelledAt}>
        {(at) => (
          <Callout tone={props.run.cleaningUp ? 'warning' : 'neutral'}>
            Cancelled {props.run.cancelledBy && `by ${props.run.cancelledBy.name} `}
            <RelativeTime at={at()} />.
            {props.run.cleaningUp && ' It ends once its nodes have stopped and its cleanup has run.'}
          </Callout>
        )}
      </Show>
      <Show when={props.run.resolvedAt}>
        {(at) => (
          <Callout tone="neutral">
            Its cause went away <RelativeTime at={at()} />, so nothing new was started.
          </Callout>
        )}
      </Show>
      <For each={otherCleanups()}>
        {({ path, error }) => (
          <Callout tone="danger" title="Cleanup did not finish" actions={showNode(path)}>
            <span class="prewrap">
              {path}: {error.message}
            </span>
          </Callout>
        )}
      </For>
    </>
  );
}
