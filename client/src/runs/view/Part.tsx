import { type JSX, Show } from 'solid-js';
import { ResultView } from '../ResultView.tsx';

export function Part(props: { title: string; action?: JSX.Element; children: JSX.Element }): JSX.Element {
  return (
    <div class="stack-sm">
      <div class="row">
        <h3 class="small grow">{props.title}</h3>
        {props.action}
      </div>
      {props.children}
    </div>
  );
}

/** A node's output, wherever one is drawn. */
export function Output(props: { value: unknown }): JSX.Element {
  return <ResultView label="Output" value={props.value} />;
}

/** Shows nothing for a value that says nothing. */
export function Value(props: { title: string; value: unknown; children?: JSX.Element }): JSX.Element {
  return (
    <Show when={!['null', '""', '{}'].includes(JSON.stringify(props.value ?? null))}>
      <Part title={props.title}>
        {props.children ?? <ResultView label={props.title} value={props.value} />}
      </Part>
    </Show>
  );
}
