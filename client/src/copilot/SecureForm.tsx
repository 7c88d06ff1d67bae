import Lock from 'lucide-solid/icons/lock';
import ShieldCheck from 'lucide-solid/icons/shield-check';
import { For, type JSX, onMount, Show } from 'solid-js';
import { graphql } from '../graphql/graphql.ts';
import { createMutation } from '../graphql/mutation.ts';
import { createInputsForm } from '../runs/inputs-form.ts';
import { InputsForm } from '../runs/InputsForm.tsx';
import { Button } from '../ui/Button.tsx';
import { plural } from '../ui/format.ts';
import { ErrorNote } from '../ui/States.tsx';
import { now } from '../ui/Time.tsx';
import styles from './cards/Cards.module.css';
import type { Thread } from './documents.ts';

const SubmitRunIntent = graphql(`
  mutation SubmitRunIntent($commandId: ID!, $intentId: ID!, $inputs: JSON!) {
    submitRunIntent(commandId: $commandId, intentId: $intentId, inputs: $inputs) {
      duplicate
    }
  }
`);

const DismissRunIntent = graphql(`
  mutation DismissRunIntent($intentId: ID!) {
    dismissRunIntent(intentId: $intentId) {
      id
    }
  }
`);

const MOST_SERVERS_NAMED = 5;

/** What is typed here goes straight to the engine. It never enters the thread, so the model cannot see it. */
export function SecureForm(props: { intent: NonNullable<Thread['pendingIntent']> }): JSX.Element {
  const { id: intentId, preview } = props.intent;
  const form = createInputsForm(() => preview.fields);
  const submit = createMutation(SubmitRunIntent, { inlineError: true });
  const dismiss = createMutation(DismissRunIntent);
  const servers = [...new Set(preview.targets.flatMap((target) => target.servers))];
  let element: HTMLFormElement | undefined;

  // Someone who has been asked for a password must not find themselves typing it into the composer.
  onMount(() => {
    const isWriting =
      document.activeElement instanceof HTMLTextAreaElement && document.activeElement.value !== '';
    if (!isWriting) element?.querySelector<HTMLElement>('input[type=password]')?.focus();
  });

  // This clock may be wrong, so it only informs. The server decides when the form has expired.
  function timeLeft(): string {
    const seconds = Math.floor((Date.parse(props.intent.expiresAt) - now()) / 1000);
    return seconds > 0
      ? `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')} left`
      : 'Expired';
  }

  function onSubmit(event: SubmitEvent): void {
    event.preventDefault();
    if (form.isValid() && !submit.pending) void submit.run({ intentId, inputs: form.values() });
  }

  return (
    <form
      ref={(created) => (element = created)}
      class={`${styles.card} ${styles.secure}`}
      aria-label="Secure form"
      onSubmit={onSubmit}
    >
      <div class={styles.head}>
        <ShieldCheck size={16} />
        <strong class="grow truncate">{preview.name} needs a password</strong>
        <time class="muted" dateTime={props.intent.expiresAt}>
          {timeLeft()}
        </time>
      </div>
      <div class={styles.body}>
        <p class="muted">
          Runs <code>{preview.toRun.join(', ')}</code>
          <Show when={servers.length > 0}>
            {' on '}
            {servers.length > MOST_SERVERS_NAMED ? (
              plural(servers.length, 'server')
            ) : (
              <code>{servers.join(', ')}</code>
            )}
          </Show>
          <Show when={preview.kept.length > 0}>
            , and keeps {plural(preview.kept.length, 'earlier result')}
          </Show>
          .
        </p>
        <InputsForm form={form} />
        <Show when={preview.derived.length > 0}>
          <div class="row wrap">
            <span class="muted">From earlier nodes</span>
            <For each={preview.derived}>
              {({ path, name, template }) => (
                <code class={styles.chip} title={`Given to ${path}`}>
                  {name} <span class="muted">← {template.replace(/^\{\{\s*([^{}]*?)\s*\}\}$/, '$1')}</span>
                </code>
              )}
            </For>
          </div>
        </Show>
        <ErrorNote error={submit.error} />
      </div>
      <div class={styles.foot}>
        <span class="grow muted">Goes straight to the server. The copilot never sees it.</span>
        <Button size="sm" variant="ghost" onClick={() => void dismiss.run({ intentId })}>
          Cancel
        </Button>
        <Button
          size="sm"
          type="submit"
          variant="primary"
          icon={Lock}
          loading={submit.pending}
          disabled={!form.isValid()}
        >
          Run securely
        </Button>
      </div>
    </form>
  );
}
