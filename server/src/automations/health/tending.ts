// What a person can do about an automation's troubles, short of mending them: mute its notices, or clear them.
import { z } from 'zod';
import type { Actor } from '../../access/actor.ts';
import { audit } from '../../access/audit.ts';
import type { Deed } from '../../access/deeds.ts';
import { demandOn } from '../../access/visible-rows.ts';
import type { Receipt } from '../../platform/commands.ts';
import { durationMs, durationSchema } from '../../platform/duration.ts';
import { AppError } from '../../platform/errors.ts';
import { storableText } from '../../platform/json.ts';
import { parseOrRefuse } from '../../platform/parse.ts';
import type { Changes } from '../changes.ts';
import { type Applied, change, unarchived } from '../controls.ts';
import type { Deps } from '../deps.ts';
import type { Automation } from '../progress.ts';
import { fingerprintOf } from '../text.ts';
import { dismissTroubles } from './endings.ts';
import { fingerprintOfProblem, OVERDUE_ID } from './reports.ts';
import { unmuted } from '../recall.ts';

export interface Command {
  commandId: string;
  id: string;
}

export interface Mute extends Command {
  duration: string;
  reason: string;
}

/** With neither a problem nor a key, it clears them all. */
export interface Clearing extends Command {
  problemId?: string | null;
  key?: string | null;
}

const muteSchema = z.object({
  duration: durationSchema.pipe(
    z
      .string()
      .refine(
        (text) => durationMs(text) >= durationMs('1s') && durationMs(text) <= durationMs('366d'),
        'Use 1s to 366d, such as 4h.',
      ),
  ),
  reason: z.string().trim().min(1, 'Say why, for whoever is on call next.').max(500),
});

export function mute(deps: Deps, actor: Actor, request: Mute): Promise<Receipt<Applied>> {
  const { duration, reason } = parseOrRefuse(muteSchema, request);
  return tend(deps, actor, 'mute', request, async ({ id }, { tx, now }) => {
    await tx.query('UPDATE automation SET muted_until = $2, muted_reason = $3, muted_by = $4 WHERE id = $1', [
      id,
      new Date(+now + durationMs(duration)),
      storableText(reason).toWellFormed(),
      actor.id,
    ]);
    return { verb: 'muted', detail: [`for ${duration.trim()}`, reason] };
  });
}

/** It ends the mute as time would have, so people are then told what is still wrong. */
export function unmute(deps: Deps, actor: Actor, request: Command): Promise<Receipt<Applied>> {
  return tend(deps, actor, 'unmute', request, async ({ id }, { tx, notices }) => {
    notices.push(...(await unmuted(tx, [id])));
    return { verb: 'unmuted' };
  });
}

export function clearProblems(deps: Deps, actor: Actor, request: Clearing): Promise<Receipt<Applied>> {
  const { problemId, key } = request;
  if (problemId != null && key != null)
    throw new AppError('invalid_input', 'Give a problemId or a key, not both.');
  if (problemId === OVERDUE_ID)
    throw new AppError('invalid_input', 'It is overdue until it succeeds, is paused, or expects less.');
  const named = key == null ? problemId : fingerprintOf(key);
  const only = named == null ? undefined : fingerprintOfProblem(storableText(named));
  return tend(deps, actor, 'clear', request, async ({ id }, changes) => {
    const count = await dismissTroubles(changes, id, only);
    if (count === 0 && only !== undefined)
      throw new AppError('not_found', `"${id}" has no such problem. It may have been mended already.`);
    return { verb: 'cleared', detail: `${count} ${count === 1 ? 'problem' : 'problems'}` };
  });
}

/** A command that acts under the automation's lock, and says what it did. */
function tend(
  deps: Deps,
  actor: Actor,
  name: string,
  { commandId, ...request }: Command,
  act: (automation: Automation, changes: Changes) => Promise<Pick<Deed, 'verb' | 'detail'>>,
): Promise<Receipt<Applied>> {
  const { id } = request;
  const command = { personId: actor.id, commandId, name: `${name} automation`, payload: request };
  return deps.commands.apply(command, async (tx) => {
    await demandOn(tx, actor, 'EDIT', { kind: 'automation', id });
    await change(deps, tx, id, async (automation, changes) => {
      const deed = await act(unarchived(automation), changes);
      await audit(tx, actor, {
        ...deed,
        kind: 'automation',
        target: { id, name: automation.definition.title },
      });
      return automation;
    });
    return { id };
  });
}
