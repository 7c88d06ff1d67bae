// Times of day in a zone, for the calendar and cron triggers.
import { Temporal } from 'temporal-polyfill';
import { z } from 'zod';
import type { Schedule } from './kind.ts';

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;
/** No zone is further from UTC. */
const WIDEST_OFFSET_MS = 15 * 60 * MINUTE_MS;

export const timeZoneSchema = z
  .string()
  .trim()
  .transform((name, context) => {
    try {
      return Temporal.Now.zonedDateTimeISO(name).timeZoneId;
    } catch {
      context.addIssue(`"${name}" is not an IANA time zone. Write one such as Europe/Berlin or UTC.`);
      return z.NEVER;
    }
  })
  .describe('An IANA zone, such as Europe/Berlin.');

export interface Day {
  /** 1 to 12. */
  month: number;
  dayOfMonth: number;
  isLastOfMonth: boolean;
  /** 0 is Sunday. */
  weekday: number;
}

/** `minutes` count from midnight, ascending. Some day must be chosen. */
export function wallClockSchedule(
  timeZone: string,
  minutes: number[],
  isChosen: (day: Day) => boolean,
): Schedule {
  return {
    *ticksAfter(after) {
      let latest = after;
      // A wall time is written here as the instant that it would be in UTC.
      const today = Math.floor((after + offsetOf(zoned(after, timeZone))) / DAY_MS) * DAY_MS;
      for (let midnight = today; ; midnight += DAY_MS) {
        if (!isChosen(dayOf(midnight))) continue;
        const instantOf = clockOn(midnight, timeZone);
        for (const minute of minutes) {
          const tick = instantOf(midnight + minute * MINUTE_MS);
          // Several times inside one gap all land on its end, and fire once.
          if (tick > latest) yield (latest = tick);
        }
      }
    },
  };
}

function dayOf(midnight: number): Day {
  const date = new Date(midnight);
  return {
    month: date.getUTCMonth() + 1,
    dayOfMonth: date.getUTCDate(),
    isLastOfMonth: new Date(midnight + DAY_MS).getUTCDate() === 1,
    weekday: date.getUTCDay(),
  };
}

/**
 * Turns a day's wall times into instants. A time that a clock change repeats means its first use, and one that it skips
 * means the end of the gap. The zone is asked about the day, as asking about each of 1,440 minutes is slow.
 */
function clockOn(midnight: number, timeZone: string): (wallTime: number) => number {
  const dayStart = zoned(midnight - WIDEST_OFFSET_MS, timeZone);
  const before = offsetOf(dayStart);
  const after = offsetOf(zoned(midnight + DAY_MS + WIDEST_OFFSET_MS, timeZone));
  const change = (before !== after && dayStart.getTimeZoneTransition('next')?.epochMilliseconds) || Infinity;
  return (wallTime) => (wallTime - before < change ? wallTime - before : Math.max(wallTime - after, change));
}

function zoned(instant: number, timeZone: string): Temporal.ZonedDateTime {
  return Temporal.Instant.fromEpochMilliseconds(instant).toZonedDateTimeISO(timeZone);
}

function offsetOf({ offsetNanoseconds }: Temporal.ZonedDateTime): number {
  return offsetNanoseconds / 1e6;
}
