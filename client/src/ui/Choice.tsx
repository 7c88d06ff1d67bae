import './Field.css';
import { createUniqueId, For, type JSX, Show } from 'solid-js';
import { Dynamic } from 'solid-js/web';
import type { Option } from './Field.tsx';
import type { Icon } from './types.ts';

interface CheckboxProps {
  label: string;
  hideLabel?: boolean;
  hint?: JSX.Element;
  checked: boolean;
  onChange: (checked: boolean) => void;
  disabled?: boolean;
}

export function Checkbox(props: CheckboxProps & { role?: 'switch' }): JSX.Element {
  const id = createUniqueId();
  return (
    <div class="checkbox">
      <input
        id={id}
        type="checkbox"
        role={props.role}
        aria-describedby={`${id}-note`}
        checked={props.checked}
        disabled={props.disabled}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      <div>
        <label for={id} classList={{ 'sr-only': props.hideLabel }}>
          {props.label}
        </label>
        <div id={`${id}-note`} class="field-note" data-tone="neutral">
          {props.hint}
        </div>
      </div>
    </div>
  );
}

export function Switch(props: CheckboxProps): JSX.Element {
  return <Checkbox role="switch" {...props} />;
}

interface SegmentedProps<Value extends string> {
  label: string;
  /** Shows the label above, as in a form. */
  showLabel?: boolean;
  hint?: string;
  value: Value;
  onChange: (value: Value) => void;
  options: readonly (Option<Value> & { icon?: Icon; hint?: string })[];
  disabled?: boolean;
}

/** A few choices side by side. They are radio buttons, so arrow keys move between them. */
export function Segmented<Value extends string>(props: SegmentedProps<Value>): JSX.Element {
  const name = createUniqueId();

  function choose(event: Event, value: Value): void {
    // The owner decides what is checked, and may refuse the change.
    const group = (event.target as HTMLElement).closest('.segmented');
    props.onChange(value);
    for (const radio of group?.querySelectorAll('input') ?? []) radio.checked = radio.value === props.value;
  }

  return (
    <div class="field" role="radiogroup" aria-labelledby={name}>
      <span id={name} class={props.showLabel ? 'field-label' : 'sr-only'}>
        {props.label}
      </span>
      <div class="segmented">
        <For each={props.options}>
          {(option) => (
            <label title={option.hint}>
              <input
                type="radio"
                name={name}
                value={option.value}
                checked={option.value === props.value}
                disabled={props.disabled || option.disabled}
                onChange={(event) => choose(event, option.value)}
              />
              <Dynamic component={option.icon} size={14} />
              {option.label}
            </label>
          )}
        </For>
      </div>
      <Show when={props.hint}>
        <div class="field-note" data-tone="neutral">
          {props.hint}
        </div>
      </Show>
    </div>
  );
}
