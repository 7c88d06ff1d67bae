import { z } from 'zod';
import { eventOptions } from './intake-options.ts';
import { apiTypes, defineTriggerKind } from './kind.ts';

const idSchema = z.string().trim().min(1).register(apiTypes, { name: 'ID' });

export const skill = defineTriggerKind({
  name: 'skill',
  schema: z.strictObject({ id: idSchema, ...eventOptions }).describe('Fires when this skill is fired.'),
  alsoStores: { skillId: idSchema },
  settingsOf: ({ id, ...intake }) => ({ skillId: id, ...intake }),
  inputOf: ({ skillId, ...intake }) => ({ id: skillId, ...intake }),
  inWords: ({ skillId }) => `When the skill ${skillId} fires`,
  listenerOf: ({ skillId }) => ({ source: 'SKILL', to: skillId }),
  option: {
    flags: '--on-skill <id>',
    help: 'when this skill is fired',
    choice: 'When a skill fires',
    question: "The skill's id",
    inputOf: (id) => ({ id }),
  },
});
