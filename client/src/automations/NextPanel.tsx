import CalendarClock from 'lucide-solid/icons/calendar-clock';
import { For, type JSX, Show } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { can } from '../graphql/viewer.ts';
import { Button } from '../ui/Button.tsx';
import { Card } from '../ui/Page.tsx';
import { EmptyState, Loaded } from '../ui/States.tsx';
import { ListRow } from '../ui/Table.tsx';
import { NextRun } from './StateBadges.tsx';
import { automationHref } from './summary.ts';

const Upcoming = graphql(`
  query UpcomingAutomations {
    upcomingAutomations {
      id
      title
      cadence
      nextRunAt
      busy
    }
  }
`);

export default function NextPanel(): JSX.Element {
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
                <Show when={can('OPERATOR')}>
                  <Button size="sm" href="/launch?mode=automate">
                    New automation
                  </Button>
                </Show>
              </EmptyState>
            }
          >
            <ul class="list" aria-label="Next runs">
              <For each={data().upcomingAutomations}>
                {(automation) => (
                  <ListRow
                    title={automation.title}
                    href={automationHref(automation.id)}
                    description={automation.cadence}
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
