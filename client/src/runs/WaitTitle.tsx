import { Show, type JSX } from 'solid-js';

/** An approver may see a wait and not its run. */
export function WaitTitle(props: { title: string; run: { id: string } | null }): JSX.Element {
  return (
    <Show when={props.run} fallback={<span>{props.title}</span>}>
      {(run) => <a href={`/runs/${run().id}`}>{props.title}</a>}
    </Show>
  );
}
