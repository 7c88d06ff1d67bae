import { createUniqueId, For, type JSX, Match, Show, Switch } from 'solid-js';
import { graphql } from '../../graphql/graphql.ts';
import { createLiveQuery } from '../../graphql/live-query.ts';
import { Button } from '../../ui/Button.tsx';
import { Segmented } from '../../ui/Choice.tsx';
import { Select, TextField } from '../../ui/Field.tsx';
import { formatDateTime, sentenceCase } from '../../ui/format.ts';
import { Callout } from '../../ui/States.tsx';
import { cadenceInOwnZone } from '../summary.ts';
import { ArrivalFields } from './ArrivalFields.tsx';
import type { Choices } from './choices.ts';
import { readDaysOfMonth } from './days-of-month.ts';
import { type Draft, type DraftProps, missingDays, OWN_ZONE, timingOf, type Weekday } from './draft.ts';
import styles from './form.module.css';
import { bind, CheckboxGroup, TimeField } from './parts.tsx';

const KINDS: { value: Draft['kind']; label: string }[] = [
  { value: 'INTERVAL', label: 'At an interval' },
  { value: 'CALENDAR', label: 'At times of day (calendar)' },
  { value: 'ONCE', label: 'Once' },
  { value: 'EVENT', label: 'On an event' },
  { value: 'SKILL', label: 'When a skill fires' },
  { value: 'WEBHOOK', label: 'On a webhook' },
  { value: 'MANUAL', label: 'Only by Run now' },
];

const PRESETS = {
  '5m': '5 minutes',
  '30m': '30 minutes',
  '1h': '1 hour',
  '8h': '8 hours',
  '24h': '24 hours',
  '7d': '7 days',
};
const WEEKDAYS: Weekday[] = ['MONDAY', 'TUESDAY', 'WEDNESDAY', 'THURSDAY', 'FRIDAY', 'SATURDAY', 'SUNDAY'];

const PreviewTrigger = graphql(`
  query PreviewTrigger($input: AutomationInput!, $id: ID) {
    previewTrigger(input: $input, id: $id) {
      cadence
      paused
      nextRuns
    }
  }
`);

export function TriggerFields(
  props: DraftProps & { choices: Choices; hasWebhookSecret?: boolean; editedId?: string },
): JSX.Element {
  return (
    <>
      <Select
        label="Trigger"
        options={KINDS}
        value={props.draft.kind}
        onChange={(kind) => props.set('kind', kind)}
      />
      <Switch>
        <Match when={props.draft.kind === 'INTERVAL'}>
          <div class="row wrap" role="group" aria-label="Usual intervals">
            <For each={Object.entries(PRESETS)}>
              {([every, label]) => (
                <Button
                  size="sm"
                  class={styles.preset}
                  aria-pressed={props.draft.every === every}
                  onClick={() => props.set('every', every)}
                >
                  {label}
                </Button>
              )}
            </For>
          </div>
          <TextField
            label="Every"
            mono
            required
            hint="A whole number with s, m, h or d."
            {...bind(props, 'every')}
          />
        </Match>
        <Match when={props.draft.kind === 'CALENDAR'}>
          <CalendarFields {...props} />
        </Match>
        <Match when={props.draft.kind === 'ONCE'}>
          <TimeField
            label="At"
            required
            hint={`In your own time zone, ${OWN_ZONE}.`}
            {...bind(props, 'at')}
          />
        </Match>
        <Match when={props.draft.kind !== 'MANUAL'}>
          <ArrivalFields {...props} />
        </Match>
      </Switch>
      <NextRuns {...props} />
    </>
  );
}

function CalendarFields(props: DraftProps): JSX.Element {
  const zones = createUniqueId();
  return (
    <>
      <div class="columns">
        <TextField
          label="Times of day"
          mono
          required
          hint="One or more, such as 02:30, 14:00."
          {...bind(props, 'times')}
        />
        <TextField label="Time zone" required list={zones} {...bind(props, 'timeZone')} />
      </div>
      <datalist id={zones}>
        <For each={Intl.supportedValuesOf('timeZone')}>{(zone) => <option value={zone} />}</For>
      </datalist>
      <Segmented
        label="Days"
        showLabel
        value={props.draft.days}
        onChange={(days) => props.set('days', days)}
        options={[
          { value: 'daily', label: 'Daily' },
          { value: 'weekly', label: 'Weekly' },
          { value: 'monthly', label: 'Monthly' },
        ]}
      />
      <Show when={props.draft.days === 'weekly'}>
        <CheckboxGroup
          label="Weekdays"
          options={WEEKDAYS.map((value) => ({ value, label: sentenceCase(value.slice(0, 3)) }))}
          value={props.draft.weekdays}
          onChange={(weekdays) => props.set('weekdays', weekdays)}
        />
      </Show>
      <Show when={props.draft.days === 'monthly'}>
        <TextField
          label="Days of the month"
          mono
          required
          hint="Such as 1-5, 15, last. A month that lacks a day passes it over."
          {...bind(props, 'daysOfMonth')}
        />
      </Show>
    </>
  );
}

function NextRuns(props: DraftProps & { editedId?: string }): JSX.Element {
  const hasTicks = () =>
    ['INTERVAL', 'CALENDAR'].includes(props.draft.kind) ||
    (props.draft.kind === 'ONCE' && props.draft.at !== '');
  const preview = createLiveQuery(PreviewTrigger, {
    variables: () => (hasTicks() ? { input: timingOf(props.draft), id: props.editedId } : null),
    topics: ['automations'],
    keepPrevious: true,
  });
  const problem = () =>
    missingDays(props.draft)
      ? (props.draft.days === 'monthly' && readDaysOfMonth(props.draft.daysOfMonth).problem) ||
        'Choose at least one day.'
      : preview.error?.message.replaceAll(/^[\w.]+: /gm, '');
  return (
    <Switch>
      <Match when={props.draft.kind === 'INTERVAL' && problem()?.includes('cron')}>
        <Callout
          tone="warning"
          actions={
            <Button size="sm" onClick={() => props.set('kind', 'CALENDAR')}>
              Use the calendar trigger
            </Button>
          }
        >
          There is no cron or RRULE syntax. The calendar trigger runs at times of day, on the days that you
          choose.
        </Callout>
      </Match>
      <Match when={problem()}>
        <Callout tone="warning">{problem()}</Callout>
      </Match>
      <Match when={preview.data?.previewTrigger}>
        {(next) => (
          <div class={styles.nextRuns}>
            <strong>
              {cadenceInOwnZone({
                ...next(),
                trigger: { at: props.draft.kind === 'ONCE' ? props.draft.at : null },
              })}
            </strong>
            <Show when={next().paused}>
              <p class="muted">It is paused. If you resumed it now:</p>
            </Show>
            <Show when={props.draft.kind === 'CALENDAR' && props.draft.timeZone !== OWN_ZONE}>
              <p class="muted">In your own time zone, {OWN_ZONE}:</p>
            </Show>
            <ol aria-label="Next runs">
              <For
                each={next().nextRuns}
                fallback={<li>{props.editedId ? 'It would not run again.' : 'It would never run.'}</li>}
              >
                {(at) => <li>{formatDateTime(at)}</li>}
              </For>
            </ol>
          </div>
        )}
      </Match>
    </Switch>
  );
}
