import { For, type JSX, Show } from 'solid-js';
import { hrefOf } from '../shell/hrefs.ts';
import { plural } from '../ui/format.ts';
import { Callout } from '../ui/States.tsx';

export interface BrokenAutomation {
  id: string;
  title: string;
  message: string;
}

const MOST_NAMED = 5;

/** Names the automations that a change would break, with a link to the form of each. */
export function BrokenAutomations(props: { automations: BrokenAutomation[]; verdict?: string }): JSX.Element {
  return (
    <Show when={props.automations.length > 0}>
      <Callout tone="warning">
        <For each={props.automations.slice(0, MOST_NAMED)}>
          {(automation) => (
            <p>
              <a href={hrefOf('automation', automation.id, '/edit')}>{automation.title}</a>{' '}
              {props.verdict ?? 'needs an edit'}: {automation.message}
            </p>
          )}
        </For>
        <Show when={props.automations.length > MOST_NAMED}>
          <p>And {plural(props.automations.length - MOST_NAMED, 'more automation')}.</p>
        </Show>
      </Callout>
    </Show>
  );
}
