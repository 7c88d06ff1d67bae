import { createEffect, For, type JSX } from 'solid-js';
import { Checkbox } from '../../ui/Choice.tsx';
import { Field, type Option, type TextFieldProps } from '../../ui/Field.tsx';
import styles from './form.module.css';

type TextName<Draft> = { [Name in keyof Draft]: string extends Draft[Name] ? Name : never }[keyof Draft];

/** The `value` and `onChange` of a field that edits one text of the draft. */
export function bind<Draft>(
  props: { draft: Draft; set(change: Partial<NoInfer<Draft>>): void },
  name: TextName<Draft>,
): { value: string; onChange(value: string): void } {
  return {
    get value() {
      return props.draft[name] as string;
    },
    onChange: (value) => props.set({ [name]: value } as Partial<Draft>),
  };
}

/** Shows a time in the browser's zone, and gives it back in ISO form, or as empty text. */
export function TimeField(
  props: Pick<TextFieldProps, 'label' | 'hint' | 'required' | 'value' | 'onChange'>,
): JSX.Element {
  function local(iso: string): string {
    const time = new Date(iso);
    return Number.isNaN(+time)
      ? ''
      : new Date(+time - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
  }
  const isoOf = (text: string): string => new Date(text).toJSON() ?? '';
  // What the person typed is not written back: a half-typed time has no value, and that would empty all its parts.
  let input: HTMLInputElement | undefined;
  createEffect(() => {
    const iso = props.value;
    if (input && isoOf(input.value) !== iso) input.value = local(iso);
  });
  return (
    <Field label={props.label} hint={props.hint}>
      {(control) => (
        <input
          {...control}
          ref={(element) => (input = element)}
          class="input"
          type="datetime-local"
          max="9999-12-31T23:59"
          required={props.required}
          onInput={(event) => props.onChange(isoOf(event.currentTarget.value))}
        />
      )}
    </Field>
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
