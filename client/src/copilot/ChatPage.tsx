import { useNavigate, useParams, useSearchParams } from '@solidjs/router';
import { createEffect, createSignal, type JSX, Match, on, Show, Switch } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { createMutation } from '../graphql/mutation.ts';
import { ErrorState, Loading } from '../ui/States.tsx';
import styles from './Chat.module.css';
import { Conversation } from './Conversation.tsx';
import { NewThread } from './NewThread.tsx';
import { RunPanel } from './RunPanel.tsx';
import { SideList } from './SideList.tsx';

const ChatSetup = graphql(`
  query ChatSetup {
    threadModes
    modelKeys {
      id
      isDefault
    }
  }
`);

const Discuss = graphql(`
  mutation Discuss($commandId: ID!, $occurrenceId: ID!) {
    discussOccurrence(commandId: $commandId, occurrenceId: $occurrenceId) {
      thread {
        id
      }
    }
  }
`);

export default function ChatPage(): JSX.Element {
  const params = useParams<{ threadId?: string }>();
  const [search, setSearch] = useSearchParams<{ run: string; investigate: string; discuss: string }>();
  const setup = createLiveQuery(ChatSetup, { topics: ['agents', 'people'] });
  // Only a narrow window hides the list, and only there does this matter.
  const [isListOpen, setListOpen] = createSignal(false);
  createEffect(on([() => params.threadId], () => setListOpen(false)));

  const shared = {
    get modes() {
      return setup.data?.threadModes ?? [];
    },
    get hasKey() {
      return setup.data?.modelKeys.some((key) => key.isDefault) ?? true;
    },
    onShowList: () => setListOpen(true),
  };

  return (
    <div
      class={styles.page}
      data-panel={search.run ? '' : undefined}
      data-list={isListOpen() ? '' : undefined}
    >
      <SideList currentId={params.threadId} onClose={() => setListOpen(false)} />
      <section class={styles.main} aria-label="Conversation">
        <Switch fallback={<Loading />}>
          <Match when={params.threadId} keyed>
            {(id) => (
              <Conversation
                {...shared}
                id={id}
                openRunId={search.run}
                onOpenRun={(run) => setSearch({ run })}
              />
            )}
          </Match>
          <Match when={search.discuss} keyed>
            {(occurrenceId) => <OpeningDiscussion occurrenceId={occurrenceId} />}
          </Match>
          <Match when={setup.data}>
            <NewThread {...shared} investigate={search.investigate} />
          </Match>
          <Match when={setup.error}>
            {(error) => <ErrorState error={error()} onRetry={setup.refetch} />}
          </Match>
        </Switch>
      </section>
      <Show when={search.run}>
        {(runId) => <RunPanel runId={runId()} onShow={(run) => setSearch({ run })} />}
      </Show>
    </div>
  );
}

function OpeningDiscussion(props: { occurrenceId: string }): JSX.Element {
  const navigate = useNavigate();
  const discuss = createMutation(Discuss, { inlineError: true });

  async function start(): Promise<void> {
    const data = await discuss.run({ occurrenceId: props.occurrenceId });
    if (data) navigate(`/chat/${data.discussOccurrence.thread.id}`, { replace: true });
  }
  void start();

  return (
    <Show when={discuss.error} fallback={<Loading />}>
      {(error) => <ErrorState error={error()} onRetry={start} />}
    </Show>
  );
}
