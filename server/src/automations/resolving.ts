// What an arrival that meets `resolveWhen` does to its key's open occurrence.
import type { Failure } from '../platform/errors.ts';
import type { Changes } from './changes.ts';
import { subjectOf } from './health/key-state.ts';
import { end } from './occurrences.ts';
import type { Automation } from './progress.ts';
import type { KeyPast } from './queue-rows.ts';
import { isRunning } from './slots.ts';

export const RESOLVED: Failure = { code: 'resolved', message: 'Its cause went away, so it was ended.' };

export async function resolveKeys(
  changes: Changes,
  before: Automation,
  keys: KeyPast[],
): Promise<Automation> {
  const { tx, now } = changes;
  for (const { text } of keys) changes.findings.push({ ...subjectOf(before.id, text), kind: 'mended' });
  const openIds = new Set(keys.flatMap(({ openId }) => openId ?? []));
  if (openIds.size === 0) return before;
  await tx.query('UPDATE occurrence SET resolved_at = $2 WHERE id = ANY($1::text[])', [[...openIds], now]);

  let automation = before;
  for (const id of openIds) {
    const slot = automation.slots.find(({ occurrenceId }) => occurrenceId === id);
    if (!slot) {
      changes.update({ id, status: 'CANCELLED', error: RESOLVED, finishedAt: now });
      automation = { ...automation, queued: automation.queued - 1 };
    } else if (!isRunning(slot)) {
      automation = end(changes, automation, slot, { status: 'CANCELLED', error: RESOLVED });
    } else if (slot.runId) {
      changes.resolvedRuns.push(slot.runId);
    }
  }
  return automation;
}
