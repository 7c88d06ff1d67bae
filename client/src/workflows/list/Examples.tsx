import { For, Show, type JSX } from 'solid-js';
import { graphql } from '../../graphql/graphql.ts';
import { createLiveQuery } from '../../graphql/live-query.ts';
import { Section } from '../../ui/Page.tsx';
import styles from './Examples.module.css';

const ExamplesQuery = graphql(`
  query WorkflowExamples {
    examples {
      id
      name
      description
    }
  }
`);

export function Examples(): JSX.Element {
  const examples = createLiveQuery(ExamplesQuery);
  return (
    <Show when={examples.data}>
      {(data) => (
        <Section title="Start from an example">
          <div class={styles.examples}>
            <For each={data().examples}>
              {({ id, name, description }) => (
                <a class="card" href={`/workflows/new?example=${id}`}>
                  <strong>{name}</strong>
                  <span class="muted small">{description}</span>
                </a>
              )}
            </For>
          </div>
        </Section>
      )}
    </Show>
  );
}
