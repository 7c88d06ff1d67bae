import { z } from 'zod';
import { apiTypes, defineTriggerKind } from './kind.ts';
import { type Day, timeZoneSchema, wallClockSchedule } from './wall-clock.ts';

export const WEEKDAYS = [
  'MONDAY',
  'TUESDAY',
  'WEDNESDAY',
  'THURSDAY',
  'FRIDAY',
  'SATURDAY',
  'SUNDAY',
] as const;
const LAST_DAY_OF_MONTH = -1;
const DAY_ADVICE = 'A day of the month is 1 to 31, or -1 for the last.';
const list = new Intl.ListFormat('en-GB');

const timeOfDaySchema = z
  .string()
  .trim()
  .regex(/^([01]?\d|2[0-3]):[0-5]\d$/, {
    error: ({ input }) =>
      `"${String(input).slice(0, 40)}" is not a time of day. Write each on the 24-hour clock, such as 02:30 or 21:00.`,
  })
  .transform((text) => text.padStart(5, '0'));

const schema = z
  .strictObject({
    times: z
      .array(timeOfDaySchema)
      .min(1, 'Give at least one time of day.')
      .max(96)
      .describe('Such as 02:30.'),
    weekdays: z
      .array(z.enum(WEEKDAYS).register(apiTypes, { name: 'Weekday' }).describe('A day of the week.'))
      .default([]),
    daysOfMonth: z
      .array(z.int().refine((day) => day === LAST_DAY_OF_MONTH || (day >= 1 && day <= 31), DAY_ADVICE))
      .default([])
      .describe('1 to 31, or -1 for the last. A month without that day is passed over.'),
    timeZone: timeZoneSchema,
  })
  .refine(
    ({ weekdays, daysOfMonth }) => weekdays.length === 0 || daysOfMonth.length === 0,
    'Choose weekdays or days of the month, not both.',
  )
  .describe('Fires at times of day: daily, on weekdays, or on days of the month.');

type Calendar = z.output<typeof schema>;

export const calendar = defineTriggerKind({
  name: 'calendar',
  schema,
  settingsOf: ({ times, weekdays, daysOfMonth, timeZone }): Calendar => ({
    times: [...new Set(times)].sort(),
    weekdays: WEEKDAYS.filter((day) => weekdays.includes(day)),
    daysOfMonth: [...new Set(daysOfMonth)].sort((a, b) => a - b),
    timeZone,
  }),
  inWords: (settings) => `${daysInWords(settings)} at ${list.format(settings.times)} (${settings.timeZone})`,
  scheduleOf: (settings) =>
    wallClockSchedule(
      settings.timeZone,
      settings.times.map((time) => Number(time.slice(0, 2)) * 60 + Number(time.slice(3))),
      (day) => isChosen(settings, day),
    ),
  option: {
    flags: '--at <times>',
    help: 'daily, such as 02:30,14:30',
    choice: 'Daily, at set times',
    question: 'Times of day, such as 02:30, 21:00',
    inputOf: (times) => ({ times: times.split(/[\s,;]+/).filter(Boolean) }),
  },
});

function isChosen({ weekdays, daysOfMonth }: Calendar, { weekday, dayOfMonth, isLastOfMonth }: Day): boolean {
  if (weekdays.length > 0) return weekdays.some((name) => (WEEKDAYS.indexOf(name) + 1) % 7 === weekday);
  if (daysOfMonth.length === 0) return true;
  return daysOfMonth.includes(dayOfMonth) || (isLastOfMonth && daysOfMonth.includes(LAST_DAY_OF_MONTH));
}

function daysInWords({ weekdays, daysOfMonth }: Calendar): string {
  if (daysOfMonth.length > 0) {
    const numbered = daysOfMonth.filter((day) => day !== LAST_DAY_OF_MONTH).map((day) => `day ${day}`);
    const last = daysOfMonth.includes(LAST_DAY_OF_MONTH) ? ['the last day'] : [];
    return `Monthly on ${list.format([...numbered, ...last])}`;
  }
  if (weekdays.length === 0 || weekdays.length === WEEKDAYS.length) return 'Daily';
  if (weekdays.join() === WEEKDAYS.slice(0, 5).join()) return 'Weekdays';
  return list.format(weekdays.map((day) => day.charAt(0) + day.slice(1, 3).toLowerCase()));
}
