import { useNavigate } from '@solidjs/router';
import ArrowUp from 'lucide-solid/icons/arrow-up';
import CalendarClock from 'lucide-solid/icons/calendar-clock';
import Square from 'lucide-solid/icons/square';
import { createEffect, createSignal, For, type JSX, on, onMount, Show } from 'solid-js';
import { can } from '../graphql/viewer.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Segmented } from '../ui/Choice.tsx';
import { askBeforeLeaving } from '../ui/leaving.ts';
import { Callout, ErrorNote } from '../ui/States.tsx';
import styles from './Composer.module.css';
import type { Mode } from './documents.ts';
import { MODES } from './modes.ts';
import type { Draft } from './unsent-text.ts';

const scheduleUrl = (task: string): string =>
  `/launch?${new URLSearchParams({ mode: 'automate', prompt: task }).toString()}`;

const COMMANDS = [
  {
    name: '/schedule',
    argument: '[task]',
    hint: 'Put a task on a schedule',
    needs: 'AUTHOR',
    url: scheduleUrl,
  },
  {
    name: '/automations',
    argument: '[search]',
    hint: 'Open your automations',
    needs: 'ENTER',
    url: (search: string) =>
      search ? `/automations?${new URLSearchParams({ search }).toString()}` : '/automations',
  },
] as const;

interface ComposerProps {
  draft: Draft;
  mode: Mode;
  modes: Mode[];
  hasKey: boolean;
  busy?: boolean;
  /** A secure form is open above it. */
  awaitsPassword?: boolean;
  /** Someone typed before it appeared, and perhaps not a message. */
  wasTypedAhead?: boolean;
  error?: { message: string };
  /** What "Schedule this conversation" schedules. */
  lastQuestion?: string;
  onMode: (mode: Mode) => unknown;
  /** Resolves false when the message was refused, which keeps it in the box. */
  onSend: (text: string) => Promise<boolean>;
  onStop?: () => unknown;
}

export function Composer(props: ComposerProps): JSX.Element {
  const navigate = useNavigate();
  const [isSending, setSending] = createSignal(false);
  let box: HTMLTextAreaElement | undefined;
  const { draft } = props;
  onMount(() => {
    // On a phone, focusing on arrival would cover the thread with the keyboard.
    if (!props.awaitsPassword && !props.wasTypedAhead && matchMedia('(pointer: fine)').matches) box?.focus();
  });
  createEffect(on(draft.fills, () => box?.focus(), { defer: true }));

  // Unsent text outlives a move within the app, but not a reload.
  askBeforeLeaving((move) => !move && draft.text().trim() !== '', 'Discard your message?');

  const commands = () => COMMANDS.filter(({ needs }) => can(needs));
  const completions = () =>
    /^\/\S*$/.test(draft.text())
      ? commands().filter(({ name }) => name.startsWith(draft.text().toLowerCase()))
      : [];
  // A thread keeps showing its mode after the key that allowed it is gone.
  const modeOptions = () =>
    (Object.keys(MODES) as Mode[])
      .filter((mode) => mode === props.mode || props.modes.includes(mode))
      .map((value) => ({ value, ...MODES[value] }));

  async function submit(): Promise<void> {
    const text = draft.text().trim();
    const [word = ''] = text.split(/\s/, 1);
    const command = commands().find(({ name }) => name === word.toLowerCase());
    if (command) {
      draft.set('');
      return navigate(command.url(text.slice(word.length).trim()));
    }
    if (!text || props.busy || isSending()) return;
    setSending(true);
    const wasSent = await props.onSend(text);
    setSending(false);
    if (wasSent && draft.text().trim() === text) draft.set('');
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.isComposing || event.shiftKey) return;
    const completion = completions().find(({ name }) => name !== draft.text().toLowerCase());
    if (completion && (event.key === 'Tab' || event.key === 'Enter')) draft.set(`${completion.name} `);
    else if (event.key === 'Enter') void submit();
    else if (event.key === 'Escape' && props.busy) props.onStop?.();
    else return;
    event.preventDefault();
  }

  return (
    <>
      <Show when={props.hasKey} fallback={<MissingKey />}>
        <ErrorNote error={props.error} />
      </Show>
      <div class={styles.composer} data-mode={props.mode}>
        <Show when={completions().length > 0}>
          <div class={styles.commands} role="group" aria-label="Commands">
            <For each={completions()}>
              {({ name, argument, hint }) => (
                <button onClick={() => draft.fill(`${name} `)}>
                  <code>{`${name} ${argument}`}</code>
                  <span class="muted">{hint}</span>
                </button>
              )}
            </For>
          </div>
        </Show>
        <textarea
          ref={(element) => (box = element)}
          aria-label="Message"
          placeholder={
            props.awaitsPassword
              ? 'The copilot reads this box. Passwords go in the form above.'
              : 'Ask the copilot, or type / for commands'
          }
          rows={2}
          value={draft.text()}
          onInput={(event) => draft.set(event.currentTarget.value)}
          onKeyDown={onKeyDown}
        />
        <div class={styles.controls}>
          <Segmented label="Mode" value={props.mode} options={modeOptions()} onChange={props.onMode} />
          <span class="grow" />
          <Show when={can('AUTHOR') && props.lastQuestion}>
            {(question) => (
              <IconButton
                icon={CalendarClock}
                label="Schedule this conversation"
                href={scheduleUrl(question())}
              />
            )}
          </Show>
          <Show
            when={props.busy}
            fallback={
              <Button
                class="icon-button"
                variant="primary"
                icon={ArrowUp}
                aria-label="Send"
                loading={isSending()}
                disabled={!draft.text().trim()}
                onClick={() => void submit()}
              />
            }
          >
            <Button
              class={`icon-button ${styles.stop}`}
              icon={Square}
              aria-label="Stop"
              onClick={() => props.onStop?.()}
            />
          </Show>
        </div>
      </div>
      <p class={styles.hint}>{MODES[props.mode].hint}</p>
    </>
  );
}

function MissingKey(): JSX.Element {
  return (
    <Callout
      tone="warning"
      title="The copilot needs a model"
      actions={
        <Show when={can('ACT')}>
          <Button size="sm" href="/settings/model-keys">
            Add a model key
          </Button>
        </Show>
      }
    >
      {can('ACT')
        ? 'Any OpenAI-compatible endpoint works, including one on your own hardware.'
        : 'Ask an admin to share a model key.'}
    </Callout>
  );
}
