import { z } from 'zod';
import { eventOptions } from './intake-options.ts';
import { defineTriggerKind } from './kind.ts';

export const eventTypeSchema = z
  .string()
  .trim()
  .regex(/^[^\s\p{C}*]{1,200}$/u, 'An event type is one word with no wildcard, such as backup.failed.');

export const event = defineTriggerKind({
  name: 'event',
  schema: z
    .strictObject({ type: eventTypeSchema, ...eventOptions })
    .describe("Fires when an event's type matches exactly."),
  settingsOf: (input) => input,
  inWords: ({ type }) => `On the event ${type}`,
  listenerOf: ({ type }) => ({ source: 'EVENT', to: type }),
  option: {
    flags: '--on <event>',
    help: 'when an event of this type is emitted',
    choice: 'On an event',
    question: 'Event type',
    inputOf: (type) => ({ type }),
  },
});
