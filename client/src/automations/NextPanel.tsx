import CalendarClock from 'lucide-solid/icons/calendar-clock';
import { For, type JSX, Show } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { hrefOf } from '../shell/hrefs.ts';
import { Button } from '../ui/Button.tsx';
import { Card } from '../ui/Page.tsx';
import { EmptyState, Loaded } from '../ui/States.tsx';
import { ListRow } from '../ui/Table.tsx';
import { NewAutomationButton } from './NewAutomationButton.tsx';
import { NextRun } from './StateBadges.tsx';
import { cadenceInOwnZone } from './summary.ts';

const Upcoming = graphql(`
  query UpcomingAutomations {
    upcomingAutomations {
      id
      title
      cadence
      trigger {
        at
      }
      nextRunAt
      busy
    }
  }
`);

export function NextPanel(): JSX.Element {
  const upcoming = createLiveQuery(Upcoming, { topics: ['automations'] });
  return (
    <Card
      title="Next"
      flush
      actions={
        <Button size="sm" variant="ghost" href="/automations">
          All automations
        </Button>
      }
    >
      <Loaded query={upcoming}>
        {(data) => (
          <Show
            when={data().upcomingAutomations.length > 0}
            fallback={
              <EmptyState compact icon={CalendarClock} title="Nothing is scheduled">
                <NewAutomationButton size="sm" />
              </EmptyState>
            }
          >
            <ul class="list" aria-label="Next runs">
              <For each={data().upcomingAutomations}>
                {(automation) => (
                  <ListRow
                    title={automation.title}
                    href={hrefOf('automation', automation.id)}
                    description={cadenceInOwnZone(automation)}
                  >
                    <NextRun automation={automation} />
                  </ListRow>
                )}
              </For>
            </ul>
          </Show>
        )}
      </Loaded>
    </Card>
  );
}
