import { z } from 'zod';
import { durationMs } from '../platform/duration.ts';

const FORM = /^(\d{1,9})\s*(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?)$/i;
const CRON_OR_RRULE = /^([\d*/,?\w#-]+\s+){4,6}[\d*/,?\w#-]+$|^@\w+|FREQ=/i;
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
    if (CRON_OR_RRULE.test(text)) {
      return refuse(
        'There is no cron or RRULE syntax. For a steady rhythm write an interval, such as 5m. For times of day ' +
          'use the calendar trigger, such as { calendar: { times: ["02:30"], timeZone: "Europe/Berlin" } }.',
      );
    }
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
