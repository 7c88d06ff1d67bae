import { batch, createSignal, Match, Switch, type JSX } from 'solid-js';
import { CodeEditor } from '../../code/CodeEditor.tsx';
import { isEqual, textOf } from '../../graph/data.ts';
import { Switch as Toggle } from '../../ui/Choice.tsx';
import { Field, Select, TextArea, TextField, type FieldProps } from '../../ui/Field.tsx';
import { controlFor, isBrokenJson, isNumeric, parseValue, printValue, type Schema } from '../model/schema.ts';
import { completeReference } from './completion.ts';
import { Picker } from '../../choosing/Picker.tsx';
import { Prose, withoutTicks } from './Prose.tsx';
import type { Slot } from './slot.ts';

export interface ControlProps {
  slot: Slot;
  schema: Schema;
  label: string;
  hideLabel?: boolean;
  /** Passwords and secrets may be written here. */
  secrets?: boolean;
  /** The language of a `code` field. */
  language?: string;
  /** What an emptied control leaves behind. By default the field is removed. */
  empty?: string;
  onPick?: (value: string) => void;
}

/** The control for one value, chosen by its schema. */
export function Control(props: ControlProps): JSX.Element {
  const { slot } = props;
  const error = slot.claimError();
  const control = () => controlFor(props.schema);
  const isValue = (): boolean => control() === 'value' || control() === 'entries';

  // `1.` and `[1, 2` print back as something else, so what was typed shows for as long as it reads as the value.
  const [typed, setTyped] = createSignal('');
  const read = (text: string): unknown => (isValue() ? parseValue(text) : text || undefined) ?? props.empty;
  const text = (): string => {
    const value = slot.value();
    if (isEqual(read(typed()), value)) return typed();
    return typeof value === 'string' && !isValue() ? value : printValue(value);
  };
  const type = (next: string): void =>
    batch(() => {
      setTyped(next);
      slot.set(read(next));
    });

  const field = (): FieldProps => ({
    label: props.label,
    hideLabel: props.hideLabel,
    error: error() && withoutTicks(error() ?? ''),
    hint:
      isValue() && isBrokenJson(slot.value()) ? (
        'This is not valid JSON, so it is kept as text.'
      ) : (
        <Prose text={props.schema.description} />
      ),
  });
  const placeholder = (): string =>
    textOf(props.schema.default) || (props.schema.format === 'duration-text' ? 'Such as 30s or 5m' : '');
  const scope = () => slot.form.scope(slot.path(), { secrets: props.secrets ?? false });
  const language = (): string | undefined => {
    if (control() === 'code') return props.language ?? 'bash';
    if (control() === 'condition') return 'condition';
    if (props.schema.template) return 'template';
    return isValue() && !isNumeric(props.schema) ? 'json' : undefined;
  };
  const isTall = control() === 'code' || props.schema.multiline || props.schema.type === 'object';

  return (
    <Switch
      fallback={
        <TextField
          {...field()}
          value={text()}
          onChange={type}
          placeholder={placeholder()}
          disabled={slot.form.disabled()}
        />
      }
    >
      <Match when={control() === 'flag'}>
        <Toggle
          label={props.label}
          hint={field().error ?? field().hint}
          checked={Boolean(slot.value() ?? props.schema.default)}
          onChange={(on) => slot.set(on === Boolean(props.schema.default) ? undefined : on)}
          disabled={slot.form.disabled()}
        />
      </Match>
      <Match when={control() === 'choice'}>
        <Select
          {...field()}
          value={textOf(slot.value() ?? props.schema.default)}
          options={optionsOf(props.schema)}
          onChange={(chosen) =>
            slot.set(
              props.schema.enum?.find((value) => textOf(value) === chosen && value !== props.schema.default),
            )
          }
          disabled={slot.form.disabled()}
        />
      </Match>
      <Match when={props.schema.picker}>
        {(picker) => (
          <Picker
            {...field()}
            picker={picker()}
            several={picker() === 'tag' && !text().includes('{')}
            value={text()}
            onChange={type}
            onPick={props.onPick}
            placeholder={placeholder() || undefined}
            extra={() =>
              props.schema.template && (text().startsWith('{') || slot.path()[0] === 'body')
                ? scope().map(({ reference, detail }) => ({ value: `{{ ${reference} }}`, detail }))
                : []
            }
            disabled={slot.form.disabled()}
          />
        )}
      </Match>
      <Match when={language()}>
        <Field {...field()}>
          {(attributes) => (
            <CodeEditor
              label={props.label}
              describedBy={attributes['aria-describedby']}
              invalid={attributes['aria-invalid']}
              shape={isTall ? 'field' : 'line'}
              language={language()}
              value={text()}
              onChange={slot.form.disabled() ? undefined : type}
              placeholder={placeholder() || PLACEHOLDERS[language() ?? '']}
              sharedHistory
              complete={(context) => {
                const kind = language();
                return kind === 'template' || kind === 'condition'
                  ? completeReference(context, scope, kind)
                  : null;
              }}
            />
          )}
        </Field>
      </Match>
      <Match when={props.schema.multiline}>
        <TextArea {...field()} value={text()} onChange={type} disabled={slot.form.disabled()} />
      </Match>
    </Switch>
  );
}

const PLACEHOLDERS: Record<string, string> = {
  template: 'Type {{ to use a value',
  condition: 'nodes.usage.output > 90',
};

function optionsOf(schema: Schema): { value: string; label: string }[] {
  const options = (schema.enum ?? []).map((value) => ({ value: textOf(value), label: textOf(value) }));
  return schema.default === undefined ? [{ value: '', label: 'Not set' }, ...options] : options;
}
