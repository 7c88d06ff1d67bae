import { createMemo, For, Show, type JSX } from 'solid-js';
import { fieldsOf, listOf, textOf, type Fields } from '../../graph/data.ts';
import { Checkbox } from '../../ui/Choice.tsx';
import { Select, TextField } from '../../ui/Field.tsx';
import { sentenceCase } from '../../ui/format.ts';
import { useEditor } from '../editor/editor.ts';
import { nodesOf } from '../model/edits.ts';
import { labelFor, type Schema } from '../model/schema.ts';
import { Control } from './controls.tsx';
import { schemaOfDefault } from './NodeFields.tsx';
import { Fold } from './NodeOptions.tsx';
import type { Slot } from './slot.ts';

const WEEKDAYS = ['MONDAY', 'TUESDAY', 'WEDNESDAY', 'THURSDAY', 'FRIDAY', 'SATURDAY', 'SUNDAY'];
const FILTER: Schema = { type: 'string', description: 'A condition on `trigger.payload`.' };

/** The triggers that make sense as a default: what each starts as, and its plain fields. */
const TRIGGERS: Record<string, { starter: unknown; fields: Record<string, Schema> }> = {
  manual: { starter: true, fields: {} },
  interval: { starter: { every: '1h' }, fields: { every: { type: 'string', format: 'duration-text' } } },
  calendar: {
    starter: { times: ['09:00'], timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone },
    fields: { timeZone: { enum: [...new Set(['UTC', ...Intl.supportedValuesOf('timeZone')])] } },
  },
  event: { starter: { type: 'run.failed' }, fields: { type: { type: 'string' }, when: FILTER } },
  skill: { starter: {}, fields: { id: { type: 'string', title: 'Skill' }, when: FILTER } },
  webhook: { starter: {}, fields: { when: FILTER } },
};

const SETTINGS: Record<string, Schema> = {
  prompt: { type: 'string', multiline: true, description: 'The instruction in `trigger.prompt`.' },
  context: { enum: ['INDEPENDENT', 'GROWING'], description: 'Growing gives agents the earlier turns.' },
  toolApproval: { enum: ['AUTO', 'ASK'], description: "Whether agents' tool calls wait for a person." },
};

/** What the form for a new automation of this workflow starts with. */
export function AutomationDefaults(props: { slot: Slot }): JSX.Element {
  const editor = useEditor();
  const { slot } = props;
  const trigger = slot.at('trigger');
  const kind = createMemo(() => Object.keys(fieldsOf(trigger.value()))[0] ?? '');
  const inputs = (): Fields[] => nodesOf(editor.workflow()).filter((node) => node.kind === 'input');
  const secrets = (): string[] => editor.catalog.secrets.nodes.map(({ displayName }) => displayName);

  return (
    <Fold label="Automation defaults" count={Object.keys(fieldsOf(slot.value())).length}>
      <p class="muted small">These prefill the form when someone automates this workflow.</p>
      <Select
        label="Trigger"
        value={kind()}
        options={['', ...Object.keys(TRIGGERS)].map((value) => ({
          value,
          label: sentenceCase(value) || 'Not set',
        }))}
        onChange={(chosen) => trigger.set(chosen ? { [chosen]: TRIGGERS[chosen]?.starter } : undefined)}
        disabled={slot.form.disabled()}
      />
      <Show when={kind()} keyed>
        {(chosen) => (
          <>
            {chosen === 'calendar' && <CalendarFields slot={trigger.at(chosen)} />}
            <Controls slot={trigger.at(chosen)} schemas={TRIGGERS[chosen]?.fields ?? {}} />
          </>
        )}
      </Show>
      <Controls slot={slot} schemas={SETTINGS} />
      <For each={inputs()}>
        {({ id, type }) => (
          <Control
            label={`Input ${textOf(id)}`}
            slot={slot.at('inputs').at(textOf(id))}
            schema={{ ...schemaOfDefault(textOf(type) || 'text', secrets()), description: undefined }}
          />
        )}
      </For>
    </Fold>
  );
}

function Controls(props: { slot: Slot; schemas: Record<string, Schema> }): JSX.Element {
  return Object.entries(props.schemas).map(([field, schema]) => (
    <Control label={schema.title ?? labelFor(field)} slot={props.slot.at(field)} schema={schema} />
  ));
}

function CalendarFields(props: { slot: Slot }): JSX.Element {
  const weekdays = props.slot.at('weekdays');
  const has = (day: string): boolean => listOf(weekdays.value()).includes(day);
  const setList = (slot: Slot, items: unknown[]): void => slot.set(items.length > 0 ? items : undefined);
  const listField = (field: string, placeholder: string, read: (word: string) => unknown): JSX.Element => (
    <TextField
      label={labelFor(field)}
      placeholder={placeholder}
      value={listOf(props.slot.at(field).value()).map(textOf).join(', ')}
      onChange={() => {}}
      onBlur={(event) =>
        setList(props.slot.at(field), (event.currentTarget.value.match(/[^\s,]+/g) ?? []).map(read))
      }
      disabled={props.slot.form.disabled()}
    />
  );
  return (
    <>
      {listField('times', '09:00, 17:30', String)}
      <div class="row wrap" role="group" aria-label="Weekdays">
        {WEEKDAYS.map((day) => (
          <Checkbox
            label={sentenceCase(day.slice(0, 3))}
            checked={has(day)}
            onChange={(on) =>
              setList(
                weekdays,
                WEEKDAYS.filter((other) => (other === day ? on : has(other))),
              )
            }
            disabled={props.slot.form.disabled()}
          />
        ))}
      </div>
      {listField('daysOfMonth', '1, 15', (word) => Number(word) || word)}
    </>
  );
}
