import { type JSX, Show, splitProps } from 'solid-js';
import { Button, type ButtonProps, IconButton } from '../ui/Button.tsx';
import { type ControlName, CONTROLS } from './control-looks.ts';

export function ControlButton(
  props: { name: ControlName; compact?: boolean } & Omit<ButtonProps, 'name'>,
): JSX.Element {
  const look = () => CONTROLS[props.name];
  const [, rest] = splitProps(props, ['name', 'compact']);
  return (
    <Show
      when={props.compact}
      fallback={
        <Button icon={look().icon} title={look().hint} {...rest}>
          {look().label}
        </Button>
      }
    >
      <IconButton size="sm" {...rest} {...look()} />
    </Show>
  );
}
