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

/** Posts straight to the engine. The model can read a run's plain inputs later, but never its passwords. */
export function SecureForm(props: { intent: NonNullable<Thread['pendingIntent']> }): JSX.Element {
  const { id: intentId, preview } = props.intent;
  const form = createInputsForm(() => preview.fields);
  const submit = createMutation(SubmitRunIntent, { inlineError: true });
  const dismiss = createMutation(DismissRunIntent);
  const servers = [...new Set(preview.targets.flatMap((target) => target.servers))];
  const hasPlainFields = preview.fields.some(({ type }) => type !== 'password');
  let element: HTMLFormElement | undefined;

  // The form always takes the focus, so that a password is never typed into the composer. The rest of a sentence
  // that someone was writing must not become the password either, so in that case no field gets it.
  onMount(() => {
    const focused = document.activeElement;
    const wasWriting = focused instanceof HTMLTextAreaElement && focused.value !== '';
    const password = element?.querySelector<HTMLElement>('input[type=password]:enabled');
    (password && !wasWriting ? password : element)?.focus();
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
      tabIndex={-1}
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
      </div>
      <div class={styles.refusal}>
        <ErrorNote error={submit.error} />
      </div>
      <div class={styles.foot}>
        <span class="grow muted">
          The copilot never sees a password.{hasPlainFields && ' It can read the other fields.'}
        </span>
        <Button
          size="sm"
          variant="ghost"
          loading={dismiss.pending}
          onClick={() => void dismiss.run({ intentId })}
        >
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
