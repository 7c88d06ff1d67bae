import { For, type JSX } from 'solid-js';
import { query } from '../../graphql/client.ts';
import { createLiveRead } from '../../graphql/live-query.ts';
import { Button } from '../../ui/Button.tsx';
import { Callout } from '../../ui/States.tsx';
import { WorkflowQuery } from '../workflow-query.ts';
import { findExample } from './starting-point.ts';

/** Leads to the workflows that an example runs as subgraphs, for as long as they are not in the library. */
export function ExampleNeeds(props: { example: string }): JSX.Element {
  const missing = createLiveRead(
    async () => {
      const needs = (await findExample(props.example))?.needs ?? [];
      const stored = await Promise.all(needs.map(({ id }) => query(WorkflowQuery, { id })));
      return needs.filter((_need, index) => !stored[index]?.workflow);
    },
    { topics: ['workflows'] },
  );
  return (
    <For each={missing.data}>
      {({ id, name }) => (
        <Callout
          actions={
            <Button size="sm" href={`/workflows/new?example=${id}`} {...{ target: '_blank' }}>
              Open it
            </Button>
          }
        >
          This example runs a second workflow, {name}. Save that one first.
        </Callout>
      )}
    </For>
  );
}
