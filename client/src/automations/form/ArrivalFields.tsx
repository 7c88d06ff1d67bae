import { type JSX, Show } from 'solid-js';
import { Button } from '../../ui/Button.tsx';
import { Segmented } from '../../ui/Choice.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { Select, TextField } from '../../ui/Field.tsx';
import { SecretField } from '../../ui/SecretField.tsx';
import { type Choices, optionsOf } from './choices.ts';
import type { DraftProps } from './draft.ts';
import { bind } from './parts.tsx';

function newSecret(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(24)), (byte) =>
    byte.toString(16).padStart(2, '0'),
  ).join('');
}

/** The fields of the triggers that are fired from outside: events, skills and webhooks. Without `hasWebhookSecret`, no secret is asked for. */
export function ArrivalFields(
  props: DraftProps & { choices: Choices; hasWebhookSecret?: boolean },
): JSX.Element {
  const isWebhook = () => props.draft.kind === 'WEBHOOK';
  return (
    <>
      <Show when={props.draft.kind === 'EVENT'}>
        <TextField
          label="Event type"
          mono
          required
          hint="Matched exactly. Finished runs emit run.succeeded and run.failed."
          {...bind(props, 'type')}
        />
      </Show>
      <Show when={props.draft.kind === 'SKILL'}>
        <Select
          label="Skill"
          required
          options={optionsOf(props.choices.skills)}
          {...bind(props, 'skillId')}
        />
      </Show>
      <Show when={!isWebhook()}>
        <Segmented
          label="During a run or its cooldown"
          showLabel
          value={props.draft.whenBusy}
          onChange={(whenBusy) => props.set('whenBusy', whenBusy)}
          options={[
            { value: 'SUPPRESS', label: 'Suppress' },
            { value: 'QUEUE', label: 'Queue' },
          ]}
        />
      </Show>
      <Show when={isWebhook() && props.hasWebhookSecret !== undefined}>
        <SecretField
          label="Webhook secret"
          type="text"
          mono
          minLength={16}
          required={!props.hasWebhookSecret}
          placeholder={props.hasWebhookSecret ? 'Unchanged' : undefined}
          hint="Copy it now: it is never shown again."
          {...bind(props, 'webhookSecret')}
        />
        <div class="row">
          <Button
            size="sm"
            disabled={!isSecureContext}
            onClick={() => props.set('webhookSecret', newSecret())}
          >
            Generate a secret
          </Button>
          <Show when={props.draft.webhookSecret}>
            <CopyButton label="Copy the secret" text={props.draft.webhookSecret} />
          </Show>
        </div>
      </Show>
      <TextField
        label="Only when"
        mono
        placeholder='trigger.payload.status == "firing"'
        hint="Optional. Anything that fails this condition is ignored."
        {...bind(props, 'when')}
      />
      <TextField
        label="Merge repeats by"
        mono
        placeholder="{{ trigger.payload.host }}"
        hint="Optional. A repeat of one that is queued or running joins it."
        {...bind(props, 'dedupeKey')}
      />
      <div class="columns">
        <TextField
          label="Cooldown after a run"
          mono
          placeholder={isWebhook() ? '0s' : '30s'}
          {...bind(props, 'cooldown')}
        />
        <TextField label="Drop from the queue after" mono placeholder="Never" {...bind(props, 'maxAge')} />
      </div>
    </>
  );
}
