import PanelRight from 'lucide-solid/icons/panel-right';
import Sparkles from 'lucide-solid/icons/sparkles';
import SquareTerminal from 'lucide-solid/icons/square-terminal';
import Workflow from 'lucide-solid/icons/workflow';
import { createMemo, type JSX, Show } from 'solid-js';
import { graphql } from '../../graphql/graphql.ts';
import { createLiveQuery } from '../../graphql/live-query.ts';
import { Button } from '../../ui/Button.tsx';
import { Status } from '../../ui/Status.tsx';
import { Duration, RelativeTime } from '../../ui/Time.tsx';
import { useChat } from '../chat-context.ts';
import { type Run, RunSummary } from '../documents.ts';
import styles from './Cards.module.css';
import { ChatCard } from './ChatCard.tsx';

const LiveRun = graphql(
  `
    query ChatLiveRun($id: ID!) {
      run(id: $id) {
        ...ChatRun
      }
    }
  `,
  [RunSummary],
);

/** A run that had ended when its card arrived costs no subscription. */
export function createLiveRun(given: () => Run): () => Run {
  if (given().finishedAt) return given;
  const live = createLiveQuery(LiveRun, {
    variables: () => (given().finishedAt ? null : { id: given().id }),
    topics: ['runs'],
  });
  return createMemo(() => live.data?.run ?? given());
}

export function RunCard(props: { run: Run }): JSX.Element {
  const chat = useChat();
  const run = createLiveRun(() => props.run);
  return (
    <ChatCard
      kind={run().rerunOf ? 'Re-run' : 'Run'}
      icon={run().scriptId ? SquareTerminal : Workflow}
      title={run().name}
      badge={<Status pill status={run().status} detail={run()} />}
      current={chat.openRunId === run().id}
      footer={
        <>
          <span class="grow muted">
            <RelativeTime at={run().createdAt} />
            <Show when={run().startedAt}>
              {' · '}
              <Duration from={run().startedAt} to={run().finishedAt} />
            </Show>
          </span>
          <Show when={run().status === 'FAILED'}>
            <Button
              size="sm"
              variant="ghost"
              icon={Sparkles}
              disabled={chat.busy}
              onClick={() => chat.investigate(run())}
            >
              Investigate
            </Button>
          </Show>
          <Button size="sm" icon={PanelRight} onClick={() => chat.openRun(run().id)}>
            Show run
          </Button>
        </>
      }
    >
      <Show when={run().status === 'FAILED' && run().error}>
        {(error) => <p class={`${styles.failure} mono prewrap`}>{error().message}</p>}
      </Show>
    </ChatCard>
  );
}
