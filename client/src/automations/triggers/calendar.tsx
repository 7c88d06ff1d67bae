import { Show } from 'solid-js';
import { Segmented } from '../../ui/Choice.tsx';
import { TextField } from '../../ui/Field.tsx';
import { sentenceCase, splitEntries } from '../../ui/format.ts';
import { bind, CheckboxGroup } from '../form/parts.tsx';
import { readDaysOfMonth, writeDaysOfMonth } from './days-of-month.ts';
import { defineTriggerKind } from './kind.ts';
import { OWN_ZONE, ZoneField } from './ZoneField.tsx';

const WEEKDAYS = ['MONDAY', 'TUESDAY', 'WEDNESDAY', 'THURSDAY', 'FRIDAY', 'SATURDAY', 'SUNDAY'] as const;
const NO_DAYS = 'Choose at least one day.';

interface Draft {
  times: string;
  days: 'daily' | 'weekly' | 'monthly';
  weekdays: (typeof WEEKDAYS)[number][];
  daysOfMonth: string;
  timeZone: string;
}

export const calendar = defineTriggerKind<Draft>({
  kind: 'CALENDAR',
  label: 'At times of day (calendar)',
  blank: { times: '09:00', days: 'daily', weekdays: ['MONDAY'], daysOfMonth: '1', timeZone: OWN_ZONE },
  Fields: (props) => (
    <>
      <div class="columns">
        <TextField
          label="Times of day"
          mono
          required
          hint="One or more, such as 02:30, 14:00."
          {...bind(props, 'times')}
        />
        <ZoneField {...bind(props, 'timeZone')} />
      </div>
      <Segmented
        label="Days"
        showLabel
        value={props.draft.days}
        onChange={(days) => props.set({ days })}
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
          onChange={(weekdays) => props.set({ weekdays })}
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
  ),
  inputOf: ({ times, timeZone, days, weekdays, daysOfMonth }) => ({
    calendar: {
      times: splitEntries(times),
      timeZone,
      weekdays: days === 'weekly' ? [...weekdays] : [],
      daysOfMonth: days === 'monthly' ? readDaysOfMonth(daysOfMonth).days : [],
    },
  }),
  draftOf(input) {
    const {
      times = [],
      weekdays,
      daysOfMonth,
    } = Object(input) as { times?: string[]; weekdays?: string[]; daysOfMonth?: number[] };
    return {
      times: [times].flat().join(', '),
      days: weekdays?.length ? 'weekly' : daysOfMonth?.length ? 'monthly' : 'daily',
      daysOfMonth: writeDaysOfMonth(daysOfMonth ?? []),
    };
  },
  // The API reads no chosen days as every day.
  problemIn({ days, weekdays, daysOfMonth }) {
    if (days !== 'monthly') return days === 'weekly' && weekdays.length === 0 ? NO_DAYS : undefined;
    const read = readDaysOfMonth(daysOfMonth);
    return read.problem ?? (read.days.length === 0 ? NO_DAYS : undefined);
  },
  hasTicks: () => true,
});
