import { type JSX, Show } from 'solid-js';
import { CodeBlock } from '../ui/Code.tsx';
import { Card } from '../ui/Page.tsx';
import { Callout } from '../ui/States.tsx';
import { type Definition, webhookAddress } from './definition.ts';

export function WebhookHelp(props: { automation: Definition }): JSX.Element {
  return (
    <Card title="Calling the webhook">
      <Show when={!props.automation.hasWebhookSecret}>
        <Callout tone="warning">
          It has no secret yet, so it refuses every call. Edit the automation to give it one.
        </Callout>
      </Show>
      <CodeBlock
        label="Example call"
        text={`curl ${webhookAddress(props.automation.id)} \\\n  -H "Authorization: Bearer $SECRET" \\\n  --json '{"host": "db-1"}'`}
      />
      <span class="muted small">
        A sender can also sign the body with HMAC-SHA256, in <code>X-Watchbill-Signature</code> or{' '}
        <code>X-Hub-Signature-256</code>.
      </span>
    </Card>
  );
}
