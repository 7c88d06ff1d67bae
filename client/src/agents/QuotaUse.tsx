import type { JSX } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createLiveQuery } from '../graphql/live-query.ts';
import { Card } from '../ui/Page.tsx';
import { Loaded } from '../ui/States.tsx';
import { RelativeTime } from '../ui/Time.tsx';
import styles from './Quota.module.css';

export const Quotas = graphql(`
  query Quotas {
    quotas {
      etag
      launches {
        used
        limit
        resetsAt
      }
      sharedKeyTurns {
        used
        limit
      }
    }
  }
`);

/** What the viewer has used of the copilot's quotas today. */
export function QuotaUse(): JSX.Element {
  const live = createLiveQuery(Quotas, { topics: ['quotas', 'settings'] });
  return (
    <Card title="Your copilot use today">
      <Loaded query={live}>
        {(data) => (
          <>
            <div class="columns">
              <Meter label="Launches" {...data().quotas.launches} />
              <Meter label="Turns on a shared key" {...data().quotas.sharedKeyTurns} />
            </div>
            <p class="muted small">
              Both start again at midnight UTC, <RelativeTime at={data().quotas.launches.resetsAt} />. Turns
              on your own key are not counted.
            </p>
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Meter(props: { label: string; used: number; limit: number }): JSX.Element {
  const share = () => (props.used >= props.limit ? 1 : props.used / props.limit);
  return (
    <div class="stack-sm">
      <div class="row small">
        <span class="grow">{props.label}</span>
        <strong>{`${props.used} of ${props.limit}`}</strong>
      </div>
      <div class={styles.meter} data-tone={share() === 1 ? 'warning' : 'accent'} aria-hidden="true">
        <div style={{ width: `${share() * 100}%` }} />
      </div>
    </div>
  );
}
