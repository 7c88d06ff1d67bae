// A crontab's five time fields, with the meaning that Vixie cron gives them.
//
// croner says which values each field holds, and cronstrue puts them in words. Neither decides when it fires: both read
// `*/2` as a restricted day where cron does not, and clock changes must go as they do for the calendar trigger.
import { CronPattern } from 'croner';
import cronstrue from 'cronstrue';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { messageOf } from '../../platform/errors.ts';
import { defineTriggerKind } from './kind.ts';
import { timeZoneSchema, wallClockSchedule } from './wall-clock.ts';

const NICKNAMES = new Map([
  ['@yearly', '0 0 1 1 *'],
  ['@annually', '0 0 1 1 *'],
  ['@monthly', '0 0 1 * *'],
  ['@weekly', '0 0 * * 0'],
  ['@daily', '0 0 * * *'],
  ['@midnight', '0 0 * * *'],
  ['@hourly', '0 * * * *'],
]);

/** In an expression's order, and by croner's names. */
const FIELDS = {
  minute: { title: 'minute', first: 0, count: 60, allowed: '0 to 59' },
  hour: { title: 'hour', first: 0, count: 24, allowed: '0 to 23' },
  day: { title: 'day of the month', first: 1, count: 31, allowed: '1 to 31' },
  month: { title: 'month', first: 1, count: 12, allowed: '1 to 12 or jan to dec' },
  dayOfWeek: { title: 'day of the week', first: 0, count: 7, allowed: '0 to 7 or sun to sat' },
};
type Field = keyof typeof FIELDS;
const ORDER = Object.keys(FIELDS) as Field[];

/** One entry of a field's list. It keeps out what croner adds to cron, such as `L`, `#` and `?`. */
const ENTRY = /^((\*|(\d+|[a-z]{3})-(\d+|[a-z]{3}))(\/\d+)?|\d+|[a-z]{3})$/;
const FULL_NAME =
  /\b((sun|mon|tues|wednes|thurs|fri|satur)day|january|february|march|april|june|july|august|september|october|november|december)\b/g;
const LONGEST_MONTHS = [31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

interface Cron extends Record<Field, number[]> {
  /** Either day field is enough, unless one of them starts with `*`. */
  needsBothDays: boolean;
}

const crons = new LRUCache<string, Cron>({ max: 10_000, memoMethod: parse });
const descriptions = new LRUCache<string, string>({
  max: 10_000,
  memoMethod: (text) => describe(crons.memo(text)),
});

const expressionSchema = z
  .string()
  .max(1000, { abort: true })
  .transform((typed, context) => {
    const expression = typed.trim().toLowerCase().replaceAll(/\s+/g, ' ');
    try {
      crons.memo(expression);
    } catch (error) {
      context.addIssue(messageOf(error));
    }
    return expression;
  });

export const cron = defineTriggerKind({
  name: 'cron',
  schema: z
    .strictObject({
      expression: expressionSchema.describe(
        'Five fields, such as `*/5 8-18 * * 1-5`, or one such as `@daily`.',
      ),
      timeZone: timeZoneSchema,
    })
    .describe('Fires as a line of a crontab would.'),
  settingsOf: (input) => input,
  inWords: ({ expression, timeZone }) => `${descriptions.memo(expression)} (${timeZone})`,
  scheduleOf({ expression, timeZone }) {
    const { minute, hour, day, month, dayOfWeek, needsBothDays } = crons.memo(expression);
    const minutes = hour.flatMap((h) => minute.map((m) => h * 60 + m));
    return wallClockSchedule(timeZone, minutes, (date) => {
      const [byDate, byWeekday] = [day.includes(date.dayOfMonth), dayOfWeek.includes(date.weekday)];
      return month.includes(date.month) && (needsBothDays ? byDate && byWeekday : byDate || byWeekday);
    });
  },
  option: {
    flags: '--cron <expression>',
    help: 'as in a crontab, such as "*/5 8-18 * * 1-5"',
    choice: 'On a cron schedule',
    question: 'Cron expression, such as */5 8-18 * * 1-5',
    inputOf: (expression) => ({ expression }),
  },
});

function parse(expression: string): Cron {
  const texts = (NICKNAMES.get(expression) ?? expression).split(' ').filter(Boolean);
  if (expression === '@reboot') throw new Error('@reboot names no time, so it cannot be scheduled.');
  if (expression.startsWith('@') && !NICKNAMES.has(expression))
    throw new Error(`Write five fields, or only one of ${[...NICKNAMES.keys()].join(', ')}.`);
  if (texts.length !== ORDER.length) {
    throw new Error(
      `Write five fields (minute, hour, day of the month, month and day of the week), such as 30 2 * * *. ` +
        `This has ${texts.length}${texts.length > ORDER.length ? ': leave out any seconds, year or command' : ''}.`,
    );
  }
  const values = Object.fromEntries(
    ORDER.map((field, index) => [field, valuesOf(field, texts[index] ?? '')]),
  );
  const { day, month } = values as Record<Field, number[]>;
  const needsBothDays = [texts[2], texts[4]].some((text) => text?.startsWith('*'));
  // A date that exists falls on every weekday sooner or later.
  if (needsBothDays && month.every((number) => Math.min(...day) > (LONGEST_MONTHS[number - 1] ?? 0)))
    throw new Error(`It would never fire: none of its months has a day ${Math.min(...day)}.`);
  return { ...values, needsBothDays } as Cron;
}

/** Each field goes to croner alone, so that a refusal can name it. */
function valuesOf(field: Field, text: string): number[] {
  const { title, first, count, allowed } = FIELDS[field];
  const plain = text
    .replaceAll(FULL_NAME, (name) => name.slice(0, 3))
    // To cron, a step that is wider than the field leaves the first value. croner would refuse it.
    .replaceAll(/\/(\d+)/g, (_step, size: string) => `/${Math.min(Number(size), count)}`);
  try {
    if (!plain.split(',').every((entry) => ENTRY.test(entry))) throw new SyntaxError(plain);
    const pattern = new CronPattern(ORDER.map((other) => (other === field ? plain : '*')).join(' '));
    return pattern[field].flatMap((isSet, index) => (isSet ? first + index : []));
  } catch {
    throw new Error(
      `"${text}" is not a ${title}. Write * or ${allowed}, or a list of those and of rising ranges. ` +
        'A step follows * or a range, as in */2 or 1-5/2.',
    );
  }
}

/** It describes the values and not the text, which would make a step of 45 "every 45 minutes". */
function describe(cron: Cron): string {
  const isEveryDay = !cron.needsBothDays && (cron.day.length === 31 || cron.dayOfWeek.length === 7);
  const texts = ORDER.map((field) =>
    isEveryDay && field.startsWith('day') ? '*' : textOf(field, cron[field]),
  );
  return cronstrue.toString(texts.join(' '), {
    use24HourTimeFormat: true,
    logicalAndDayFields: cron.needsBothDays,
  });
}

function textOf(field: Field, values: number[]): string {
  const { first, count } = FIELDS[field];
  if (values.length === count) return '*';
  const [from = first, second = from] = values;
  const step = second - from;
  const isEven = values.length > 1 && values.every((value, index) => value === from + index * step);
  if (isEven && from === 0 && step * values.length === count) return `*/${step}`;
  if (isEven && step > 1 && values.length > 6) return `${from}-${values.at(-1)}/${step}`;
  const runs = Map.groupBy(values, (value, index) => value - index).values();
  return [...runs].map((run) => (run.length > 2 ? `${run[0]}-${run.at(-1)}` : run.join())).join();
}
