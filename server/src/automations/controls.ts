import type { Actor } from '../access/actor.ts';
import type { Receipt } from '../platform/commands.ts';
import type { Sql, Store } from '../platform/database.ts';
import { AppError, type Failure } from '../platform/errors.ts';
import { lockAutomation, readAutomation } from './automation-rows.ts';
import { Changes } from './changes.ts';
import { type Deps, timeNow } from './deps.ts';
import { dismissTroubles } from './health/endings.ts';
import { end } from './occurrences.ts';
import { activated, type Automation } from './progress.ts';
import { isRunning } from './slots.ts';
import type { Deed } from '../access/deeds.ts';
import { demandOn } from '../access/visible-rows.ts';
import { audit } from '../access/audit.ts';

export type Control = 'pause' | 'resume' | 'stopCurrent' | 'archive' | 'restore';

/** The result of a command on an automation. */
export interface Applied {
  id: string;
  /** The one that Run now started. */
  occurrenceId?: string;
}

export type Effect = (automation: Automation, changes: Changes) => Automation | Promise<Automation>;

const STOPPED: Failure = { code: 'cancelled', message: 'It was stopped before its next attempt.' };

/** Asking for the state that an automation is already in does nothing. */
const EFFECTS: Record<Control, Effect> = {
  pause: (automation) =>
    unarchived(automation).state === 'ACTIVE' ? { ...automation, state: 'PAUSED' } : automation,
  resume: (automation, { now }) =>
    unarchived(automation).state === 'PAUSED' ? activated(automation, now) : automation,
  stopCurrent: (automation, changes) =>
    withoutRetries(
      { ...automation, slots: automation.slots.map((slot) => ({ ...slot, stopping: true })) },
      changes,
    ),
  // A run in progress may finish: cutting a script short can do more harm than letting it end.
  async archive(automation, changes) {
    await dismissTroubles(changes, automation.id);
    return { ...withoutRetries(automation, changes), state: 'ARCHIVED' };
  },
  restore: (automation) =>
    automation.state === 'ARCHIVED' ? { ...automation, state: 'PAUSED' } : automation,
};

const VERBS: Record<Control, string> = {
  pause: 'paused',
  resume: 'resumed',
  stopCurrent: 'stopped the current run of',
  archive: 'archived',
  restore: 'restored',
};

export function deedOnAutomation(
  { id, definition }: Pick<Automation, 'id' | 'definition'>,
  verb: string,
  detail?: Deed['detail'],
): Deed {
  return { verb, kind: 'automation', target: { id, name: definition.title }, detail };
}

export function unarchived(automation: Automation): Automation {
  if (automation.state !== 'ARCHIVED') return automation;
  throw new AppError(
    'automation_archived',
    `The automation "${automation.id}" is archived. Restore it first.`,
  );
}

export function withoutRetries(automation: Automation, changes: Changes, error = STOPPED): Automation {
  return automation.slots
    .filter((slot) => !isRunning(slot))
    .reduce((rest, slot) => end(changes, rest, slot, { status: 'CANCELLED', error }), automation);
}

/** Locks one automation, and writes what `effect` makes of it. */
export async function change(deps: Deps, tx: Sql, id: string, effect: Effect): Promise<void> {
  const automation = await lockAutomation(tx, id);
  const changes = new Changes(deps, tx, await timeNow(tx, deps.clock));
  changes.save(await effect(automation, changes));
  await changes.write();
}

export function control(
  deps: Deps,
  actor: Actor,
  { commandId, id, name }: { commandId: string; id: string; name: Control },
): Promise<Receipt<Applied>> {
  return deps.commands.apply(
    { personId: actor.id, commandId, name: `${name} automation`, payload: id },
    async (tx) => {
      await controlIn(deps, tx, actor, id, name);
      return { id };
    },
  );
}

export async function controlIn(
  deps: Deps,
  tx: Store,
  actor: Actor,
  id: string,
  name: Control,
): Promise<void> {
  await demandOn(tx, actor, name === 'stopCurrent' ? 'RUN' : 'EDIT', { kind: 'automation', id });
  if (name === 'stopCurrent') await stopCurrent(deps, tx, id, actor);
  else await change(deps, tx, id, EFFECTS[name]);
  await audit(tx, actor, deedOnAutomation(await readAutomation(tx, id), VERBS[name]));
}

async function stopCurrent(deps: Deps, tx: Sql, id: string, by: Actor): Promise<void> {
  // A run that emits an event locks itself and then automations, so this takes its locks in the same order.
  const cancelled = new Set<string>();
  async function cancelRuns({ slots }: Automation): Promise<void> {
    for (const runId of slots.flatMap((slot) => slot.runId ?? []).toSorted()) {
      if (!cancelled.has(runId)) await deps.runs.cancel(tx, runId, { by });
      cancelled.add(runId);
    }
  }
  await cancelRuns(await readAutomation(tx, id));
  await change(deps, tx, id, async (automation, changes) => {
    await cancelRuns(automation);
    return EFFECTS.stopCurrent(automation, changes);
  });
}

export function revisionConflict({ id, revision }: Automation): AppError {
  const message = `Someone has edited "${id}", which is now at revision ${revision}. Read it again, then retry.`;
  return new AppError('revision_conflict', message, { revision });
}
