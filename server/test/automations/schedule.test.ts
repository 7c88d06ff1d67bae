import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { everySchema } from '../../src/automations/triggers/interval.ts';
import { retryTime } from '../../src/automations/progress.ts';
import { coalesce, firstTick, ticksAfter } from '../../src/automations/schedule.ts';
import { cadenceOf, triggerInputSchema, triggerOf } from '../../src/automations/trigger.ts';
import { WEEKDAYS } from '../../src/automations/triggers/calendar.ts';

const calendar = (fields) => triggerOf(triggerInputSchema.parse({ calendar: fields }), new Date());
const ticks = (trigger, after, count) =>
  ticksAfter(trigger, new Date(after))
    .take(count)
    .map((tick) => tick.toISOString().slice(0, 16))
    .toArray();

describe('every', () => {
  test.each([
    ['5 m', '5m'],
    [' 05m ', '5m'],
    ['5 Minutes', '5m'],
    ['8H', '8h'],
    ['1s', '1s'],
    ['366d', '366d'],
  ])('reads "%s" as %s', (typed, plain) => expect(everySchema.parse(typed)).toBe(plain));

  test.each([
    ['5M', /minutes or months/],
    ['0s', /1s to 366d/],
    ['367d', /1s to 366d/],
    ['1.5h', /whole number.*90m/],
    ['5', /unit/],
    ['-5m', /whole number/],
    ['500ms', /whole number/],
    ['*/5 * * * *', /cron trigger/],
    ['0 2 * * MON-FRI', /cron trigger/],
    ['RRULE:FREQ=DAILY', /calendar trigger/],
  ])('refuses "%s" with advice', (typed, advice) =>
    expect(everySchema.safeParse(typed).error.issues[0].message).toMatch(advice),
  );
});

describe('calendar', () => {
  const nightly = calendar({ times: ['2:30'], timeZone: 'europe/berlin' });

  test('runs a skipped time just after the gap', () => {
    expect(ticks(nightly, '2027-03-27T00:00Z', 3)).toEqual([
      '2027-03-27T01:30',
      '2027-03-28T01:00',
      '2027-03-29T00:30',
    ]);
  });

  test('runs a repeated time once', () => {
    expect(ticks(nightly, '2027-10-30T00:00Z', 3)).toEqual([
      '2027-10-30T00:30',
      '2027-10-31T00:30',
      '2027-11-01T01:30',
    ]);
    expect(ticks(nightly, '2027-10-31T01:10Z', 1)).toEqual(['2027-11-01T01:30']);
  });

  test('runs once for several times in one gap', () => {
    const busy = calendar({ times: ['02:10', '02:50', '03:00', '04:00'], timeZone: 'Europe/Berlin' });
    expect(ticks(busy, '2027-03-28T00:00Z', 2)).toEqual(['2027-03-28T01:00', '2027-03-28T02:00']);
  });

  test('keeps to weekdays and days of the month', () => {
    const days = (fields) =>
      ticks(calendar({ times: ['09:00'], timeZone: 'UTC', ...fields }), '2027-02-01T12:00Z', 2);
    expect(days({ weekdays: ['SUNDAY', 'MONDAY'] })).toEqual(['2027-02-07T09:00', '2027-02-08T09:00']);
    expect(days({ daysOfMonth: [31] })).toEqual(['2027-03-31T09:00', '2027-05-31T09:00']);
    expect(days({ daysOfMonth: [-1] })).toEqual(['2027-02-28T09:00', '2027-03-31T09:00']);
  });

  test('refuses an unknown zone', () => {
    expect(() => calendar({ times: ['09:00'], timeZone: 'Berlin' })).toThrow(/not an IANA time zone/);
  });

  test('is put in words', () => {
    expect(cadenceOf(nightly)).toBe('Daily at 02:30 (Europe/Berlin)');
    expect(cadenceOf({ ...nightly, weekdays: WEEKDAYS.slice(0, 5) })).toMatch(/^Weekdays at/);
  });

  test('fires exactly once a day for a year, and an outage counts every tick', async () => {
    const zones = [
      'Europe/Berlin',
      'America/New_York',
      'Australia/Lord_Howe',
      'America/Santiago',
      'Asia/Kathmandu',
    ];
    const times = ['00:00', '00:30', '01:30', '02:00', '02:15', '23:30'];
    await fc.assert(
      fc.property(fc.constantFrom(...zones), fc.constantFrom(...times), (timeZone, time) => {
        const trigger = calendar({ times: [time], timeZone });
        const year = ticksAfter(trigger, new Date('2027-01-01T00:00Z')).take(366).toArray();
        const localDay = new Intl.DateTimeFormat('sv', { timeZone });
        const days = year.map((tick) => Date.parse(localDay.format(tick)) / 86_400_000);
        expect(days).toEqual(days.map((_, index) => days[0] + index));
        expect(coalesce(trigger, year[0], year[364])).toEqual({
          dueAt: year[364],
          missed: 364,
          next: year[365],
        });
      }),
      { seed: 5, numRuns: 8 },
    );
  });
});

test('a start that has only just passed fires, and an old one does not catch up', () => {
  const daily = { kind: 'INTERVAL', every: '1d', startAt: '2027-01-01T09:00:00.000Z' };
  expect(firstTick(daily, new Date('2027-01-01T09:00:02Z'))).toEqual(new Date(daily.startAt));
  expect(firstTick(daily, new Date('2027-01-05T10:00Z'))).toEqual(new Date('2027-01-06T09:00Z'));
});

test('retries double up to their longest delay', () => {
  const policy = { attempts: 8, delay: '30s', maxDelay: '10m' };
  const seconds = [1, 2, 3, 4, 5, 6, 7].map((attempt) => +retryTime(policy, attempt, new Date(0)) / 1000);
  expect(seconds).toEqual([30, 60, 120, 240, 480, 600, 600]);
  expect(retryTime(policy, 8, new Date(0))).toBeNull();
});
