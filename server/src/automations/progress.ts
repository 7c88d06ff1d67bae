// Every decision about what fires, as pure functions of an automation's row and the time.
import { durationMs } from '../platform/duration.ts';
import type { Automation as AutomationRow } from '../platform/generated/prisma/client.ts';
import { canonicalJson } from '../platform/json.ts';
import type { Definition, RetryPolicy } from './definition.ts';
import { deadlineOf } from './health/silence.ts';
import { coalesce, type DueTicks, tickAfter } from './schedule.ts';
import { intakeOf } from './trigger.ts';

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
export interface Automation extends Omit<
  AutomationRow,
  StoredOnly | Derived | 'definition' | 'failuresTold'
> {
  definition: Definition;
  failuresTold: Record<string, number>;
}

type Step = { kind: 'retry' } | { kind: 'queued' } | ({ kind: 'tick' } & DueTicks);

const LONG_AGO = new Date(0);

export function isBusy(automation: Automation): boolean {
  return automation.runId !== null;
}

export function cooldownEnd({ definition, lastFinishedAt }: Automation): Date {
  const cooldown = intakeOf(definition.trigger)?.cooldown;
  return cooldown && lastFinishedAt ? new Date(+lastFinishedAt + durationMs(cooldown)) : LONG_AGO;
}

/** True when its trigger will never fire again. */
export function isSpent({ definition, runsSpent, nextRunAt }: Automation, now: Date): boolean {
  const { maxRuns, stopAt, trigger } = definition;
  if (maxRuns !== null && runsSpent >= maxRuns) return true;
  if (stopAt !== null && +now >= Date.parse(stopAt)) return true;
  return nextRunAt === null && ['INTERVAL', 'ONCE', 'CALENDAR'].includes(trigger.kind);
}

/** True for a Once trigger that will not fire, where nothing has run since its time, as after a pause that outlasted it. */
export function hasMissedItsTime(
  {
    definition: { trigger },
    state,
    runId,
    lastFinishedAt,
  }: Pick<Automation, 'definition' | 'state' | 'runId' | 'lastFinishedAt'>,
  now: Date,
): boolean {
  if (trigger.kind !== 'ONCE' || runId !== null) return false;
  const at = new Date(trigger.at);
  const isOver = state === 'COMPLETED' || (state !== 'ACTIVE' && at <= now);
  return isOver && (lastFinishedAt ?? LONG_AGO) < at;
}

/** What to start now, if anything. */
export function nextStep(automation: Automation, now: Date): Step | null {
  const { retryAt, state, queued, nextRunAt, definition } = automation;
  if (retryAt) return retryAt <= now ? { kind: 'retry' } : null;
  if (state !== 'ACTIVE' || isBusy(automation) || isSpent(automation, now)) return null;
  if (queued > 0) return cooldownEnd(automation) <= now ? { kind: 'queued' } : null;
  if (!nextRunAt || nextRunAt > now) return null;
  return { kind: 'tick', ...coalesce(definition.trigger, nextRunAt, now) };
}

/** When a worker next has something to do for it. */
export function wakeTime(automation: Automation): Date | null {
  const step = stepTime(automation);
  const deadline = automation.overdueNoted ? null : deadlineOf(automation);
  return step && deadline && deadline < step ? deadline : (step ?? deadline);
}

/** When `nextStep` or `withinLimits` will next have something to say. The end of a run wakes it by itself. */
function stepTime(automation: Automation): Date | null {
  const { retryAt, state, queued, nextRunAt, definition } = automation;
  if (retryAt) return retryAt;
  if (state !== 'ACTIVE' || isBusy(automation)) return null;
  const start = queued > 0 ? cooldownEnd(automation) : nextRunAt;
  const stop = definition.stopAt === null ? null : new Date(definition.stopAt);
  return start && stop ? (start < stop ? start : stop) : (start ?? stop);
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

export function idle(automation: Automation, now: Date): Automation {
  return {
    ...automation,
    occurrenceId: null,
    runId: null,
    retryAt: null,
    stopping: false,
    lastFinishedAt: now,
  };
}

/** When to try again after `attempts` have failed, or null when they are used up. */
export function retryTime(policy: RetryPolicy, attempts: number, now: Date): Date | null {
  if (attempts >= policy.attempts) return null;
  const first = durationMs(policy.delay);
  return new Date(+now + Math.min(first * 2 ** (attempts - 1), Math.max(first, durationMs(policy.maxDelay))));
}
