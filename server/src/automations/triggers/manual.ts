import { z } from 'zod';
import { apiTypes, defineTriggerKind } from './kind.ts';

export const manual = defineTriggerKind({
  name: 'manual',
  schema: z.literal(true).register(apiTypes, { name: 'Boolean' }).describe('Only by Run now.'),
  settingsOf: (): object => ({}),
  inputOf: () => true,
  inWords: () => 'Only by Run now',
  option: {
    flags: '--manual',
    help: 'only by `automations run`',
    choice: 'Only when I run it',
    inputOf: () => true,
  },
});
