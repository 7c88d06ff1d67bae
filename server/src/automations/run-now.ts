// The runs that people start: Run now, and a re-run. Neither queues, so each needs a free slot.

import { v7 as uuid } from 'uuid';
import type { Actor } from '../access/actor.ts';
import type { Receipt } from '../platform/commands.ts';
import type { Sql, Store } from '../platform/database.ts';
import { AppError } from '../platform/errors.ts';
import type { JsonObject } from '../platform/json.ts';
import type { Rerun, WorkflowRequest } from '../runs/run-request.ts';
import { readAutomation } from './automation-rows.ts';
import { type Applied, change, type Effect, revisionConflict, unarchived } from './controls.ts';
import type { Deps } from './deps.ts';
import type { Firing } from './occurrence-rows.ts';
import { begin, enqueue, firstAttemptOf } from './occurrences.ts';
import { settle } from './settling.ts';
import { hasSlotFor, isRunning, newSlot } from './slots.ts';
import { demandOn } from '../access/visible-rows.ts';
import { audit } from '../access/audit.ts';
import type { PreparedRun } from '../runs/launch/launcher.ts';

/** Like `change`, for an effect that starts a run. A run that has only just ended does not count as busy. */
async function changeIfFree(
  deps: Deps,
  tx: Sql,
  id: string,
  key: string | null,
  effect: Effect,
): Promise<void> {
  await settle(deps, tx, [id]);
  await change(deps, tx, id, (automation, changes) => {
    if (hasSlotFor(unarchived(automation), key)) return effect(automation, changes);
    const doing = automation.slots.some(isRunning) ? 'running' : 'waiting to retry';
    throw new AppError(
      'automation_busy',
      `The automation "${id}" is ${doing}. Let it finish, or use Stop current.`,
    );
  });
}

export interface RunNow {
  commandId: string;
  id: string;
  /** Laid over the automation's own, for this occurrence alone. */
  inputs?: JsonObject;
  /** Replaces the instruction. */
  input?: string;
}

export interface PreparedRunNow {
  request: WorkflowRequest;
  run: PreparedRun;
  title: string;
  revision: number;
  start(tx: Store): Promise<Applied>;
}

export function runNow(
  deps: Deps,
  actor: Actor,
  { commandId, ...request }: RunNow,
): Promise<Receipt<Applied>> {
  const command = { personId: actor.id, commandId, name: 'run automation now', payload: request };
  return deps.commands.prepareAndApply(
    command,
    () => prepareRunNow(deps, actor, request),
    (tx, { start }) => start(tx),
  );
}

/** It starts nothing. `threadId` is that of the copilot's offer. */
export async function prepareRunNow(
  deps: Deps,
  actor: Actor,
  { id, inputs, input }: Omit<RunNow, 'commandId'>,
  threadId?: string,
): Promise<PreparedRunNow> {
  const { db, keyring, runs } = deps;
  const firing: Firing = {
    id: uuid(),
    source: actor.token ? 'API' : 'MANUAL',
    cause: `Run now, by ${actor.name}`,
    sealedInputs: inputs && keyring.seal(JSON.stringify(inputs)),
  };
  await demandOn(db, actor, 'RUN', { kind: 'automation', id });
  await db.sqlTransaction((tx) => settle(deps, tx, [id]));
  const automation = unarchived(await readAutomation(db, id));
  const {
    revision,
    definition: { title },
  } = automation;
  // Whoever gives it other words to act on answers for them, with their own model key.
  const isAsItIs = input === undefined && Object.keys(inputs ?? {}).length === 0;
  const ownerId = isAsItIs ? automation.ownerId : actor.id;
  const request = {
    ...firstAttemptOf({ ...automation, ownerId }, firing, {
      inputs,
      instruction: input,
      startedBy: actor.id,
    }),
    threadId,
  };
  const run = await runs.prepare(actor, request);

  async function start(tx: Store): Promise<Applied> {
    await changeIfFree(deps, tx, id, null, (locked, changes) => {
      if (locked.revision !== revision) throw revisionConflict(locked);
      return begin(changes, enqueue(changes, locked, firing), firing, run);
    });
    const detail = [`run ${run.id}`, threadId && `through the copilot in thread ${threadId}`];
    await audit(tx, actor, { verb: 'ran', kind: 'automation', target: { id, name: title }, detail });
    return { id, occurrenceId: firing.id };
  }
  return { request, run, title, revision, start };
}

/** A person's re-run holds a slot under the key of the occurrence that it repeats, but is no occurrence itself. */
export async function admitRerun(
  deps: Deps,
  tx: Sql,
  { automationId, runId, repeats }: Rerun,
): Promise<void> {
  const [occurrence] = await tx.query<{ key: string | null }>('SELECT key FROM occurrence WHERE id = $1', [
    repeats ?? null,
  ]);
  const slot = newSlot({ occurrenceId: null, runId, key: occurrence?.key ?? null });
  await changeIfFree(deps, tx, automationId, slot.key, (automation) => ({
    ...automation,
    slots: [...automation.slots, slot],
  }));
}
