import Activity from 'lucide-solid/icons/activity';
import Anchor from 'lucide-solid/icons/anchor';
import { For, type JSX } from 'solid-js';
import { createLiveQuery } from '../graphql/live-query.ts';
import { RunsQuery, type RunSummary } from '../runs/fragments.ts';
import { RunRow } from '../runs/RunRow.tsx';
import { Button } from '../ui/Button.tsx';
import { Card } from '../ui/Page.tsx';
import { EmptyState, Loaded } from '../ui/States.tsx';
import { List } from '../ui/Table.tsx';

const ROWS = 6;

export function RunningPanel(): JSX.Element {
  return (
    <RunPanel
      title="Running"
      statuses={['QUEUED', 'RUNNING', 'WAITING']}
      empty={<EmptyState compact icon={Anchor} tone="neutral" title="Nothing is running" />}
    />
  );
}

export function RecentPanel(): JSX.Element {
  return (
    <RunPanel
      title="Recently finished"
      statuses={['SUCCEEDED', 'FAILED', 'CANCELLED']}
      empty={<EmptyState compact icon={Activity} tone="neutral" title="No run has finished yet" />}
    />
  );
}

function RunPanel(props: {
  title: string;
  statuses: RunSummary['status'][];
  empty: JSX.Element;
}): JSX.Element {
  const runs = createLiveQuery(RunsQuery, {
    variables: () => ({ statuses: props.statuses, first: ROWS }),
    topics: ['runs'],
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
      <Loaded query={{ ...runs, data: runs.data?.runs.nodes }} empty={props.empty}>
        {(rows) => (
          <List label={props.title}>
            <For each={rows()}>{(run) => <RunRow run={run} />}</For>
          </List>
        )}
      </Loaded>
    </Card>
  );
}
