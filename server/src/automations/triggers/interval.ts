import { z } from 'zod';
import { durationMs } from '../../platform/duration.ts';
import { defineTriggerKind, timeSchema } from './kind.ts';

const FORM = /^(\d{1,9})\s*(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?)$/i;
const CRON = /^([*/,?\w#-]+\s+){4,6}[*/,?\w#-]+$|^@\w+/;
const ADVICE = 'Write a whole number and a unit (s, m, h or d), from 1s to 366d, such as 5m or 90m.';
const SHORTEST_MS = durationMs('1s');
const LONGEST_MS = durationMs('366d');

/** Reads an interval as people type it, and gives its plain form, such as `5m`. */
export const everySchema = z
  .string({ error: ADVICE })
  .trim()
  .max(200, { error: ADVICE, abort: true })
  .transform((text, context) => {
    const refuse = (message: string): never => {
      context.addIssue(message);
      return z.NEVER;
    };
    if (CRON.test(text)) return refuse(`An interval takes no cron syntax: use the cron trigger. ${ADVICE}`);
    if (/FREQ=/i.test(text)) return refuse('There is no RRULE syntax: use the cron or the calendar trigger.');
    const [, count, unit] = FORM.exec(text) ?? [];
    if (!count || !unit) return refuse(`"${text}" is not an interval. ${ADVICE}`);
    if (unit === 'M') {
      return refuse(
        `"${text}" could mean minutes or months. Write ${count}m for minutes; for months use the calendar trigger.`,
      );
    }
    const letter = unit.charAt(0).toLowerCase();
    const length = Number(count) * durationMs(`1${letter}`);
    if (length < SHORTEST_MS || length > LONGEST_MS) return refuse(`"${text}" is out of range. ${ADVICE}`);
    return `${Number(count)}${letter}`;
  });

const UNITS: Record<string, string> = { s: 'second', m: 'minute', h: 'hour', d: 'day' };

export const interval = defineTriggerKind({
  name: 'interval',
  schema: z
    .strictObject({
      every: everySchema.describe('A whole number with s, m, h or d, from 1s to 366d.'),
      startAt: timeSchema.optional().describe('Now by default. A revision keeps the earlier one.'),
    })
    .describe('Fires at `startAt + k × every`.'),
  settingsOf: ({ every, startAt }, now, earlier?: { every: string; startAt: string }) => ({
    every,
    startAt: startAt ?? earlier?.startAt ?? now.toISOString(),
  }),
  inWords({ every }) {
    const count = Number.parseInt(every);
    const unit = UNITS[every.slice(-1)];
    return count === 1 ? `Every ${unit}` : `Every ${count} ${unit}s`;
  },
  scheduleOf({ every, startAt }) {
    const [start, period] = [Date.parse(startAt), durationMs(every)];
    return {
      start,
      period,
      *ticksAfter(after) {
        for (let k = Math.max(0, Math.floor((after - start) / period) + 1); ; k++) yield start + k * period;
      },
    };
  },
  option: {
    flags: '--every <interval>',
    help: 'such as 5m',
    choice: 'At another interval',
    question: 'Interval, such as 90m',
    inputOf: (every) => ({ every }),
  },
});
