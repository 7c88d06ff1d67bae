import X from 'lucide-solid/icons/x';
import { createSignal, For, lazy, Show, Suspense, type JSX } from 'solid-js';
import { fieldsOf, stringsIn, textOf, type Fields } from '../../graph/data.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { sentenceCase } from '../../ui/format.ts';
import { useEditor } from '../editor/editor.ts';
import { nodesOf } from '../model/edits.ts';
import { labelFor, schemaOfDefault, type Schema } from '../model/schema.ts';
import { Control } from './controls.tsx';
import { Fold } from './Fold.tsx';
import type { Slot } from './slot.ts';

const TriggerDialog = lazy(() => import('./TriggerDialog.tsx'));
const AdvancedDialog = lazy(() => import('./AdvancedDialog.tsx'));

const SETTINGS: Record<string, Schema> = {
  prompt: { type: 'string', multiline: true, description: 'The instruction in `trigger.prompt`.' },
  context: { enum: ['INDEPENDENT', 'GROWING'], description: 'Growing gives agents the earlier turns.' },
  toolApproval: { enum: ['AUTO', 'ASK'], description: "Whether agents' tool calls wait for a person." },
};

const ADVANCED = [
  'title',
  'folder',
  'maxRuns',
  'stopAt',
  'retry',
  'workflowVersion',
  'workspace',
  'skills',
  'channels',
  'keepQuietFor',
  'expectSuccessWithin',
  'notifyAfterFailures',
];

/** What the form for a new automation of this workflow starts with. */
export function AutomationDefaults(props: { slot: Slot }): JSX.Element {
  const editor = useEditor();
  const { slot } = props;
  const inputs = (): Fields[] => nodesOf(editor.workflow()).filter((node) => node.kind === 'input');
  return (
    <Fold label="Automation defaults" count={Object.keys(fieldsOf(slot.value())).length}>
      <p class="muted small">These prefill the form when someone automates this workflow.</p>
      <DefaultTrigger slot={slot.at('trigger')} />
      {Object.entries(SETTINGS).map(([field, schema]) => (
        <Control label={labelFor(field)} slot={slot.at(field)} schema={schema} />
      ))}
      <For each={inputs()}>
        {({ id, type }) => (
          <Control
            label={`Input ${textOf(id)}`}
            slot={slot.at('inputs').at(textOf(id))}
            schema={{
              ...schemaOfDefault(textOf(type) || 'text', editor.secretNames()),
              description: undefined,
            }}
          />
        )}
      </For>
      <AdvancedDefaults slot={slot} />
    </Fold>
  );
}

function DefaultTrigger(props: { slot: Slot }): JSX.Element {
  const { slot } = props;
  const [choosing, setChoosing] = createSignal(false);
  const kind = (): string | undefined => Object.keys(fieldsOf(slot.value()))[0];
  const summary = (): string =>
    [sentenceCase(kind() ?? 'not set'), ...stringsIn(slot.value()).map(([, text]) => text)].join(' · ');
  return (
    <div class="field">
      <span class="field-label">Trigger</span>
      <div class="row">
        <span class="grow small">{summary()}</span>
        <Show when={!slot.form.disabled()}>
          <Button size="sm" onClick={() => setChoosing(true)}>
            Choose a trigger
          </Button>
          {kind() && (
            <IconButton size="sm" icon={X} label="Remove the trigger" onClick={() => slot.set(undefined)} />
          )}
        </Show>
      </div>
      <Suspense>{choosing() && <TriggerDialog slot={slot} onClose={() => setChoosing(false)} />}</Suspense>
    </div>
  );
}

function AdvancedDefaults(props: { slot: Slot }): JSX.Element {
  const { slot } = props;
  const [editing, setEditing] = createSignal(false);
  const set = (): string[] => ADVANCED.filter((field) => field in fieldsOf(slot.value()));
  return (
    <div class="field">
      <span class="field-label">Advanced</span>
      <div class="row">
        <span class="grow small">{set().map(labelFor).join(' · ') || 'Not set'}</span>
        <Show when={!slot.form.disabled()}>
          <Button size="sm" onClick={() => setEditing(true)}>
            Set advanced defaults
          </Button>
        </Show>
      </div>
      <Suspense>
        {editing() && <AdvancedDialog slot={slot} fields={ADVANCED} onClose={() => setEditing(false)} />}
      </Suspense>
    </div>
  );
}
