import { type JSX, Show } from 'solid-js';
import { Status, statusLook } from '../ui/Status.tsx';
import { ListRow } from '../ui/Table.tsx';
import { Duration, RelativeTime } from '../ui/Time.tsx';
import type { RunSummary } from './fragments.ts';
import { InvestigateButton } from './InvestigateButton.tsx';
import styles from './RunRow.module.css';
import { describeSource } from './words.ts';

/** A run as one row of a `List`. */
export function RunRow(props: { run: RunSummary; children?: JSX.Element }): JSX.Element {
  return (
    <ListRow
      href={`/runs/${props.run.id}`}
      title={props.run.name}
      leading={
        <span aria-hidden="true" class="row">
          <Status status={props.run.status} detail={props.run} iconOnly />
        </span>
      }
      description={
        <>
          {statusLook(props.run.status, props.run).word} · {describeSource(props.run)}
          <Show when={props.run.status === 'FAILED' && props.run.error}>
            {(error) => ` · ${error().message}`}
          </Show>
        </>
      }
    >
      {props.children}
      <span class="hide-on-phone">
        <InvestigateButton run={props.run} />
      </span>
      <span class={styles.times}>
        <RelativeTime at={props.run.createdAt} />
        <Duration from={props.run.startedAt} to={props.run.finishedAt} />
      </span>
    </ListRow>
  );
}
