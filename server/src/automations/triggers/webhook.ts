import { z } from 'zod';
import { durationSchema } from '../../platform/duration.ts';
import { arrivalOptions } from './intake-options.ts';
import { defineTriggerKind } from './kind.ts';

export const webhook = defineTriggerKind({
  name: 'webhook',
  schema: z
    .strictObject({
      ...arrivalOptions,
      cooldown: durationSchema.default('0s').describe('The pause between runs; none by default.'),
    })
    .describe('Fires on `POST /hooks/<id>` with the `webhookSecret`. Deliveries always queue.'),
  settingsOf: (input) => ({ ...input, whenBusy: 'QUEUE' as const }),
  inputOf: ({ whenBusy: _always, ...input }) => input,
  inWords: () => 'On a webhook',
  option: {
    flags: '--webhook',
    help: 'on a call to its address, with a secret that is printed once',
    choice: 'On a webhook',
    inputOf: () => ({}),
  },
});
