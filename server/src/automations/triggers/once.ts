import { defineTriggerKind, timeSchema } from './kind.ts';

export const once = defineTriggerKind({
  name: 'once',
  schema: timeSchema.describe('Fires at one time.'),
  alsoStores: { at: timeSchema },
  settingsOf: (at) => ({ at }),
  inputOf: ({ at }) => at,
  inWords: ({ at }) => `Once at ${at.slice(0, 16).replace('T', ' ')} UTC`,
  scheduleOf({ at }) {
    const start = Date.parse(at);
    return { start, ticksAfter: (after) => (start > after ? [start] : []) };
  },
  option: {
    flags: '--once <time>',
    help: 'at one time, such as 2027-03-01T09:00:00Z',
    choice: 'Once',
    question: 'Time, such as 2027-03-01T09:00:00Z',
    inputOf: (at) => at,
  },
});
