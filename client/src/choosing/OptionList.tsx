import { createEffect, For, on, type Accessor, type JSX } from 'solid-js';
import { type Choice } from './choices.ts';
import { createListCursor, type ListCursor } from '../ui/list-cursor.ts';
import styles from './choosing.module.css';

export interface Option extends Choice {
  icon?: () => JSX.Element;
}

export interface OptionList extends Pick<ListCursor<unknown>, 'input' | 'handleKey'> {
  View: (props: { label: string }) => JSX.Element;
}

/** A list box under a text input. It goes back to the first option whenever the options change. */
export function createOptionList<Item extends Option>(
  items: Accessor<Item[]>,
  choose: (item: Item) => void,
): OptionList {
  const cursor = createListCursor(items, choose);
  createEffect(
    on(
      () =>
        items()
          .map(({ value }) => value)
          .join(),
      () => cursor.reset(),
      { defer: true },
    ),
  );

  return {
    input: cursor.input,
    handleKey: cursor.handleKey,
    View: (props) => (
      <div
        id={cursor.listId}
        role="listbox"
        aria-label={props.label}
        class={styles.options}
        hidden={items().length === 0}
        tabIndex={-1}
        onMouseDown={(event) => event.preventDefault()}
      >
        <For each={items()}>
          {(item, index) => (
            <div {...cursor.option(item, index)}>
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
