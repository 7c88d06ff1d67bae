import { Dialog } from '@kobalte/core/dialog';
import { useNavigate } from '@solidjs/router';
import Search from 'lucide-solid/icons/search';
import { createMemo, createSignal, For, type JSX, Show } from 'solid-js';
import { Dynamic } from 'solid-js/web';
import { createLiveRead } from '../graphql/live-query.ts';
import { can } from '../graphql/viewer.ts';
import { createDebounced } from '../ui/debounce.ts';
import { createListCursor } from '../ui/list-cursor.ts';
import { accountActions } from './account.ts';
import styles from './CommandPalette.module.css';
import type { Command } from './feature.ts';
import { features, visibleNavigation, visibleSettings } from './features.ts';

const TYPING_PAUSE_MS = 120;

export function CommandPalette(props: { onClose: () => void }): JSX.Element {
  const navigate = useNavigate();
  const [text, setText] = createSignal('');
  const asked = createDebounced(() => text().trim(), TYPING_PAUSE_MS);
  const search = createLiveRead(searchFeatures, { variables: () => asked() || null });
  // Enter must never take what was found for an earlier text.
  const found = (): Command[] => (asked() === text().trim() && search.data) || [];
  const commands = allCommands();
  const matches = createMemo(() => [...commands.filter((command) => isMatch(command, text())), ...found()]);
  const cursor = createListCursor(matches, (command) => {
    if (command.href) navigate(command.href);
    props.onClose();
    command.run?.();
  });

  return (
    <Dialog open onOpenChange={() => props.onClose()}>
      <Dialog.Portal>
        <Dialog.Overlay class="overlay" />
        <Dialog.Content class={`sheet dialog ${styles.palette}`} aria-label="Command palette">
          <div class={styles.prompt}>
            <Search size={16} class="muted" />
            <input
              {...cursor.input}
              aria-label="Search or run a command"
              placeholder="Search or run a command…"
              onInput={(event) => {
                setText(event.currentTarget.value);
                cursor.reset();
              }}
              onKeyDown={cursor.handleKey}
            />
            <kbd class="muted hide-on-phone">Esc</kbd>
          </div>
          <div id={cursor.listId} role="listbox" aria-label="Commands" class={styles.commands}>
            <For each={matches()}>
              {(command, index) => (
                <div {...cursor.option(command, index)}>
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
    ...features.flatMap((feature) => feature.commands ?? []).filter((command) => can(command.needs)),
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
async function searchFeatures(text: string): Promise<Command[]> {
  const results = await Promise.allSettled(features.flatMap((feature) => feature.search?.(text) ?? []));
  return results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
}
