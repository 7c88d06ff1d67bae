import { For, type JSX, Show } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { can } from '../graphql/viewer.ts';
import { Button } from '../ui/Button.tsx';
import { Callout } from '../ui/States.tsx';
import styles from './Shell.module.css';

const WarningsQuery = graphql(`
  query Warnings {
    warnings {
      id: code
      title
      message
      link
      stopsWrites
    }
  }
`);

/** What is wrong with Watchbill itself, above every page. */
export function Banners(): JSX.Element {
  const query = createLiveQuery(WarningsQuery, { topics: ['health', 'hold', 'vault', 'agents', 'settings'] });
  // While nothing can be stored, the lesser warnings only repeat that.
  const shown = () => {
    const all = query.data?.warnings ?? [];
    const grave = all.filter(({ stopsWrites }) => stopsWrites);
    return grave.length > 0 ? grave : all;
  };
  return (
    <section class={styles.banners} aria-label="Warnings" aria-live="polite">
      <For each={shown()}>
        {(warning) => (
          <Callout
            tone={warning.stopsWrites ? 'danger' : 'warning'}
            title={warning.title}
            actions={
              <Show when={can('ADMINISTER') && warning.link}>
                {(link) => (
                  <Button size="sm" href={link()}>
                    Review
                  </Button>
                )}
              </Show>
            }
          >
            {warning.message}
          </Callout>
        )}
      </For>
    </section>
  );
}
