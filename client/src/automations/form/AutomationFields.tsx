import { type JSX, Show } from 'solid-js';
import { Segmented } from '../../ui/Choice.tsx';
import { Card } from '../../ui/Page.tsx';
import { Callout } from '../../ui/States.tsx';
import type { Definition } from '../definition.ts';
import { AdvancedCard } from './AdvancedFields.tsx';
import type { Choices } from './choices.ts';
import type { DraftProps } from './draft.ts';
import { TriggerFields } from './TriggerFields.tsx';

const CONTEXT_HINTS = {
  INDEPENDENT: 'Every occurrence starts fresh.',
  GROWING: 'Agents also see the earlier questions and answers, up to 50,000 tokens.',
};
const APPROVAL_HINTS = {
  AUTO: 'Creating the automation is the consent for its agents’ tools.',
  ASK: 'Every batch of an agent’s tool calls waits for a person.',
};

interface AutomationFieldsProps extends DraftProps {
  choices: Choices;
  /** The nodes that would not be retried. */
  notRepeatable: string[];
  /** What is being edited, if it exists already. */
  saved?: Definition;
}

/** The choices after "What": when, context, tool approval, and the advanced ones. */
export function AutomationFields(props: AutomationFieldsProps): JSX.Element {
  return (
    <>
      <Card title="When">
        <TriggerFields
          {...props}
          hasWebhookSecret={props.saved?.hasWebhookSecret ?? false}
          editedId={props.saved?.id}
        />
      </Card>
      <Show when={props.draft.what !== 'heartbeat'}>
        <div class="columns">
          <Card title="Context">
            <Segmented
              label="Context"
              value={props.draft.context}
              onChange={(context) => props.set('context', context)}
              options={[
                { value: 'INDEPENDENT', label: 'Independent' },
                { value: 'GROWING', label: 'Growing' },
              ]}
            />
            <span class="muted small">{CONTEXT_HINTS[props.draft.context]}</span>
          </Card>
          <Card title="Tool approval">
            <Segmented
              label="Tool approval"
              value={props.draft.toolApproval}
              onChange={(toolApproval) => props.set('toolApproval', toolApproval)}
              options={[
                { value: 'AUTO', label: 'Automatic' },
                { value: 'ASK', label: 'Ask every time' },
              ]}
            />
            <span class="muted small">{APPROVAL_HINTS[props.draft.toolApproval]}</span>
          </Card>
        </div>
      </Show>
      <AdvancedCard {...props} purpose={props.saved ? 'edit' : 'new'} />
      <Show when={props.notRepeatable.length > 0 && props.draft.attempts !== '1'}>
        <Callout title="Some nodes are not retried">
          A failure in <span class="mono">{props.notRepeatable.join(', ')}</span> is final once the node has
          had an effect. If running one twice is safe, mark it repeatable in the workflow.
        </Callout>
      </Show>
    </>
  );
}
