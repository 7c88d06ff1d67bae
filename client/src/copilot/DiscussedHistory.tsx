import { For, type JSX, Show } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createLiveList } from '../graphql/live-list.ts';
import { hrefOf } from '../shell/hrefs.ts';
import { Button } from '../ui/Button.tsx';
import { Loaded } from '../ui/States.tsx';
import { Status } from '../ui/Status.tsx';
import styles from './Chat.module.css';
import { useChat } from './chat-context.ts';
import { Answer, Question } from './EntryView.tsx';

const DiscussedTurns = graphql(`
  query DiscussedTurns($id: ID!, $first: Int, $after: String) {
    thread(id: $id) {
      discussedTurns(first: $first, after: $after) {
        nodes {
          id
          number
          status
          runId
          prompt
          answer(maxLength: 100000)
        }
        pageInfo {
          hasNextPage
          endCursor
        }
      }
    }
  }
`);

/** The automation's own turns, with which a discussion opens. */
export function DiscussedHistory(props: {
  threadId: string;
  automation: { id: string; title: string };
}): JSX.Element {
  const chat = useChat();
  const turns = createLiveList(DiscussedTurns, {
    variables: () => ({ id: props.threadId }),
    connection: (data) => data.thread?.discussedTurns,
    pageSize: 10,
  });
  return (
    <>
      <Show when={turns.hasMore}>
        <Button class={styles.earlier} size="sm" onClick={() => void turns.loadMore()}>
          Show earlier occurrences
        </Button>
      </Show>
      <Loaded query={turns}>
        {(newestFirst) => (
          <For each={newestFirst().toReversed()}>
            {(turn) => (
              <>
                <div class={styles.note}>
                  <Button variant="ghost" size="sm" onClick={() => turn.runId && chat.openRun(turn.runId)}>
                    <Status status={turn.status} iconOnly /> Occurrence {turn.number}
                  </Button>
                </div>
                <Question text={turn.prompt} />
                <Answer text={turn.answer} />
              </>
            )}
          </For>
        )}
      </Loaded>
      <p class={styles.note}>
        <span>
          Your discussion of <a href={hrefOf('automation', props.automation.id)}>{props.automation.title}</a>{' '}
          starts here. The copilot can read its files, but not change them.
        </span>
      </p>
    </>
  );
}
