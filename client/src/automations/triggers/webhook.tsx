import { Show } from 'solid-js';
import { Button } from '../../ui/Button.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { SecretField } from '../../ui/SecretField.tsx';
import { bind } from '../form/parts.tsx';
import { WebhookHelp } from '../WebhookHelp.tsx';
import { arrivalFactsOf, ArrivalFields, arrivalInputOf, BLANK_ARRIVALS } from './arrivals.tsx';
import { defineTriggerKind } from './kind.ts';

function newSecret(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(24)), (byte) =>
    byte.toString(16).padStart(2, '0'),
  ).join('');
}

export const webhook = defineTriggerKind({
  kind: 'WEBHOOK',
  label: 'On a webhook',
  blank: { webhookSecret: '', ...BLANK_ARRIVALS },
  Fields: (props) => (
    <>
      <Show when={props.hasWebhookSecret !== undefined}>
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
            onClick={() => props.set({ webhookSecret: newSecret() })}
          >
            Generate a secret
          </Button>
          <Show when={props.draft.webhookSecret}>
            <CopyButton label="Copy the secret" text={props.draft.webhookSecret} />
          </Show>
        </div>
      </Show>
      <Show when={!props.isHeartbeat}>
        <ArrivalFields {...props} alwaysQueues />
      </Show>
    </>
  ),
  inputOf: (draft) => ({ webhook: arrivalInputOf(draft) }),
  factsOf: (draft) => arrivalFactsOf({ ...draft, whenBusy: 'QUEUE' }),
  Help: WebhookHelp,
});
