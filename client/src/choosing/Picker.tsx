import { createSignal, Show, type JSX } from 'solid-js';
import { findChoices, matching, type Choice } from './choices.ts';
import { createLiveRead } from '../graphql/live-query.ts';
import { Field, type FieldProps } from '../ui/Field.tsx';
import styles from './choosing.module.css';
import { createOptionList } from './OptionList.tsx';

interface PickerProps extends FieldProps {
  /** What it names: `script`, `server`, `folder` and so on. Without it, only `extra` is offered. */
  picker?: string;
  /** The text holds several names, as a selector does, and a choice completes the last. */
  several?: boolean;
  value: string;
  onChange: (value: string) => void;
  /** A choice was taken from the list, rather than typed. */
  onPick?: (value: string) => void;
  /** Offered after the things that exist. */
  extra?: () => Choice[];
  placeholder?: string;
  disabled?: boolean;
}

const LAST_NAME = /[\w./-]*$/;

/** A text field that offers what exists. Any text may be typed, since a name can be a template or not exist yet. */
export function Picker(props: PickerProps): JSX.Element {
  /** Undefined while the list is closed. */
  const [search, setSearch] = createSignal<string>();
  const found = createLiveRead(
    ({ picker, text }: { picker: string; text: string }) => findChoices(picker, text),
    {
      variables: () =>
        search() === undefined || !props.picker ? null : { picker: props.picker, text: search() ?? '' },
      keepPrevious: true,
    },
  );
  // The last reply is narrowed at once, so that Enter never takes a choice that the text has left behind.
  const choices = (): Choice[] => {
    const text = search();
    return text === undefined ? [] : matching(text, [...(found.data ?? []), ...(props.extra?.() ?? [])]);
  };
  const list = createOptionList(choices, ({ value }) => {
    setSearch(undefined);
    (props.onPick ?? props.onChange)(props.several ? props.value.replace(LAST_NAME, () => value) : value);
  });

  function onKeyDown(event: KeyboardEvent): void {
    if (list.handleKey(event)) return;
    if (event.key === 'ArrowDown') setSearch('');
    if (event.key === 'Escape' && search() !== undefined) {
      event.preventDefault();
      setSearch(undefined);
    }
  }

  return (
    <Field label={props.label} hint={props.hint} error={props.error}>
      {(control) => (
        <div class={styles.picker}>
          <input
            class="input"
            autocomplete="off"
            spellcheck={false}
            value={props.value}
            placeholder={props.placeholder ?? 'Choose or type…'}
            disabled={props.disabled}
            onClick={() => setSearch((text) => text ?? '')}
            onInput={({ currentTarget: { value } }) => {
              setSearch(props.several ? LAST_NAME.exec(value)?.[0] : value);
              props.onChange(value);
            }}
            onBlur={() => setSearch(undefined)}
            on:keydown={onKeyDown}
            {...control}
            {...list.input}
          />
          <list.View label={`Choices for ${props.label}`} />
          <Show when={search() === '' && !found.loading && choices().length === 0}>
            <p class={`muted ${styles.options}`}>
              {found.error?.message ?? `There is no ${props.picker} yet.`}
            </p>
          </Show>
        </div>
      )}
    </Field>
  );
}
