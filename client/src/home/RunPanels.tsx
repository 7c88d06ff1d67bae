import Activity from 'lucide-solid/icons/activity';
import Anchor from 'lucide-solid/icons/anchor';
import { For, type JSX } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { RunSummaryFields } from '../runs/fragments.ts';
import { RunRow } from '../runs/RunRow.tsx';
import { Button } from '../ui/Button.tsx';
import { Card } from '../ui/Page.tsx';
import { EmptyState, Loaded } from '../ui/States.tsx';
import { List } from '../ui/Table.tsx';

const LatestRuns = graphql(
  `
    query LatestRuns($finished: Boolean!) {
      latestRuns(finished: $finished, first: 6) {
        ...RunSummaryFields
      }
    }
  `,
  [RunSummaryFields],
);

export function RunningPanel(): JSX.Element {
  return (
    <RunPanel
      title="Running"
      finished={false}
      empty={<EmptyState compact icon={Anchor} tone="neutral" title="Nothing is running" />}
    />
  );
}

export function RecentPanel(): JSX.Element {
  return (
    <RunPanel
      title="Recently finished"
      finished
      empty={<EmptyState compact icon={Activity} tone="neutral" title="No run has finished yet" />}
    />
  );
}

function RunPanel(props: { title: string; finished: boolean; empty: JSX.Element }): JSX.Element {
  const runs = createLiveQuery(LatestRuns, {
    variables: () => ({ finished: props.finished }),
    topics: ['runs', 'automations'],
  });
  return (
    <Card
      flush
      title={props.title}
      actions={
        <Button size="sm" variant="ghost" href="/runs">
          All runs
        </Button>
      }
    >
      <Loaded query={{ ...runs, data: runs.data?.latestRuns }} empty={props.empty}>
        {(rows) => (
          <List label={props.title}>
            <For each={rows()}>{(run) => <RunRow run={run} />}</For>
          </List>
        )}
      </Loaded>
    </Card>
  );
}
