import { scheduleOf, type Trigger } from './trigger.ts';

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
  for (const tick of scheduleOf(trigger).ticksAfter(+after)) yield new Date(tick);
}

export function tickAfter(trigger: Trigger, after: Date): Date | null {
  return ticksAfter(trigger, after).next().value ?? null;
}

/** The first tick of a new automation. A start that has only just passed still counts. */
export function firstTick(trigger: Trigger, now: Date): Date | null {
  const { start } = scheduleOf(trigger);
  if (start === undefined || +now - start > START_GRACE_MS) return tickAfter(trigger, now);
  return coalesce(trigger, new Date(start), now).dueAt;
}

/** Folds the tick `first` and every later one up to `now` into one. */
export function coalesce(trigger: Trigger, first: Date, now: Date): DueTicks {
  const { period, ticksAfter: later } = scheduleOf(trigger);
  if (period) {
    const missed = Math.max(0, Math.floor((+now - +first) / period));
    const dueAt = new Date(+first + missed * period);
    return { dueAt, missed, next: new Date(+dueAt + period) };
  }
  let [due, missed] = [+first, 0];
  for (const tick of later(+first)) {
    if (tick > +now) return { dueAt: new Date(due), missed, next: new Date(tick) };
    [due, missed] = [tick, missed + 1];
  }
  return { dueAt: new Date(due), missed, next: null };
}
