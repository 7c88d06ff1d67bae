import { type JSX, Show } from 'solid-js';

export function NameAndId(props: { name: string; id: string }): JSX.Element {
  return (
    <>
      {props.name}{' '}
      <Show when={props.id !== props.name}>
        <span class="muted small mono">{props.id}</span>
      </Show>
    </>
  );
}
