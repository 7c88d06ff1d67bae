import { For, type JSX } from 'solid-js';
import { Checkbox } from '../../ui/Choice.tsx';
import { type Option, TextField, type TextFieldProps } from '../../ui/Field.tsx';
import type { Draft, DraftProps } from './draft.ts';
import styles from './form.module.css';

type TextName = { [Name in keyof Draft]: string extends Draft[Name] ? Name : never }[keyof Draft];

/** The `value` and `onChange` of a field that edits one text of the draft. */
export function bind(props: DraftProps, name: TextName): { value: string; onChange(value: string): void } {
  return {
    get value() {
      return props.draft[name];
    },
    onChange: (value) => props.set(name, value),
  };
}

/** Shows a time in the browser's zone, and gives it back in ISO form, or as empty text. */
export function TimeField(props: TextFieldProps): JSX.Element {
  function local(iso: string): string {
    const time = new Date(iso);
    return Number.isNaN(+time)
      ? ''
      : new Date(+time - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
  }
  return (
    <TextField
      {...props}
      type="datetime-local"
      max="9999-12-31T23:59"
      value={local(props.value)}
      onChange={(typed) => props.onChange(new Date(typed).toJSON() ?? '')}
    />
  );
}

interface CheckboxGroupProps<Value extends string> {
  label: string;
  options: Option<Value>[];
  value: Value[];
  onChange(value: Value[]): void;
}

export function CheckboxGroup<Value extends string>(props: CheckboxGroupProps<Value>): JSX.Element {
  const without = (value: Value) => props.value.filter((other) => other !== value);
  return (
    <fieldset class={styles.group}>
      <legend class="field-label">{props.label}</legend>
      <For each={props.options}>
        {({ value, label }) => (
          <Checkbox
            label={label}
            checked={props.value.includes(value)}
            onChange={(checked) => props.onChange(checked ? [...without(value), value] : without(value))}
          />
        )}
      </For>
    </fieldset>
  );
}
