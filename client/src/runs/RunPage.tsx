import { useParams, useSearchParams } from '@solidjs/router';
import type { JSX } from 'solid-js';
import { Page, PageHeader } from '../ui/Page.tsx';
import { Status } from '../ui/Status.tsx';
import { RunActions } from './RunActions.tsx';
import { RunView } from './RunView.tsx';
import { RunByline } from './view/RunByline.tsx';

export default function RunPage(): JSX.Element {
  const params = useParams<{ id: string }>();
  const [place, setPlace] = useSearchParams<{ tab: string; node: string }>();
  return (
    <Page width="full">
      <RunView
        runId={params.id}
        place={place}
        onMove={(next) => setPlace(next, { replace: true })}
        header={(run) => (
          <PageHeader
            title={run.name}
            crumbs={[{ label: 'Runs', href: '/runs' }]}
            badge={<Status status={run.status} detail={run} pill />}
            description={<RunByline run={run} />}
            actions={<RunActions run={run} />}
          />
        )}
      />
    </Page>
  );
}
