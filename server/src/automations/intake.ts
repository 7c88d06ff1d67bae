// What becomes of an event or a webhook delivery that has reached an automation.
import { v7 as uuid } from 'uuid';
import { evaluateCondition, render } from '../library/templates.ts';
import { durationMs } from '../platform/duration.ts';
import { AppError } from '../platform/errors.ts';
import type { SuppressionReason } from '../platform/generated/prisma/enums.ts';
import { asText, type Json, storableText } from '../platform/json.ts';
import type { Changes } from './changes.ts';
import { beat } from './health/heartbeat.ts';
import { enqueue } from './occurrences.ts';
import type { Automation } from './progress.ts';
import { mergeRepeat } from './queue-rows.ts';
import { cooldownEnd, isBusy } from './slots.ts';
import { fingerprintOf, shortened } from './text.ts';
import type { Intake } from './triggers/intake-options.ts';

export const MAX_QUEUED = 1000;
const MAX_CHAIN = 5;

export interface Arrival {
  source: 'EVENT' | 'SKILL' | 'WEBHOOK';
  cause: string;
  /** An event's type, or the name that a webhook's sender gives to what happened. */
  event: string | null;
  headers?: Record<string, string>;
  payload: Json;
  /** The automations that it descends from, oldest first. */
  lineage: string[];
}

export type Verdict =
  | { outcome: 'queued' | 'merged'; occurrenceId: string }
  | { outcome: 'filtered' }
  | { outcome: 'suppressed'; reason: SuppressionReason; detail?: string };

/** The caller holds the lock of the automation, which is active. */
export async function receive(
  changes: Changes,
  locked: Automation,
  intake: Intake,
  arrival: Arrival,
): Promise<Verdict> {
  const { now, tx } = changes;
  const { source, cause, event, headers, payload, lineage } = arrival;
  const suppress = (reason: SuppressionReason, detail?: string): Verdict => {
    changes.suppressions.push({
      id: uuid(),
      automationId: locked.id,
      reason,
      cause,
      detail: detail ?? null,
      at: now,
    });
    return { outcome: 'suppressed', reason, detail };
  };

  const screened = screen(intake, arrival);
  if (screened === 'filtered') return { outcome: 'filtered' };
  const automation = changes.save(await changes.dropExpired(locked));
  if (screened instanceof AppError) return suppress('FILTER_ERROR', screened.message);
  if (lineage.includes(automation.id)) return suppress('LOOP', lineage.join(' → '));
  if (lineage.length >= MAX_CHAIN) return suppress('CHAIN_TOO_LONG', lineage.join(' → '));

  const { key, dedupeKey } = screened;
  const mergedInto = dedupeKey && (await mergeRepeat(tx, automation.id, dedupeKey));
  if (mergedInto) return { outcome: 'merged', occurrenceId: mergedInto };
  if (intake.whenBusy === 'SUPPRESS') {
    if (isBusy(automation) || automation.queued > 0) return suppress('BUSY');
    if (cooldownEnd(automation, automation.lastFinishedAt) > +now) return suppress('COOLDOWN');
  }
  if (automation.queued >= MAX_QUEUED) return suppress('QUEUE_FULL');

  const firing = {
    id: uuid(),
    source,
    cause,
    key,
    dedupeKey,
    event,
    headers: headers ? JSON.stringify(headers) : null,
    payload: JSON.stringify(payload),
    lineage: JSON.stringify(lineage),
    expiresAt: intake.maxAge ? new Date(+now + durationMs(intake.maxAge)) : null,
  };
  changes.save((automation.definition.workflowId === null ? beat : enqueue)(changes, automation, firing));
  return { outcome: 'queued', occurrenceId: firing.id };
}

function screen(
  { when, dedupeKey }: Intake,
  { source, event, headers = {}, payload }: Arrival,
): 'filtered' | AppError | { key: string | null; dedupeKey: string | null } {
  const scope = {
    trigger: { kind: source.toLowerCase(), input: null, prompt: null, event, headers, payload },
  };
  try {
    if (when && !evaluateCondition(when, scope)) return 'filtered';
    const key = dedupeKey ? asText(render(dedupeKey, scope)) : '';
    return {
      key: key ? shortened(storableText(key).toWellFormed(), 200) : null,
      dedupeKey: key ? fingerprintOf(key) : null,
    };
  } catch (error) {
    if (error instanceof AppError) return error;
    throw error;
  }
}
