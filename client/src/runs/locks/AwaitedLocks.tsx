import Lock from 'lucide-solid/icons/lock';
import { createLiveQuery } from '../../graphql/live-query.ts';
import { For, Show, type JSX } from 'solid-js';
import { LockClaim, LockFields } from './LockClaim.tsx';
import { graphql } from '../../graphql/graphql.ts';
import { Button } from '../../ui/Button.tsx';
import { Callout } from '../../ui/States.tsx';

const Awaited = graphql(
  `
    query AwaitedLocks($id: ID!) {
      run(id: $id) {
        awaitedLocks {
          ...LockFields
        }
      }
    }
  `,
  [LockFields],
);

const MOST_SHOWN = 3;

/** Who is in a run's way. */
export function AwaitedLocks(props: { runId: string }): JSX.Element {
  const live = createLiveQuery(Awaited, { variables: () => ({ id: props.runId }), topics: ['locks'] });
  const locks = () => live.data?.run?.awaitedLocks ?? [];
  return (
    <Show when={locks().length > 0}>
      <Callout
        tone="warning"
        icon={Lock}
        actions={
          <Button size="sm" href="/locks">
            All locks
          </Button>
        }
      >
        <For each={locks().slice(0, MOST_SHOWN)}>
          {(lock) => (
            <div>
              Waiting for the lock <strong class="mono">{lock.id}</strong>, held by{' '}
              <LockClaim claim={lock.holder} />
            </div>
          )}
        </For>
      </Callout>
    </Show>
  );
}
