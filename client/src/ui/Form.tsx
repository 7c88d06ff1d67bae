import type { JSX } from 'solid-js';

/** A column of fields that Enter submits. */
export function Form(props: { onSubmit: () => unknown; children: JSX.Element }): JSX.Element {
  function submit(event: SubmitEvent): void {
    event.preventDefault();
    props.onSubmit();
  }

  return (
    <form class="stack" onSubmit={submit}>
      {props.children}
    </form>
  );
}
