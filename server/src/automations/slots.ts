// What an automation has in progress, and whose turn is next, as pure functions.
//
// An occurrence holds a slot from its first attempt to the end of its last, and a person's re-run holds one too. There
// are `maxParallel` slots. Only different keys may hold them together, so work with no key, which could be about
// anything, runs alone. The slots are a column of the automation's row, and its lock alone prevents overlap.
import { durationMs } from '../platform/duration.ts';
import type { Definition } from './definition.ts';
import { intakeOf } from './trigger.ts';

export interface Slot {
  /** Null for a person's re-run. */
  occurrenceId: string | null;
  /** The run in progress, or the failed one that awaits its retry. Null as an occurrence fails to start. */
  runId: string | null;
  key: string | null;
  /** In milliseconds. */
  retryAt: number | null;
  /** Someone stopped the run, so its end brings no retry and no notice. */
  stopping: boolean;
}

/** An occurrence in the queue. */
export interface Queued {
  id: string;
  key: string | null;
  expiresAt: Date | null;
  /** What its cooldown counts from. */
  lastFinishedAt: Date | null;
}

interface Holder {
  definition: Pick<Definition, 'trigger'>;
  slots: Slot[];
}

export function slotsOf(row: { slots: unknown }): Slot[] {
  return row.slots as Slot[];
}

export function newSlot(held: Pick<Slot, 'occurrenceId' | 'runId' | 'key'>): Slot {
  return { ...held, retryAt: null, stopping: false };
}

export function isBusy({ slots }: Pick<Holder, 'slots'>): boolean {
  return slots.length > 0;
}

/** False while it waits for its retry. */
export function isRunning({ retryAt }: Slot): boolean {
  return retryAt === null;
}

export function freeSlots({ definition, slots }: Holder): number {
  if (slots.some(({ key }) => key === null)) return 0;
  return Math.max(0, (intakeOf(definition.trigger)?.maxParallel ?? 1) - slots.length);
}

export function hasSlotFor(holder: Holder, key: string | null): boolean {
  if (key === null) return !isBusy(holder);
  return freeSlots(holder) > 0 && holder.slots.every((slot) => slot.key !== key);
}

/** Changes the slot that this run holds, if there is one. */
export function withSlot<Whole extends Holder>(
  holder: Whole,
  runId: string | null,
  change: Partial<Slot>,
): Whole {
  return {
    ...holder,
    slots: holder.slots.map((slot) => (slot.runId === runId ? { ...slot, ...change } : slot)),
  };
}

export function nextRetry(slots: Slot[]): Date | null {
  const times = slots.flatMap(({ retryAt }) => retryAt ?? []);
  return times.length > 0 ? new Date(Math.min(...times)) : null;
}

export function cooldownEnd({ definition }: Holder, lastFinishedAt: Date | null): number {
  const cooldown = intakeOf(definition.trigger)?.cooldown;
  return cooldown && lastFinishedAt ? +lastFinishedAt + durationMs(cooldown) : 0;
}

/** Those that may start now, oldest first. A key that is busy or cooling down holds up no other. */
export function whoseTurn(holder: Holder, queue: Queued[], now: Date): Queued[] {
  const slots = [...holder.slots];
  const taken = { ...holder, slots };
  return inLine(queue.filter(({ expiresAt }) => !expiresAt || expiresAt > now)).filter((queued) => {
    if (cooldownEnd(holder, queued.lastFinishedAt) > +now || !hasSlotFor(taken, queued.key)) return false;
    return slots.push(newSlot({ occurrenceId: queued.id, runId: null, key: queued.key }));
  });
}

/** When one of the queue may next start, or expires. The end of a run frees a slot at no known time. */
export function nextTurn(holder: Holder, queue: Queued[]): number {
  const starts = inLine(queue)
    .filter(({ key }) => hasSlotFor(holder, key))
    .map(({ lastFinishedAt }) => cooldownEnd(holder, lastFinishedAt));
  return Math.min(...starts, ...queue.map(({ expiresAt }) => +(expiresAt ?? Infinity)));
}

/** Nothing passes one with no key, which would otherwise never find every slot free. */
function inLine(queue: Queued[]): Queued[] {
  const keyless = queue.findIndex(({ key }) => key === null);
  return keyless < 0 ? queue : queue.slice(0, keyless + 1);
}
