import type { TypedDocumentNode } from '@urql/core';
import Plus from 'lucide-solid/icons/plus';
import Search from 'lucide-solid/icons/search';
import { type JSX, Show } from 'solid-js';
import { createMutation } from '../graphql/mutation.ts';
import { can } from '../graphql/viewer.ts';
import { Button } from '../ui/Button.tsx';
import { confirmDelete } from '../ui/confirm.tsx';
import { SearchField } from '../ui/Field.tsx';
import { deleteItem, editItem, Menu, type MenuItem } from '../ui/Menu.tsx';
import { EmptyState } from '../ui/States.tsx';
import type { Icon } from '../ui/types.ts';
import styles from './Vault.module.css';
import { VaultSelect } from './vaults.tsx';
import { useView } from './view.ts';

// What the lists of a vault's entries have in common.

type Kind = 'server' | 'credential' | 'secret' | 'variable';

export function Filters(props: { kind: Kind; children?: JSX.Element }): JSX.Element {
  const [view, setView] = useView();
  return (
    <div class={`row wrap ${styles.filters}`}>
      <SearchField
        label={`Search ${props.kind}s`}
        value={view.search ?? ''}
        onChange={(search) => setView({ search })}
      />
      <VaultSelect filter value={view.vault ?? ''} onChange={(vault) => setView({ vault })} />
      {props.children}
    </div>
  );
}

export function NoEntries(props: {
  kind: Kind;
  icon: Icon;
  description: string;
  children?: JSX.Element;
}): JSX.Element {
  const [view, setView] = useView();
  return (
    <Show
      when={!view.search && !view.tag}
      fallback={
        <EmptyState icon={Search} title={`No ${props.kind} matches`}>
          <Button onClick={() => setView({ search: undefined, tag: undefined, vault: undefined })}>
            Clear filters
          </Button>
        </EmptyState>
      }
    >
      <EmptyState
        icon={props.icon}
        title={`No ${props.kind}s ${view.vault ? `in ${view.vault}` : 'yet'}`}
        description={can('ADMINISTER') ? props.description : `An admin can add ${props.kind}s.`}
      >
        <Show when={can('ADMINISTER')}>
          <Button variant="primary" icon={Plus} onClick={() => setView({ add: props.kind })}>
            Add a {props.kind}
          </Button>
          {props.children}
        </Show>
      </EmptyState>
    </Show>
  );
}

interface EntryMenuProps {
  kind: Kind;
  entry: { displayName: string; qualifiedName: string };
  deletion: TypedDocumentNode<unknown, { name: string }>;
  onEdit: () => void;
  more?: (MenuItem | false)[];
  onDeleted?: () => void;
}

export function EntryMenu(props: EntryMenuProps): JSX.Element {
  const deletion = createMutation(props.deletion, { success: 'Deleted' });

  async function remove(): Promise<void> {
    const message =
      props.kind === 'server' ? 'Nothing changes on the server itself.' : 'This cannot be undone.';
    const confirmed = await confirmDelete(props.entry.displayName, message, `Delete ${props.kind}`);
    if (confirmed && (await deletion.run({ name: props.entry.qualifiedName }))) props.onDeleted?.();
  }

  return (
    <Menu
      label={`Actions for ${props.entry.displayName}`}
      items={[
        can('ADMINISTER') && editItem(props.onEdit),
        ...(props.more ?? []),
        can('ADMINISTER') && deleteItem(remove),
      ]}
    />
  );
}
