import './Button.css';
import { Tooltip } from '@kobalte/core/tooltip';
import Spinner from 'lucide-solid/icons/loader-circle';
import { type JSX, splitProps } from 'solid-js';
import { Dynamic } from 'solid-js/web';
import type { Icon } from './types.ts';

export interface ButtonProps extends JSX.ButtonHTMLAttributes<HTMLButtonElement> {
  variant?: 'primary' | 'secondary' | 'ghost' | 'danger';
  size?: 'sm' | 'md';
  icon?: Icon;
  /** Shows a spinner and takes no clicks. */
  loading?: boolean;
  /** Makes it a link. */
  href?: string;
  download?: string;
}

export function Button(props: ButtonProps): JSX.Element {
  const [own, rest] = splitProps(props, [
    'variant',
    'size',
    'icon',
    'loading',
    'disabled',
    'class',
    'children',
  ]);
  return (
    <Dynamic
      component={props.href ? 'a' : 'button'}
      type={props.href ? undefined : 'button'}
      class={`button ${own.class ?? ''}`}
      data-variant={own.variant ?? 'secondary'}
      data-size={own.size}
      disabled={own.disabled || own.loading}
      {...rest}
    >
      <Dynamic
        component={own.loading ? Spinner : own.icon}
        size={15}
        class={own.loading ? 'spin' : undefined}
      />
      {own.children}
    </Dynamic>
  );
}

interface IconButtonProps extends Omit<ButtonProps, 'children'> {
  icon: Icon;
  /** Its accessible name, and its hint unless one is given. */
  label: string;
  hint?: string;
}

export function IconButton(props: IconButtonProps): JSX.Element {
  const [own, rest] = splitProps(props, ['label', 'hint', 'class']);
  return (
    <Tooltip openDelay={350} closeDelay={0} gutter={6}>
      <Tooltip.Trigger
        as={Button}
        variant="ghost"
        class={`icon-button ${own.class ?? ''}`}
        aria-label={own.label}
        {...(rest as object)}
      />
      <Tooltip.Portal>
        <Tooltip.Content class="hint">{own.hint ?? own.label}</Tooltip.Content>
      </Tooltip.Portal>
    </Tooltip>
  );
}
