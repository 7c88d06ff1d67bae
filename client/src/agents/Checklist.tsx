import { createMemo, createSignal, For, type JSX, Show } from 'solid-js';
import { can } from '../graphql/viewer.ts';
import { Badge } from '../ui/Badge.tsx';
import { Checkbox } from '../ui/Choice.tsx';
import { SearchField } from '../ui/Field.tsx';
import styles from './agents.module.css';

const SEARCHABLE_FROM = 24;

interface ChecklistProps {
  label: string;
  /** Shown when there is nothing to choose from. */
  empty?: JSX.Element;
  choices: { name: string; description?: string }[];
  value: string[];
  onChange: (value: string[]) => void;
}

/** Picks any number of names. Someone who cannot change them sees only the chosen ones. */
export function Checklist(props: ChecklistProps): JSX.Element {
  return (
    <fieldset class={`${styles.checklist} stack-sm`}>
      <legend class="field-label">{props.label}</legend>
      <Show when={!can('AUTHOR')} fallback={<Boxes {...props} />}>
        <div class="row wrap">
          <For each={props.value} fallback={<span class="muted small">None</span>}>
            {(name) => <Badge>{name}</Badge>}
          </For>
        </div>
      </Show>
    </fieldset>
  );
}

function Boxes(props: ChecklistProps): JSX.Element {
  const [search, setSearch] = createSignal('');
  // A chosen name that no longer exists stays listed, so that it can be unticked.
  const initial = [...props.value];
  const names = createMemo(() => [...new Set([...props.choices.map(({ name }) => name), ...initial])]);
  const descriptions = createMemo(
    () => new Map(props.choices.map(({ name, description }) => [name, description])),
  );
  const isLong = (): boolean => names().length >= SEARCHABLE_FROM;
  const shown = (): string[] => names().filter((name) => name.toLowerCase().includes(search().toLowerCase()));

  function toggle(name: string, checked: boolean): void {
    props.onChange(checked ? [...props.value, name] : props.value.filter((other) => other !== name));
  }

  return (
    <>
      <Show when={isLong()}>
        <SearchField label={`Search ${props.label.toLowerCase()}`} value={search()} onChange={setSearch} />
      </Show>
      <Show when={names().length > 0} fallback={<div class="muted small">{props.empty}</div>}>
        <div class={`${styles.choices} ${isLong() ? styles.scrolls : ''}`}>
          <For each={shown()}>
            {(name) => (
              <div title={descriptions().get(name)}>
                <Checkbox
                  label={name}
                  checked={props.value.includes(name)}
                  onChange={(checked) => toggle(name, checked)}
                />
              </div>
            )}
          </For>
        </div>
      </Show>
    </>
  );
}
