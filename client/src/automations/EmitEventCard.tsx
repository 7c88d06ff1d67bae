import { createSignal, type JSX, Show } from 'solid-js';
import { parseJson } from '../../../server/src/platform/json.ts';
import { graphql } from '../graphql/graphql.ts';
import { createMutation } from '../graphql/mutation.ts';
import { Button } from '../ui/Button.tsx';
import { TextArea } from '../ui/Field.tsx';
import { Form } from '../ui/Form.tsx';
import { Card } from '../ui/Page.tsx';
import { Callout } from '../ui/States.tsx';
import type { Summary } from './summary.ts';

const EmitEvent = graphql(`
  mutation EmitEvent($commandId: ID!, $type: String!, $payload: JSON) {
    emitEvent(commandId: $commandId, type: $type, payload: $payload) {
      duplicate
    }
  }
`);

/** Unlike Run now, an event goes through the trigger's filter, cooldown and queue. */
export function EmitEventCard(props: { type: string; state: Summary['state'] }): JSX.Element {
  const [text, setText] = createSignal('');
  const [error, setError] = createSignal<string>();
  const emit = createMutation(EmitEvent, { success: 'Event emitted' });

  function submit(): void {
    try {
      void emit.run({ type: props.type, payload: parseJson(text().trim() || 'null') });
      setError(undefined);
    } catch {
      setError('Enter JSON, such as {"host": "db-1"}, or leave it empty.');
    }
  }

  return (
    <Card title="Emit the event by hand">
      <Form onSubmit={submit}>
        <Show when={props.state !== 'ACTIVE'}>
          <Callout tone="warning">
            This automation is {props.state.toLowerCase()}, so it ignores the event, and will not act on it
            later.
          </Callout>
        </Show>
        <TextArea
          label="Payload"
          mono
          placeholder='{"host": "db-1"}'
          hint={`Every active automation that listens for ${props.type} receives it.`}
          error={error()}
          value={text()}
          onChange={setText}
        />
        <div>
          <Button type="submit" loading={emit.pending}>
            Emit event
          </Button>
        </div>
      </Form>
    </Card>
  );
}
