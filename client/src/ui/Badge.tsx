import './Badge.css';
import type { JSX } from 'solid-js';
import { Dynamic } from 'solid-js/web';
import type { Icon, Tone } from './types.ts';

export function Badge(props: {
  tone?: Tone;
  icon?: Icon;
  title?: string;
  children: JSX.Element;
}): JSX.Element {
  return (
    <span class="badge" data-tone={props.tone ?? 'neutral'} title={props.title}>
      <Dynamic component={props.icon} size={12} />
      {props.children}
    </span>
  );
}
