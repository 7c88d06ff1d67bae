import { Temporal } from 'temporal-polyfill';
import { durationMs } from '../platform/duration.ts';
import { type CalendarTrigger, LAST_DAY_OF_MONTH, type Trigger, WEEKDAYS } from './trigger.ts';

/** The ticks that have come due, as one occurrence. */
export interface DueTicks {
  /** The newest of them. */
  dueAt: Date;
  /** How many came before it. */
  missed: number;
  next: Date | null;
}

/** "Now" on someone's own clock has passed by the time their request arrives. */
const START_GRACE_MS = 60_000;

/** The trigger's ticks that are later than `after`, ascending. */
export function* ticksAfter(trigger: Trigger, after: Date): Generator<Date, undefined> {
  if (trigger.kind === 'INTERVAL') {
    const every = durationMs(trigger.every);
    const start = Date.parse(trigger.startAt);
    for (let k = Math.max(0, Math.floor((+after - start) / every) + 1); ; k++)
      yield new Date(start + k * every);
  }
  if (trigger.kind === 'CALENDAR') yield* calendarTicksAfter(trigger, +after);
  if (trigger.kind === 'ONCE' && Date.parse(trigger.at) > +after) yield new Date(trigger.at);
}

export function tickAfter(trigger: Trigger, after: Date): Date | null {
  return ticksAfter(trigger, after).next().value ?? null;
}

/** The first tick of a new automation. A start that has only just passed still counts. */
export function firstTick(trigger: Trigger, now: Date): Date | null {
  const start = trigger.kind === 'INTERVAL' ? trigger.startAt : trigger.kind === 'ONCE' ? trigger.at : null;
  if (start === null || +now - Date.parse(start) > START_GRACE_MS) return tickAfter(trigger, now);
  return coalesce(trigger, new Date(start), now).dueAt;
}

/** Folds the tick `first` and every later one up to `now` into one. */
export function coalesce(trigger: Trigger, first: Date, now: Date): DueTicks {
  if (trigger.kind === 'INTERVAL') {
    const every = durationMs(trigger.every);
    const missed = Math.max(0, Math.floor((+now - +first) / every));
    const dueAt = new Date(+first + missed * every);
    return { dueAt, missed, next: new Date(+dueAt + every) };
  }
  let due: DueTicks = { dueAt: first, missed: 0, next: null };
  for (const tick of ticksAfter(trigger, first)) {
    if (tick > now) return { ...due, next: tick };
    due = { ...due, dueAt: tick, missed: due.missed + 1 };
  }
  return due;
}

function* calendarTicksAfter(trigger: CalendarTrigger, after: number): Generator<Date, undefined> {
  const today = Temporal.Instant.fromEpochMilliseconds(after)
    .toZonedDateTimeISO(trigger.timeZone)
    .toPlainDate();
  let latest = after;
  for (let date = today; ; date = date.add({ days: 1 })) {
    if (!isChosenDay(trigger, date)) continue;
    for (const time of trigger.times) {
      const tick = instantOf(date.toPlainDateTime(time), trigger.timeZone);
      // Several times inside one gap all land on its end, and fire once.
      if (tick > latest) yield new Date((latest = tick));
    }
  }
}

function isChosenDay({ weekdays, daysOfMonth }: CalendarTrigger, date: Temporal.PlainDate): boolean {
  if (weekdays.length > 0) return weekdays.some((day) => WEEKDAYS.indexOf(day) + 1 === date.dayOfWeek);
  if (daysOfMonth.length === 0) return true;
  return daysOfMonth.some((day) => date.day === (day === LAST_DAY_OF_MONTH ? date.daysInMonth : day));
}

/** A time that a clock change repeats means its first use, and one that it skips means the end of the gap. */
function instantOf(wallTime: Temporal.PlainDateTime, timeZone: string): number {
  const zoned = wallTime.toZonedDateTime(timeZone, { disambiguation: 'earlier' });
  const skipped = !zoned.toPlainDateTime().equals(wallTime);
  return ((skipped && zoned.getTimeZoneTransition('next')) || zoned).epochMilliseconds;
}
