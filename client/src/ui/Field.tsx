import './Field.css';
import Search from 'lucide-solid/icons/search';
import { createUniqueId, For, type JSX, Show, splitProps } from 'solid-js';

export interface FieldProps {
  label: string;
  /** Keeps the label for screen readers only. */
  hideLabel?: boolean;
  hint?: JSX.Element;
  error?: string;
  class?: string;
}

interface ControlAttributes {
  id: string;
  'aria-describedby': string;
  'aria-invalid': boolean;
}

const FIELD_PROPS = ['label', 'hideLabel', 'hint', 'error', 'class'] as const;

/** A label, hint and error around any control. Spread the argument of `children` on the control. */
export function Field(
  props: FieldProps & { children: (control: ControlAttributes) => JSX.Element },
): JSX.Element {
  const id = createUniqueId();
  return (
    <div class={`field ${props.class ?? ''}`}>
      <label for={id} class={props.hideLabel ? 'sr-only' : 'field-label'}>
        {props.label}
      </label>
      {props.children({
        id,
        'aria-describedby': `${id}-note`,
        get 'aria-invalid'() {
          return Boolean(props.error);
        },
      })}
      <div
        id={`${id}-note`}
        class="field-note"
        data-tone={props.error ? 'danger' : 'neutral'}
        aria-live="polite"
      >
        {props.error || props.hint}
      </div>
    </div>
  );
}

interface TextProps extends FieldProps {
  value: string;
  /** Called on every keystroke. */
  onChange: (value: string) => void;
  mono?: boolean;
}

export type TextFieldProps = TextProps & Omit<JSX.InputHTMLAttributes<HTMLInputElement>, keyof TextProps>;
export type TextAreaProps = TextProps &
  Omit<JSX.TextareaHTMLAttributes<HTMLTextAreaElement>, keyof TextProps>;

export function TextField(props: TextFieldProps): JSX.Element {
  const [field, own, rest] = splitProps(props, FIELD_PROPS, ['onChange', 'mono']);
  return (
    <Field {...field}>
      {(control) => (
        <input
          class="input"
          classList={{ mono: own.mono }}
          autocomplete="off"
          spellcheck={!own.mono}
          onInput={(event) => own.onChange(event.currentTarget.value)}
          {...control}
          {...rest}
        />
      )}
    </Field>
  );
}

export function TextArea(props: TextAreaProps): JSX.Element {
  const [field, own, rest] = splitProps(props, FIELD_PROPS, ['onChange', 'mono']);
  return (
    <Field {...field}>
      {(control) => (
        <textarea
          class="input"
          classList={{ mono: own.mono }}
          rows={3}
          spellcheck={!own.mono}
          onInput={(event) => own.onChange(event.currentTarget.value)}
          {...control}
          {...rest}
        />
      )}
    </Field>
  );
}

export function SearchField(props: TextFieldProps): JSX.Element {
  return (
    <div class={`search-field ${props.class ?? ''}`}>
      <Search size={14} />
      <TextField type="search" hideLabel placeholder={props.label} {...props} class="" />
    </div>
  );
}

export interface Option<Value extends string = string> {
  value: Value;
  label: string;
  disabled?: boolean;
}

interface SelectProps<Value extends string> extends FieldProps {
  value: Value;
  onChange: (value: Value) => void;
  options: readonly Option<Value>[];
  /** Shown while no option has the value. */
  placeholder?: string;
  disabled?: boolean;
  required?: boolean;
}

/** The browser's own select, which suits phones and screen readers best. */
export function Select<Value extends string>(props: SelectProps<Value>): JSX.Element {
  const [field] = splitProps(props, FIELD_PROPS);
  return (
    <Field {...field}>
      {(control) => (
        <select
          class="input"
          disabled={props.disabled}
          required={props.required}
          onChange={(event) => props.onChange(event.currentTarget.value as Value)}
          {...control}
        >
          <Show when={!props.options.some((option) => option.value === props.value)}>
            <option value="" selected disabled>
              {props.value || (props.placeholder ?? 'Choose…')}
            </option>
          </Show>
          <For each={props.options}>
            {(option) => (
              <option value={option.value} selected={option.value === props.value} disabled={option.disabled}>
                {option.label}
              </option>
            )}
          </For>
        </select>
      )}
    </Field>
  );
}
