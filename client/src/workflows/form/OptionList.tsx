import { createEffect, createSignal, createUniqueId, For, on, type Accessor, type JSX } from 'solid-js';
import type { Choice } from '../editor/catalog.ts';
import styles from './form.module.css';

export interface Option extends Choice {
  icon?: () => JSX.Element;
}

export interface OptionList {
  /** Spread these on the text input that drives the list. */
  input: JSX.InputHTMLAttributes<HTMLInputElement>;
  /** Returns whether the key was one of the list's. */
  handleKey(event: KeyboardEvent): boolean;
  View: (props: { label: string }) => JSX.Element;
}

/** A list box under a text input, which keeps the focus while the arrow keys move through the options. */
export function createOptionList<Item extends Option>(
  items: Accessor<Item[]>,
  choose: (item: Item) => void,
): OptionList {
  const id = createUniqueId();
  const [active, setActive] = createSignal(0);
  createEffect(
    on(
      () =>
        items()
          .map(({ value }) => value)
          .join(),
      () => setActive(0),
    ),
  );

  return {
    input: {
      role: 'combobox',
      'aria-autocomplete': 'list',
      'aria-controls': id,
      get 'aria-expanded'() {
        return items().length > 0;
      },
      get 'aria-activedescendant'() {
        return items().length > 0 ? `${id}-${active()}` : undefined;
      },
    },
    handleKey(event) {
      const item = items()[active()];
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!item || event.isComposing || (!step && event.key !== 'Enter')) return false;
      event.preventDefault();
      if (step) {
        setActive((active() + step + items().length) % items().length);
        document.getElementById(`${id}-${active()}`)?.scrollIntoView({ block: 'nearest' });
      } else choose(item);
      return true;
    },
    View: (props) => (
      <div
        id={id}
        role="listbox"
        aria-label={props.label}
        class={styles.options}
        hidden={items().length === 0}
        tabIndex={-1}
        onMouseDown={(event) => event.preventDefault()}
      >
        <For each={items()}>
          {(item, index) => (
            <div
              id={`${id}-${index()}`}
              role="option"
              aria-selected={index() === active()}
              onPointerMove={() => setActive(index())}
              onClick={() => choose(item)}
            >
              {item.icon?.()}
              <span class={styles.optionName}>{item.value}</span>{' '}
              <span class="muted truncate">{item.detail}</span>
            </div>
          )}
        </For>
      </div>
    ),
  };
}
