import { createSignal, type JSX, Show } from 'solid-js';
import { CodeBlock } from '../ui/Code.tsx';
import { Select } from '../ui/Field.tsx';
import { Card } from '../ui/Page.tsx';
import { Callout } from '../ui/States.tsx';
import { type Definition, webhookAddress } from './definition.ts';

/** For each sender: what to do there, and what to paste if that is more than the address. */
const SENDERS: Record<string, { advice: string; example?: (address: string) => string }> = {
  'A script': {
    advice:
      'Send the secret as a bearer token or a Basic password, or sign the body in X-Watchbill-Signature.',
    example: (address) =>
      `curl ${address} \\\n  -H "Authorization: Bearer $SECRET" \\\n  --json '{"host": "db-1"}'`,
  },
  Alertmanager: {
    advice: 'Add this receiver, and put the secret in the file that it names.',
    example: (address) => `- name: watchbill
  webhook_configs:
    - url: ${address}
      http_config:
        authorization:
          credentials_file: /etc/alertmanager/watchbill-secret`,
  },
  Bitbucket: { advice: 'In Repository settings → Webhooks, add this address, with the secret in Secret.' },
  Gitea: {
    advice: 'In Settings → Webhooks, add a Gitea webhook with this address, and the secret in Secret.',
  },
  GitHub: {
    advice: 'In Settings → Webhooks, add this address, with the secret in Secret. Its ping runs nothing.',
  },
  GitLab: { advice: 'In Settings → Webhooks, add this address, with the secret in Secret token.' },
  Grafana: {
    advice:
      "Add a Webhook contact point with this address, and the secret as the Authorization header's credentials.",
  },
};

export function WebhookHelp(props: { automation: Definition }): JSX.Element {
  const [name, setName] = createSignal('A script');
  const address = (): string => webhookAddress(props.automation.id);
  return (
    <Card title="Calling the webhook">
      <Show when={!props.automation.hasWebhookSecret}>
        <Callout tone="warning">
          It has no secret yet, so it refuses every call. Edit the automation to give it one.
        </Callout>
      </Show>
      <Select
        label="Sender"
        value={name()}
        options={Object.keys(SENDERS).map((sender) => ({ value: sender, label: sender }))}
        onChange={setName}
        hint={SENDERS[name()]?.advice}
      />
      <CodeBlock label="Example call" text={SENDERS[name()]?.example?.(address()) ?? address()} />
      <span class="muted small">
        The workflow reads the call as <code>trigger.payload</code>, <code>trigger.event</code> and{' '}
        <code>trigger.headers</code>.
      </span>
    </Card>
  );
}
