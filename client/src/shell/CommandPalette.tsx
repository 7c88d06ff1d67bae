import { Dialog } from '@kobalte/core/dialog';
import { useNavigate } from '@solidjs/router';
import Search from 'lucide-solid/icons/search';
import { createEffect, createMemo, createSignal, For, type JSX, onCleanup, Show } from 'solid-js';
import { Dynamic } from 'solid-js/web';
import { can } from '../graphql/viewer.ts';
import { accountActions } from './account.ts';
import styles from './CommandPalette.module.css';
import type { Command } from './feature.ts';
import { features, visibleNavigation, visibleSettings } from './features.ts';

const TYPING_PAUSE_MS = 120;

export function CommandPalette(props: { onClose: () => void }): JSX.Element {
  const navigate = useNavigate();
  const [text, setText] = createSignal('');
  const [highlighted, setHighlighted] = createSignal(0);
  const found = createSearch(() => text().trim());
  const commands = allCommands();
  const matches = createMemo(() => [...commands.filter((command) => isMatch(command, text())), ...found()]);

  createEffect(() =>
    document.getElementById(`command-${highlighted()}`)?.scrollIntoView({ block: 'nearest' }),
  );

  function choose(command: Command | undefined): void {
    if (!command) return;
    if (command.href) navigate(command.href);
    props.onClose();
    command.run?.();
  }

  function onKeyDown(event: KeyboardEvent): void {
    const move = (by: number) =>
      setHighlighted((index) => (index + by + matches().length) % matches().length || 0);
    if (event.key === 'ArrowDown') move(1);
    else if (event.key === 'ArrowUp') move(-1);
    else if (event.key === 'Enter') choose(matches()[highlighted()]);
    else return;
    event.preventDefault();
  }

  return (
    <Dialog open onOpenChange={() => props.onClose()}>
      <Dialog.Portal>
        <Dialog.Overlay class="overlay" />
        <Dialog.Content class={`sheet dialog ${styles.palette}`} aria-label="Command palette">
          <div class={styles.prompt}>
            <Search size={16} class="muted" />
            <input
              role="combobox"
              aria-label="Search or run a command"
              aria-expanded="true"
              aria-controls="commands"
              aria-activedescendant={matches().length > 0 ? `command-${highlighted()}` : undefined}
              placeholder="Search or run a command…"
              onInput={(event) => {
                setText(event.currentTarget.value);
                setHighlighted(0);
              }}
              onKeyDown={onKeyDown}
            />
            <kbd class="muted hide-on-phone">Esc</kbd>
          </div>
          <div id="commands" role="listbox" aria-label="Commands" class={styles.commands}>
            <For each={matches()}>
              {(command, index) => (
                <div
                  id={`command-${index()}`}
                  role="option"
                  aria-selected={index() === highlighted()}
                  onPointerMove={() => setHighlighted(index())}
                  onClick={() => choose(command)}
                >
                  <Dynamic component={command.icon} size={15} class="muted" />
                  <span class="grow truncate">{command.label}</span>
                  <span class="muted">{command.hint}</span>
                </div>
              )}
            </For>
          </div>
          <Show when={matches().length === 0}>
            <p class={styles.nothing}>Nothing matches.</p>
          </Show>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog>
  );
}

function allCommands(): Command[] {
  return [
    ...visibleNavigation().map((entry) => ({ ...entry, hint: 'Go to' })),
    ...features.flatMap((feature) => feature.commands ?? []).filter((command) => can(command.role)),
    ...visibleSettings().map((section) => ({
      ...section,
      href: `/settings/${section.path}`,
      hint: 'Settings',
    })),
    ...accountActions().map((action) => ({ ...action, run: action.onSelect })),
  ];
}

function isMatch({ label, hint = '' }: Command, text: string): boolean {
  const searched = `${label} ${hint}`.toLowerCase();
  return text
    .toLowerCase()
    .split(/\s+/)
    .every((word) => searched.includes(word));
}

/** What the features find for the text. One that fails adds nothing. */
function createSearch(text: () => string): () => Command[] {
  const [found, setFound] = createSignal<Command[]>([]);

  async function search(asked: string): Promise<void> {
    const results = await Promise.allSettled(features.flatMap((feature) => feature.search?.(asked) ?? []));
    if (asked === text())
      setFound(results.flatMap((result) => (result.status === 'fulfilled' ? result.value : [])));
  }

  createEffect(() => {
    setFound([]);
    if (!text()) return;
    const timer = setTimeout(() => void search(text()), TYPING_PAUSE_MS);
    onCleanup(() => clearTimeout(timer));
  });
  return found;
}
