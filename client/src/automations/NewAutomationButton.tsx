import { type JSX, Show } from 'solid-js';
import { can } from '../graphql/viewer.ts';
import { Button, type ButtonProps } from '../ui/Button.tsx';

export function NewAutomationButton(props: ButtonProps): JSX.Element {
  return (
    <Show when={can('AUTHOR')}>
      <Button href="/launch?mode=automate" {...props}>
        New automation
      </Button>
    </Show>
  );
}
