import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { coalesce, ticksAfter } from '../../src/automations/schedule.ts';
import { cadenceOf, triggerInputSchema, triggerOf } from '../../src/automations/trigger.ts';

const cron = (expression, timeZone = 'UTC') =>
  triggerOf(triggerInputSchema.parse({ cron: { expression, timeZone } }), new Date());
const ticks = (trigger, after, count) =>
  ticksAfter(trigger, new Date(after))
    .take(count)
    .map((tick) => tick.toISOString().slice(5, 16))
    .toArray();

test.each([
  ['*/5 8-18 * * 1-5', ['01-04T08:00', '01-04T08:05']],
  ['0 3 1 1,4,7,10 *', ['04-01T03:00', '07-01T03:00']],
  [' 0\t9  * JAN Sun ', ['01-03T09:00', '01-10T09:00']],
  ['0 9 * * 7', ['01-03T09:00', '01-10T09:00']],
  ['@Daily', ['01-03T00:00', '01-04T00:00']],
  // Either day field is enough, unless one starts with a star.
  ['0 0 5 * fri', ['01-05T00:00', '01-08T00:00']],
  ['0 0 */2 * fri', ['01-15T00:00', '01-29T00:00']],
])('%s', (expression, expected) => expect(ticks(cron(expression), '2027-01-02T12:00Z', 2)).toEqual(expected));

test.each([
  ['0 0 30 2 *', /never fire/],
  ['@reboot', /names no time/],
  ['0 0 0 * * *', /leave out any seconds/],
  ['60 * * * *', /is not a minute/],
  ['0 0 L * *', /is not a day of the month/],
])('refuses %s', (expression, why) => expect(() => cron(expression)).toThrow(why));

test('follows clock changes as the calendar does, and is put in words', () => {
  const nightly = cron('30 2 * * *', 'Europe/Berlin');
  expect(ticks(nightly, '2027-03-27T12:00Z', 2)).toEqual(['03-28T01:00', '03-29T00:30']);
  expect(ticks(nightly, '2027-10-30T12:00Z', 2)).toEqual(['10-31T00:30', '11-01T01:30']);
  expect(cadenceOf(nightly)).toBe('At 02:30 (Europe/Berlin)');
});

/** One field, as its text and as the values that it holds. */
function field(first, last) {
  const range = (from, to, step) =>
    Array.from({ length: Math.floor((to - from) / step) + 1 }, (_, n) => from + n * step);
  const value = fc.integer({ min: first, max: last });
  const step = fc.integer({ min: 1, max: 6 });
  return fc.oneof(
    step.map((by) => ({ text: by === 1 ? '*' : `*/${by}`, values: range(first, last, by) })),
    fc.array(value, { minLength: 1, maxLength: 3 }).map((values) => ({ text: values.join(), values })),
    fc.tuple(value, value, step).map(([a, b, by]) => ({
      text: `${Math.min(a, b)}-${Math.max(a, b)}/${by}`,
      values: range(Math.min(a, b), Math.max(a, b), by),
    })),
  );
}

test('fires in just the minutes in which cron would, and an outage counts them all', async () => {
  const [from, minutes] = [Date.parse('2027-01-25T00:00Z'), 14 * 24 * 60];
  await fc.assert(
    fc.property(field(0, 59), field(0, 23), field(1, 28), field(1, 3), field(0, 6), (...fields) => {
      const [minute, hour, day, month, weekday] = fields.map(
        ({ values }) =>
          (n) =>
            values.includes(n),
      );
      const isStar = (index) => fields[index].text.startsWith('*');
      const starred = (index, number, first) =>
        (number - first) % Number(fields[index].text.slice(2) || 1) === 0;
      const wanted = Array.from({ length: minutes }, (_, n) => new Date(from + (n + 1) * 60_000)).filter(
        (at) => {
          const byDate = isStar(2) ? starred(2, at.getUTCDate(), 1) : day(at.getUTCDate());
          const byDay =
            isStar(2) || isStar(4) ? byDate && weekday(at.getUTCDay()) : byDate || weekday(at.getUTCDay());
          return byDay && minute(at.getUTCMinutes()) && hour(at.getUTCHours()) && month(at.getUTCMonth() + 1);
        },
      );
      const trigger = cron(fields.map(({ text }) => text).join(' '));
      const found = ticksAfter(trigger, new Date(from))
        .take(wanted.length + 1)
        .toArray();
      expect(found.slice(0, -1)).toEqual(wanted);
      expect(+found.at(-1)).toBeGreaterThan(from + minutes * 60_000);
      if (wanted[0]) expect(coalesce(trigger, wanted[0], wanted.at(-1)).missed).toBe(wanted.length - 1);
    }),
    { seed: 19, numRuns: 60 },
  );
});
