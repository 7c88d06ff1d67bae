// Every decision about what fires, as pure functions of an automation's row and the time.
import { durationMs } from '../platform/duration.ts';
import type { Automation as AutomationRow } from '../platform/generated/prisma/client.ts';
import { canonicalJson } from '../platform/json.ts';
import type { Definition, RetryPolicy } from './definition.ts';
import { deadlineOf } from './health/silence.ts';
import { coalesce, type DueTicks, tickAfter } from './schedule.ts';
import { isBusy, nextRetry, nextTurn, type Queued, type Slot, whoseTurn } from './slots.ts';
import { isScheduled } from './trigger.ts';

type StoredOnly =
  | 'title'
  | 'folder'
  | 'workflowId'
  | 'sealedWebhookSecret'
  | 'mutedReason'
  | 'mutedById'
  | 'changes'
  | 'createdAt';
type Derived = 'wakeAt' | 'listensTo' | 'overdueAt';

/** An automation as the scheduler sees it. The Prisma model explains the fields. */
export interface Automation extends Omit<AutomationRow, StoredOnly | Derived | 'definition' | 'slots'> {
  definition: Definition;
  slots: Slot[];
}

type Step = { kind: 'retry'; slot: Slot } | { kind: 'queued'; id: string } | ({ kind: 'tick' } & DueTicks);

const LONG_AGO = new Date(0);

/** True when its trigger will never fire again. */
export function isSpent({ definition, runsSpent, nextRunAt }: Automation, now: Date): boolean {
  const { maxRuns, stopAt, trigger } = definition;
  if (maxRuns !== null && runsSpent >= maxRuns) return true;
  if (stopAt !== null && +now >= Date.parse(stopAt)) return true;
  return nextRunAt === null && isScheduled(trigger);
}

/** True for a Once trigger that will not fire, where nothing has run since its time, as after a pause that outlasted it. */
export function hasMissedItsTime(
  {
    definition: { trigger },
    state,
    slots,
    lastFinishedAt,
  }: Pick<Automation, 'definition' | 'state' | 'slots' | 'lastFinishedAt'>,
  now: Date,
): boolean {
  if (trigger.kind !== 'ONCE' || slots.length > 0) return false;
  const at = new Date(trigger.at);
  const isOver = state === 'COMPLETED' || (state !== 'ACTIVE' && at <= now);
  return isOver && (lastFinishedAt ?? LONG_AGO) < at;
}

/** What to start now. Any of the steps may be taken without the others. */
export function nextSteps(automation: Automation, queue: Queued[], now: Date): Step[] {
  const { slots, state, queued, nextRunAt, definition, runsSpent } = automation;
  const retries = slots.flatMap((slot): Step | [] =>
    slot.retryAt !== null && slot.retryAt <= +now ? { kind: 'retry', slot } : [],
  );
  if (state !== 'ACTIVE' || isSpent(automation, now)) return retries;
  if (queued > 0) {
    const turns = whoseTurn(automation, queue, now).slice(0, (definition.maxRuns ?? Infinity) - runsSpent);
    return [...retries, ...turns.map(({ id }): Step => ({ kind: 'queued', id }))];
  }
  if (isBusy(automation) || !nextRunAt || nextRunAt > now) return retries;
  return [{ kind: 'tick', ...coalesce(definition.trigger, nextRunAt, now) }];
}

/** When a worker next has something to do for it. The end of a run wakes it by itself. */
export function wakeTime(automation: Automation, queue: Queued[], now: Date): Date | null {
  const { slots, state, queued, nextRunAt, definition } = automation;
  const times = [+(nextRetry(slots) ?? Infinity)];
  if (!automation.overdueNoted) times.push(+(deadlineOf(automation) ?? Infinity));
  if (state === 'ACTIVE' && !isSpent(automation, now)) {
    if (queued > 0) times.push(nextTurn(automation, queue));
    else if (nextRunAt && !isBusy(automation)) times.push(+nextRunAt);
    if (definition.stopAt !== null) times.push(Date.parse(definition.stopAt));
  }
  const soonest = Math.min(...times);
  return soonest === Infinity ? null : new Date(soonest || +now);
}

/** Applies the run limit and the stop time. An automation completes once its last occurrence has ended. */
export function withinLimits(automation: Automation, now: Date): Automation {
  if (automation.state !== 'ACTIVE') return { ...automation, nextRunAt: null };
  const { nextRunAt, definition } = automation;
  const tooLate = nextRunAt && definition.stopAt !== null && +nextRunAt >= Date.parse(definition.stopAt);
  if (!tooLate && !isSpent(automation, now)) return automation;
  return { ...automation, nextRunAt: null, state: isBusy(automation) ? 'ACTIVE' : 'COMPLETED' };
}

/** Goes on from the next tick, and never catches up. */
export function activated(automation: Automation, now: Date): Automation {
  return { ...automation, state: 'ACTIVE', nextRunAt: tickAfter(automation.definition.trigger, now) };
}

/** Ticks that are already due survive an edit that leaves the trigger alone. A completed automation may go on. */
export function redefined(automation: Automation, definition: Definition, now: Date): Automation {
  const edited = { ...automation, definition, revision: automation.revision + 1 };
  if (automation.state === 'PAUSED') return edited;
  const sameTrigger = canonicalJson(definition.trigger) === canonicalJson(automation.definition.trigger);
  return sameTrigger && automation.nextRunAt ? edited : activated(edited, now);
}

/** When to try again after `attempts` have failed, or null when they are used up. */
export function retryTime(policy: RetryPolicy, attempts: number, now: Date): Date | null {
  if (attempts >= policy.attempts) return null;
  const first = durationMs(policy.delay);
  return new Date(+now + Math.min(first * 2 ** (attempts - 1), Math.max(first, durationMs(policy.maxDelay))));
}
