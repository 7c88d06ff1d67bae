import { type Accessor, createSignal, createUniqueId, type JSX } from 'solid-js';

export interface ListCursor<Item> {
  /** The id of the element whose role is `listbox`. */
  listId: string;
  /** Spread these on the text input that drives the list. */
  input: JSX.InputHTMLAttributes<HTMLInputElement>;
  /** Spread these on each option. */
  option(item: Item, index: Accessor<number>): JSX.HTMLAttributes<HTMLDivElement>;
  /** Returns whether the key was one of the list's. */
  handleKey: (event: KeyboardEvent) => boolean;
  reset(): void;
}

/** The active option of a list under a text input, which keeps the focus while the arrow keys move through it. */
export function createListCursor<Item>(
  items: Accessor<Item[]>,
  choose: (item: Item) => void,
): ListCursor<Item> {
  const listId = createUniqueId();
  const [active, setActive] = createSignal(0);

  return {
    listId,
    input: {
      role: 'combobox',
      'aria-autocomplete': 'list',
      'aria-controls': listId,
      get 'aria-expanded'() {
        return items().length > 0;
      },
      get 'aria-activedescendant'() {
        return items().length > 0 ? `${listId}-${active()}` : undefined;
      },
    },
    option: (item, index) => ({
      role: 'option',
      get id() {
        return `${listId}-${index()}`;
      },
      get 'aria-selected'() {
        return index() === active();
      },
      onPointerMove: () => setActive(index()),
      onClick: () => choose(item),
    }),
    handleKey(event) {
      const item = items()[active()];
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!item || event.isComposing || (!step && event.key !== 'Enter')) return false;
      event.preventDefault();
      if (step) {
        setActive((active() + step + items().length) % items().length);
        document.getElementById(`${listId}-${active()}`)?.scrollIntoView({ block: 'nearest' });
      } else choose(item);
      return true;
    },
    reset() {
      setActive(0);
      document.getElementById(listId)?.scrollTo({ top: 0 });
    },
  };
}
