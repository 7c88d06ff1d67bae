import type { Actor } from '../access/actor.ts';
import type { Receipt } from '../platform/commands.ts';
import type { Sql } from '../platform/database.ts';
import { AppError } from '../platform/errors.ts';
import { lockAutomation, readAutomation } from './automation-rows.ts';
import { Changes } from './changes.ts';
import { type Deps, timeNow } from './deps.ts';
import { end } from './occurrences.ts';
import { activated, type Automation, isBusy } from './progress.ts';

export type Control = 'pause' | 'resume' | 'stopCurrent' | 'archive' | 'restore';

/** The result of a command on an automation. */
export interface Applied {
  id: string;
  /** The one that Run now started. */
  occurrenceId?: string;
}

export type Effect = (automation: Automation, changes: Changes) => Automation | Promise<Automation>;

/** Asking for the state that an automation is already in does nothing. */
const EFFECTS: Record<Control, Effect> = {
  pause: (automation) =>
    unarchived(automation).state === 'ACTIVE' ? { ...automation, state: 'PAUSED' } : automation,
  resume: (automation, { now }) =>
    unarchived(automation).state === 'PAUSED' ? activated(automation, now) : automation,
  stopCurrent: (automation, changes) =>
    withoutRetry({ ...automation, stopping: isBusy(automation) }, changes),
  // A run in progress may finish: cutting a script short can do more harm than letting it end.
  archive: (automation, changes) => ({ ...withoutRetry(automation, changes), state: 'ARCHIVED' }),
  restore: (automation) =>
    automation.state === 'ARCHIVED' ? { ...automation, state: 'PAUSED' } : automation,
};

export function unarchived(automation: Automation): Automation {
  if (automation.state !== 'ARCHIVED') return automation;
  throw new AppError(
    'automation_archived',
    `The automation "${automation.id}" is archived. Restore it first.`,
  );
}

function withoutRetry(automation: Automation, changes: Changes): Automation {
  const error = { code: 'cancelled', message: 'It was stopped before its next attempt.' };
  return automation.retryAt ? end(changes, automation, { status: 'CANCELLED', error }) : automation;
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
      if (name === 'stopCurrent') await stopCurrent(deps, tx, id, actor);
      else await change(deps, tx, id, EFFECTS[name]);
      return { id };
    },
  );
}

async function stopCurrent(deps: Deps, tx: Sql, id: string, by: Actor): Promise<void> {
  // A run that emits an event locks itself and then automations, so this takes its locks in the same order.
  const { runId } = await readAutomation(tx, id);
  if (runId) await deps.runs.cancel(tx, runId, { by });
  await change(deps, tx, id, async (automation, changes) => {
    if (automation.runId && automation.runId !== runId) await deps.runs.cancel(tx, automation.runId, { by });
    return EFFECTS.stopCurrent(automation, changes);
  });
}

export function revisionConflict({ id, revision }: Automation): AppError {
  const message = `Someone has edited "${id}", which is now at revision ${revision}. Read it again, then retry.`;
  return new AppError('revision_conflict', message, { revision });
}
