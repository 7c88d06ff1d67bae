// What becomes of an event or a webhook delivery that has reached an automation.
//
// With `splitBy` it is several arrivals. They are all judged against the automation as it stood before the first, so one
// element is never suppressed because another has just made the automation busy.
import { v7 as uuid } from 'uuid';
import { durationMs } from '../platform/duration.ts';
import { AppError } from '../platform/errors.ts';
import type { SuppressionReason } from '../platform/generated/prisma/enums.ts';
import type { Changes } from './changes.ts';
import { beat } from './health/heartbeat.ts';
import { enqueue } from './occurrences.ts';
import { type Automation, isSpent } from './progress.ts';
import { type KeyPast, readKeys } from './queue-rows.ts';
import { resolveKeys } from './resolving.ts';
import { type Arrival, type Passed, screen } from './screening.ts';
import { cooldownEnd, freeSlots, hasSlotFor, isBusy } from './slots.ts';
import { keepsKeysApart } from './trigger.ts';
import type { Intake } from './triggers/intake-options.ts';

export const MAX_QUEUED = 1000;
const MAX_CHAIN = 5;

export type Verdict =
  | { outcome: 'queued' | 'merged'; occurrenceId: string }
  /** There is no occurrence if its key had none open. */
  | { outcome: 'resolved'; occurrenceId?: string }
  | { outcome: 'filtered' }
  /** It would have fired, were the automation active. */
  | { outcome: 'inactive' }
  | { outcome: 'suppressed'; reason: SuppressionReason; detail?: string };

/** Gives a verdict for each arrival. The caller holds the automation's lock. Even a paused one takes resolves. */
export async function receive(
  changes: Changes,
  locked: Automation,
  intake: Intake,
  arrival: Arrival,
): Promise<Verdict[]> {
  const { now, tx } = changes;
  const { source, cause, event, headers, lineage } = arrival;
  const screened = screen(intake, arrival);
  if (screened.every((one) => one === 'filtered')) return screened.map(() => ({ outcome: 'filtered' }));

  const isActive = locked.state === 'ACTIVE' && !isSpent(locked, now);
  const chain = lineage.includes(locked.id) ? 'LOOP' : lineage.length >= MAX_CHAIN && 'CHAIN_TOO_LONG';
  const passed = chain ? [] : screened.filter((one) => one !== 'filtered' && 'resolves' in one);
  const firings = passed.filter(({ resolves }) => !resolves);
  const unexpired = await changes.dropExpired(locked);
  const keys = await readKeys(
    tx,
    locked.id,
    passed.flatMap(({ key }) => key ?? []),
  );
  const pastOf = ({ key }: Passed) => (key ? keys.get(key.fingerprint) : undefined);
  // Where several alerts share a key, it is not over while one of them fires.
  const firingKeys = new Set(firings.map(({ key }) => key?.fingerprint));
  const resolves = passed.filter(({ resolves, key }) => resolves && !firingKeys.has(key?.fingerprint));
  const before = await resolveKeys(
    changes,
    unexpired,
    resolves.flatMap((one) => pastOf(one) ?? []),
  );
  let automation = changes.save(before);

  // All fit or none does, so that a sender who is told to try again repeats nothing.
  const fresh = new Set(
    firings.filter((one) => !pastOf(one)?.openId).map((one) => one.key?.fingerprint ?? one),
  );
  const isFull = before.queued + fresh.size > MAX_QUEUED;

  function suppress(reason: SuppressionReason, detail?: string): Verdict {
    changes.suppressions.push({
      id: uuid(),
      automationId: locked.id,
      reason,
      cause,
      detail: detail ?? null,
      at: now,
    });
    return { outcome: 'suppressed', reason, detail };
  }

  function fire(one: Passed): Verdict {
    const past = pastOf(one);
    if (past?.openId) {
      changes.repeats.push(past.openId);
      return { outcome: 'merged', occurrenceId: past.openId };
    }
    const hindrance = intake.whenBusy === 'SUPPRESS' && hindranceTo(before, past, now);
    if (hindrance || isFull) return suppress(hindrance || 'QUEUE_FULL', one.key?.text);
    const firing = {
      id: uuid(),
      source,
      cause,
      key: one.key?.text,
      dedupeKey: one.key?.fingerprint,
      event,
      headers: headers ? JSON.stringify(headers) : null,
      payload: JSON.stringify(one.payload),
      lineage: JSON.stringify(lineage),
      expiresAt: intake.maxAge ? new Date(+now + durationMs(intake.maxAge)) : null,
    };
    if (past) past.openId = firing.id;
    const take = automation.definition.workflowId === null ? beat : enqueue;
    automation = changes.save(take(changes, automation, firing));
    return { outcome: 'queued', occurrenceId: firing.id };
  }

  const resolved = new Set(resolves);
  return screened.map((one): Verdict => {
    if (one === 'filtered') return { outcome: 'filtered' };
    if (!isActive && (chain || !('resolves' in one && one.resolves))) return { outcome: 'inactive' };
    if (one instanceof AppError) return suppress('FILTER_ERROR', one.message);
    if (chain) return suppress(chain, lineage.join(' → '));
    if (!one.resolves) return fire(one);
    if (!resolved.has(one)) return { outcome: 'filtered' };
    return { outcome: 'resolved', occurrenceId: pastOf(one)?.openId ?? undefined };
  });
}

function hindranceTo(
  automation: Automation,
  past: KeyPast | undefined,
  now: Date,
): 'BUSY' | 'COOLDOWN' | false {
  const own = keepsKeysApart(automation.definition.trigger) ? past : undefined;
  const hasRoom = own
    ? hasSlotFor(automation, own.text) && freeSlots(automation) > automation.queued
    : !isBusy(automation) && automation.queued === 0;
  if (!hasRoom) return 'BUSY';
  return cooldownEnd(automation, (own ?? automation).lastFinishedAt) > +now && 'COOLDOWN';
}
