import Eraser from 'lucide-solid/icons/eraser';
import { createSignal, For, type JSX, Show } from 'solid-js';
import { graphql, type ResultOf } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { hrefOf } from '../shell/hrefs.ts';
import { Button } from '../ui/Button.tsx';
import { formatBytes, plural } from '../ui/format.ts';
import { Card, Fact, Facts, PageHeader, Section } from '../ui/Page.tsx';
import { Loaded } from '../ui/States.tsx';
import { List, ListRow } from '../ui/Table.tsx';
import { FreeSpaceDialog } from './FreeSpaceDialog.tsx';

const StorageQuery = graphql(`
  query Storage {
    retentionDays
    storage {
      bytes
      bytesPerDay
      freeBytes
      largestAutomations {
        id
        title
        bytes
      }
    }
  }
`);

type Storage = ResultOf<typeof StorageQuery>['storage'];

function growthOf({ bytesPerDay, freeBytes }: Storage): string {
  if (bytesPerDay === null) return 'Known after the first hours';
  if (bytesPerDay <= 0) return 'None lately';
  const days = Math.ceil((freeBytes ?? Infinity) / bytesPerDay);
  return `${formatBytes(bytesPerDay)} a day${days <= 365 ? `, which fills the disk within ${plural(days, 'day')}` : ''}`;
}

export default function StorageSettings(): JSX.Element {
  const query = createLiveQuery(StorageQuery, { topics: ['health', 'settings'] });
  const [freeing, setFreeing] = createSignal<{ automation?: { id: string; title: string } }>();
  return (
    <>
      <PageHeader
        title="Storage"
        description="What the database takes. Nothing is deleted unless someone chooses that."
        actions={
          <Button icon={Eraser} onClick={() => setFreeing({})}>
            Free space
          </Button>
        }
      />
      <Loaded query={query}>
        {(data) => (
          <>
            <Card>
              <Facts>
                <Fact label="Database">{formatBytes(data().storage.bytes)}</Fact>
                <Fact label="Growth">{growthOf(data().storage)}</Fact>
                <Fact label="Free">
                  {data().storage.freeBytes === null
                    ? 'Not known for an external Postgres'
                    : formatBytes(data().storage.freeBytes ?? 0)}
                </Fact>
                <Fact label="History is kept">
                  <a href="/settings/retention">
                    {data().retentionDays ? `For ${plural(data().retentionDays ?? 0, 'day')}` : 'For good'}
                  </a>
                </Fact>
              </Facts>
            </Card>
            <Show when={data().storage.largestAutomations.length > 0}>
              <Section
                title="Largest automations"
                description="Estimates. Under Edit → Advanced, each can keep its quiet successes for a shorter time."
              >
                <List label="Largest automations">
                  <For each={data().storage.largestAutomations}>
                    {(automation) => (
                      <ListRow
                        title={automation.title}
                        href={hrefOf('automation', automation.id)}
                        description={formatBytes(automation.bytes)}
                      >
                        <Button size="sm" onClick={() => setFreeing({ automation })}>
                          Delete history
                        </Button>
                      </ListRow>
                    )}
                  </For>
                </List>
              </Section>
            </Show>
          </>
        )}
      </Loaded>
      <Show when={freeing()}>
        {(chosen) => (
          <FreeSpaceDialog automation={chosen().automation} onClose={() => setFreeing(undefined)} />
        )}
      </Show>
    </>
  );
}
