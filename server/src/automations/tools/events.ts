import { z } from 'zod';
import { defineTool, type Tool, type ToolContext } from '../../agents/tool.ts';
import type { Json } from '../../platform/json.ts';
import type { Deps } from '../deps.ts';
import { emit, emitFromSkill, lineageOf } from '../events.ts';
import { eventTypeSchema } from '../triggers/event.ts';
import { readActor } from '../../access/actors.ts';
import { demandOn } from '../../access/visible-rows.ts';

const payload = z.unknown().optional().describe('What the automations that fire see as `trigger.payload`.');

function eventOf(payload: Json, run: ToolContext['run']) {
  return { payload, lineage: lineageOf(run), granteeIds: run?.granteeIds ?? [], run: run ?? undefined };
}

/** Both are repeatable: the event commits with the record of the call, so a crash never sends it twice. */
export function createEventTools(deps: Deps): Tool[] {
  return [
    defineTool({
      name: 'emit_event',
      description: 'Emits an event, which fires the automations that listen for its type.',
      parameters: z.strictObject({ type: eventTypeSchema.describe('Such as backup.failed.'), payload }),
      isRepeatable: () => true,
      destinations: () => ({ payload: 'people' }),
      execute: (args, { journal, masker, run }) =>
        journal.transact('emit', async (tx) => {
          const event = eventOf(masker.value((args.payload ?? null) as Json), run);
          await emit(deps, tx, { type: args.type, ...event });
          return { emitted: [args.type] };
        }),
    }),
    defineTool({
      name: 'fire_skill',
      description:
        'Fires a skill: emits its event types, and fires the automations that listen for the skill.',
      parameters: z.strictObject({ skill: z.string().trim().describe("The skill's id."), payload }),
      isRepeatable: () => true,
      destinations: () => ({ payload: 'people' }),
      execute: (args, { journal, masker, run }) =>
        journal.transact('fire', async (tx) => {
          for (const id of run?.granteeIds ?? [])
            await demandOn(tx, await readActor(tx, id), 'RUN', { kind: 'skill', id: args.skill });
          const skill = await deps.agents.skills.get(tx, args.skill);
          const event = eventOf(masker.value((args.payload ?? null) as Json), run);
          await emitFromSkill(deps, tx, skill, event);
          return { emitted: skill.emits };
        }),
    }),
  ];
}
