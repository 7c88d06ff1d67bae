import './Dialog.css';
import { DropdownMenu } from '@kobalte/core/dropdown-menu';
import Ellipsis from 'lucide-solid/icons/ellipsis';
import Pencil from 'lucide-solid/icons/pencil';
import Trash from 'lucide-solid/icons/trash';
import { For, type JSX, Show } from 'solid-js';
import { Dynamic } from 'solid-js/web';
import { Button } from './Button.tsx';
import type { Icon } from './types.ts';

export interface MenuItem {
  label: string;
  icon?: Icon;
  onSelect: () => unknown;
  danger?: boolean;
  disabled?: boolean;
}

export function editItem(onSelect: () => unknown): MenuItem {
  return { label: 'Edit', icon: Pencil, onSelect };
}

export function deleteItem(onSelect: () => unknown): MenuItem {
  return { label: 'Delete', icon: Trash, danger: true, onSelect };
}

interface MenuProps {
  /** The trigger's accessible name, unless it shows text. */
  label?: string;
  /** False entries are left out, so that `can('ADMINISTER') && {…}` works. */
  items: (MenuItem | false | null | undefined)[];
  /** What the trigger shows in place of an ellipsis. */
  trigger?: () => JSX.Element;
  class?: string;
}

export function Menu(props: MenuProps): JSX.Element {
  const items = (): MenuItem[] => props.items.filter((item) => !!item);
  return (
    <Show when={items().length > 0}>
      <DropdownMenu placement="bottom-end" gutter={4} modal={false}>
        <DropdownMenu.Trigger
          as={Button}
          aria-label={props.label}
          variant={props.trigger ? 'secondary' : 'ghost'}
          icon={props.trigger ? undefined : Ellipsis}
          class={props.class ?? (props.trigger ? '' : 'icon-button')}
        >
          {props.trigger?.()}
        </DropdownMenu.Trigger>
        <DropdownMenu.Portal>
          <DropdownMenu.Content class="menu">
            <For each={items()}>
              {(item) => (
                <DropdownMenu.Item
                  class="menu-item"
                  data-tone={item.danger ? 'danger' : 'neutral'}
                  disabled={item.disabled}
                  // The menu hands the focus back as it closes, which would take it from a dialog opened sooner.
                  onSelect={() => setTimeout(() => setTimeout(item.onSelect))}
                >
                  <Dynamic component={item.icon} size={15} />
                  {item.label}
                </DropdownMenu.Item>
              )}
            </For>
          </DropdownMenu.Content>
        </DropdownMenu.Portal>
      </DropdownMenu>
    </Show>
  );
}
