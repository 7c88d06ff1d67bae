import ChevronRight from 'lucide-solid/icons/chevron-right';
import CircleCheck from 'lucide-solid/icons/circle-check';
import { For, type JSX, Show } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { Button } from '../ui/Button.tsx';
import { Page, PageHeader, Section } from '../ui/Page.tsx';
import { EmptyState, Loaded } from '../ui/States.tsx';
import { List, ListRow } from '../ui/Table.tsx';
import { HeldWork } from './HeldWork.tsx';

const RestoreQuery = graphql(`
  query Restore {
    hold {
      backupMadeAt
      workCount
    }
    lostSecrets {
      description
      path
    }
  }
`);

export default function RestorePage(): JSX.Element {
  const restore = createLiveQuery(RestoreQuery, {
    topics: ['hold', 'runs', 'automations', 'vault', 'agents', 'settings'],
  });
  return (
    <Page width="narrow">
      <PageHeader title="After the restore" description="What is left to do since a backup was restored." />
      <Loaded query={restore}>
        {(data) => (
          <>
            <Show when={data().lostSecrets.length > 0}>
              <Section
                title="Secrets to enter again"
                description="The backup was restored without its master key. Whatever uses one of these fails until it has a new value."
              >
                <List label="Secrets to enter again">
                  <For each={data().lostSecrets}>
                    {({ description, path }) => (
                      <ListRow title={`The ${description}`} href={path}>
                        <ChevronRight size={16} class="muted" />
                      </ListRow>
                    )}
                  </For>
                </List>
              </Section>
            </Show>
            <Show when={data().hold}>{(hold) => <HeldWork hold={hold()} />}</Show>
            <Show when={!data().hold && data().lostSecrets.length === 0}>
              <EmptyState
                icon={CircleCheck}
                tone="success"
                title="Nothing is left to do"
                description="Watchbill is not on hold, and no secret is missing."
              >
                <Button href="/runs">See the runs</Button>
              </EmptyState>
            </Show>
          </>
        )}
      </Loaded>
    </Page>
  );
}
