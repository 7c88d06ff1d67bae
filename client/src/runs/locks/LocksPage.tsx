import LockOpen from 'lucide-solid/icons/lock-open';
import { createLiveQuery } from '../../graphql/live-query.ts';
import { For, Show, type JSX } from 'solid-js';
import { EmptyState, Loaded } from '../../ui/States.tsx';
import { LockClaim, LockFields } from './LockClaim.tsx';
import { Page, PageHeader } from '../../ui/Page.tsx';
import { Table } from '../../ui/Table.tsx';
import { graphql } from '../../graphql/graphql.ts';

const Locks = graphql(
  `
    query Locks {
      locks {
        ...LockFields
        queue {
          path
          since
          run {
            id
            name
          }
        }
      }
    }
  `,
  [LockFields],
);

export default function LocksPage(): JSX.Element {
  const live = createLiveQuery(Locks, { topics: ['locks'] });
  return (
    <Page>
      <PageHeader
        title="Locks"
        crumbs={[{ label: 'Runs', href: '/runs' }]}
        description="Who holds each lock, and who is next. To free one, cancel the run that holds it."
      />
      <Loaded
        query={{ ...live, data: live.data?.locks }}
        empty={
          <EmptyState
            icon={LockOpen}
            tone="neutral"
            title="No lock is held"
            description="Give a node a lock, and it waits for every other node with the same one."
          />
        }
      >
        {(rows) => (
          <Table
            label="Locks"
            rows={rows()}
            columns={[
              { header: 'Lock', cell: (lock) => <strong class="mono">{lock.id}</strong> },
              { header: 'Held by', cell: (lock) => <LockClaim claim={lock.holder} /> },
              {
                header: 'Queue',
                cell: (lock) => (
                  <>
                    <For each={lock.queue} fallback={<span class="muted">Nobody</span>}>
                      {(claim) => (
                        <div>
                          <LockClaim claim={claim} />
                        </div>
                      )}
                    </For>
                    <Show when={lock.queueLength > lock.queue.length}>
                      <div class="muted small">
                        And {(lock.queueLength - lock.queue.length).toLocaleString()} more
                      </div>
                    </Show>
                  </>
                ),
              },
            ]}
          />
        )}
      </Loaded>
    </Page>
  );
}
