import { Show, type JSX } from 'solid-js';
import { graphql, type ResultOf } from '../../graphql/graphql.ts';
import { Duration } from '../../ui/Time.tsx';

export const LockFields = graphql(`
  fragment LockFields on Lock {
    id: name
    holder {
      path
      since
      run {
        id
        name
      }
    }
    queueLength
  }
`);

export function LockClaim(props: { claim: ResultOf<typeof LockFields>['holder'] }): JSX.Element {
  return (
    <Show when={props.claim} fallback={<span class="muted">another run</span>}>
      {(claim) => (
        <span>
          <a href={`/runs/${claim().run?.id}?node=${encodeURIComponent(claim().path)}`}>
            <u>{claim().run?.name}</u>
          </a>{' '}
          <span class="mono muted small">{claim().path}</span>{' '}
          <span class="muted small">
            <Duration from={claim().since} />
          </span>
        </span>
      )}
    </Show>
  );
}
