import { For, type JSX } from 'solid-js';
import { createLiveList } from '../graphql/live-list.ts';
import { hrefOf } from '../shell/hrefs.ts';
import { EmptyState, Loaded } from '../ui/States.tsx';
import { LoadMore } from '../ui/Table.tsx';
import styles from './automations.module.css';
import { NewAutomationButton } from './NewAutomationButton.tsx';
import { NewBadge, StateBadges } from './StateBadges.tsx';
import { AutomationList, cadenceInOwnZone, SUMMARY_TOPICS, UNARCHIVED } from './summary.ts';

/** The list for a narrow column, as beside the chat. */
export default function AutomationSideList(): JSX.Element {
  const list = createLiveList(AutomationList, {
    connection: (data) => data.automations,
    variables: () => ({ states: UNARCHIVED }),
    topics: SUMMARY_TOPICS,
  });
  return (
    <Loaded
      query={list}
      empty={
        <EmptyState compact title="No automations yet">
          <NewAutomationButton size="sm" />
        </EmptyState>
      }
    >
      {(automations) => (
        <div class="stack-sm">
          <ul class={styles.sideList} aria-label="Automations">
            <For each={automations()}>
              {(automation) => (
                <li>
                  <a class="row-link truncate" href={hrefOf('automation', automation.id)}>
                    {automation.title}
                  </a>
                  <span class="muted small truncate">{cadenceInOwnZone(automation)}</span>
                  <span class="row wrap">
                    <StateBadges automation={automation} />
                    <NewBadge automation={automation} />
                  </span>
                </li>
              )}
            </For>
          </ul>
          <LoadMore list={list} />
        </div>
      )}
    </Loaded>
  );
}
