import { For, type JSX, Show } from 'solid-js';
import { graphql } from '../../graphql/graphql.ts';
import { createLiveQuery } from '../../graphql/live-query.ts';
import { Status } from '../../ui/Status.tsx';
import { RelativeTime } from '../../ui/Time.tsx';
import { StandingFields } from '../fragments.ts';

const RerunsQuery = graphql(
  `
    query Reruns($id: ID!) {
      run(id: $id) {
        reruns {
          id
          createdAt
          ...StandingFields
        }
      }
    }
  `,
  [StandingFields],
);

/** What became of a run that has ended, so that nobody repeats what a colleague has already put right. */
export function Reruns(props: { runId: string }): JSX.Element {
  const query = createLiveQuery(RerunsQuery, { variables: () => ({ id: props.runId }), topics: ['runs'] });
  return (
    <Show when={query.data?.run?.reruns.length}>
      <nav class="row wrap small" aria-label="Re-runs">
        <span class="muted">Re-runs</span>
        <For each={query.data?.run?.reruns}>
          {(rerun) => (
            <a class="row" href={`/runs/${rerun.id}`}>
              <Status status={rerun.status} detail={rerun} pill />
              <RelativeTime at={rerun.createdAt} />
            </a>
          )}
        </For>
      </nav>
    </Show>
  );
}
