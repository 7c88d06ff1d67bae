import MessageSquareText from 'lucide-solid/icons/message-square-text';
import { type JSX, Show } from 'solid-js';
import { isJsonObject } from '../../../../server/src/platform/json.ts';
import { graphql } from '../../graphql/graphql.ts';
import { createLiveQuery } from '../../graphql/live-query.ts';
import { CodeBlock } from '../../ui/Code.tsx';
import { EmptyState, Loaded } from '../../ui/States.tsx';
import { hasEnded } from '../words.ts';
import type { Run } from './run-feed.ts';
import styles from './RunTabs.module.css';
import { ResultView } from '../ResultView.tsx';

const ResponseQuery = graphql(`
  query RunResponse($id: ID!) {
    run(id: $id) {
      response
      output
    }
  }
`);

export function ResponsePanel(props: { run: Run }): JSX.Element {
  const query = createLiveQuery(ResponseQuery, {
    variables: () => (hasEnded(props.run.status) ? { id: props.run.id } : null),
  });
  const nothing = (title: string): JSX.Element => (
    <EmptyState
      icon={MessageSquareText}
      tone="neutral"
      title={title}
      description="The response is the output of the last nodes of a run that succeeds."
    />
  );
  // A list may be the outputs of several nodes, which read best as the text that joins them.
  return (
    <div class={styles.document}>
      <Show when={hasEnded(props.run.status)} fallback={nothing('No response yet')}>
        <Loaded query={query}>
          {(data) => (
            <Show when={data().run?.response} fallback={nothing('This run gave no response')}>
              {(response) => (
                <Show
                  when={isJsonObject(data().run?.output)}
                  fallback={<CodeBlock label="Response" text={response()} />}
                >
                  <ResultView label="Response" value={data().run?.output} />
                </Show>
              )}
            </Show>
          )}
        </Loaded>
      </Show>
    </div>
  );
}
