import { Temporal } from 'temporal-polyfill';
import { z } from 'zod';
import { durationSchema } from '../platform/duration.ts';
import { everySchema } from './interval.ts';

export const WEEKDAYS = [
  'MONDAY',
  'TUESDAY',
  'WEDNESDAY',
  'THURSDAY',
  'FRIDAY',
  'SATURDAY',
  'SUNDAY',
] as const;
export const LAST_DAY_OF_MONTH = -1;
export const WHEN_BUSY = ['SUPPRESS', 'QUEUE'] as const;

interface IntervalTrigger {
  kind: 'INTERVAL';
  every: string;
  startAt: string;
}

export interface CalendarTrigger {
  kind: 'CALENDAR';
  /** `HH:MM`, ascending. */
  times: string[];
  weekdays: (typeof WEEKDAYS)[number][];
  daysOfMonth: number[];
  timeZone: string;
}

/** How a trigger that is fired from outside treats what arrives. */
export interface Intake {
  cooldown: string;
  whenBusy: (typeof WHEN_BUSY)[number];
  when?: string;
  dedupeKey?: string;
  maxAge?: string;
  splitBy?: string;
  maxParallel?: number;
  resolveWhen?: string;
}

export type Trigger =
  | { kind: 'MANUAL' }
  | IntervalTrigger
  | { kind: 'ONCE'; at: string }
  | CalendarTrigger
  | ({ kind: 'EVENT'; type: string } & Intake)
  | ({ kind: 'SKILL'; skillId: string } & Intake)
  | ({ kind: 'WEBHOOK' } & Intake);

export const timeSchema = z.iso
  .datetime({ offset: true, error: 'Write a time with its zone, such as 2027-03-01T09:00:00Z.' })
  .transform((text) => new Date(text).toISOString());

export const eventTypeSchema = z
  .string()
  .trim()
  .regex(/^[^\s\p{C}*]{1,200}$/u, 'An event type is one word with no wildcard, such as backup.failed.');

const timeOfDaySchema = z
  .string()
  .trim()
  .regex(/^([01]?\d|2[0-3]):[0-5]\d$/, {
    error: ({ input }) =>
      `"${String(input).slice(0, 40)}" is not a time of day. Write each on the 24-hour clock, such as 02:30 or 21:00.`,
  })
  .transform((text) => text.padStart(5, '0'));

const timeZoneSchema = z
  .string()
  .trim()
  .transform((name, context) => {
    try {
      return Temporal.Now.zonedDateTimeISO(name).timeZoneId;
    } catch {
      context.addIssue(`"${name}" is not an IANA time zone. Write one such as Europe/Berlin or UTC.`);
      return z.NEVER;
    }
  });

const DAY_ADVICE = 'A day of the month is 1 to 31, or -1 for the last.';
const calendarSchema = z
  .strictObject({
    times: z.array(timeOfDaySchema).min(1, 'Give at least one time of day.').max(96),
    weekdays: z.array(z.enum(WEEKDAYS)).default([]),
    daysOfMonth: z
      .array(z.int().refine((day) => day === LAST_DAY_OF_MONTH || (day >= 1 && day <= 31), DAY_ADVICE))
      .default([]),
    timeZone: timeZoneSchema.describe('An IANA zone, such as Europe/Berlin.'),
  })
  .refine(
    ({ weekdays, daysOfMonth }) => weekdays.length === 0 || daysOfMonth.length === 0,
    'Choose weekdays or days of the month, not both.',
  );

const filterFields = {
  when: z.string().trim().max(2000).optional().describe('A condition on `trigger.payload`.'),
  dedupeKey: z.string().trim().max(2000).optional().describe('A template. Arrivals with equal keys merge.'),
  maxAge: durationSchema.optional().describe('How long an arrival may stay queued.'),
};
const eventFields = {
  ...filterFields,
  cooldown: durationSchema.default('30s'),
  whenBusy: z.enum(WHEN_BUSY).default('SUPPRESS'),
};

export const triggerInputSchema = z
  .strictObject({
    manual: z.literal(true).optional(),
    interval: z.strictObject({ every: everySchema, startAt: timeSchema.optional() }).optional(),
    once: timeSchema.optional(),
    calendar: calendarSchema.optional(),
    event: z.strictObject({ type: eventTypeSchema, ...eventFields }).optional(),
    skill: z.strictObject({ id: z.string().trim().min(1), ...eventFields }).optional(),
    webhook: z.strictObject({ ...filterFields, cooldown: durationSchema.default('0s') }).optional(),
  })
  .refine(
    (input) => Object.values(input).filter(Boolean).length === 1,
    'Choose exactly one of manual, interval, once, calendar, event, skill and webhook.',
  );

type TriggerInput = z.output<typeof triggerInputSchema>;

/** An interval with no `startAt` stays anchored where the `earlier` one was, or else at `now`. */
export function triggerOf(input: TriggerInput, now: Date, earlier?: Trigger): Trigger {
  const { interval, once, calendar, event, skill, webhook } = input;
  if (interval) {
    const anchor = earlier?.kind === 'INTERVAL' ? earlier.startAt : now.toISOString();
    return { kind: 'INTERVAL', every: interval.every, startAt: interval.startAt ?? anchor };
  }
  if (once) return { kind: 'ONCE', at: once };
  if (calendar) {
    return {
      kind: 'CALENDAR',
      times: [...new Set(calendar.times)].sort(),
      weekdays: WEEKDAYS.filter((day) => calendar.weekdays.includes(day)),
      daysOfMonth: [...new Set(calendar.daysOfMonth)].sort((a, b) => a - b),
      timeZone: calendar.timeZone,
    };
  }
  if (event) return { kind: 'EVENT', ...event };
  if (skill) {
    const { id, ...intake } = skill;
    return { kind: 'SKILL', skillId: id, ...intake };
  }
  return webhook ? { kind: 'WEBHOOK', ...webhook, whenBusy: 'QUEUE' } : { kind: 'MANUAL' };
}

export function intakeOf(trigger: Trigger): Intake | undefined {
  return 'whenBusy' in trigger ? trigger : undefined;
}

/** Whether each key has a cooldown and a past of its own. A key that only merges repeats has neither. */
export function keepsKeysApart(trigger: Trigger): boolean {
  const { splitBy, resolveWhen, maxParallel = 1 } = intakeOf(trigger) ?? {};
  return maxParallel > 1 || Boolean(splitBy) || Boolean(resolveWhen);
}

/** What an event must carry to match this trigger. */
export function listeningKey(trigger: Trigger): string | null {
  if (trigger.kind === 'EVENT') return `event:${trigger.type}`;
  return trigger.kind === 'SKILL' ? `skill:${trigger.skillId}` : null;
}
