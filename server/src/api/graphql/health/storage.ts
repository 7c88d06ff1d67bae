import { type AutomationSize, largestAutomations } from '../../../health/largest.ts';
import { type DatabaseSize, measureDatabase } from '../../../health/sizes.ts';
import { builder } from '../../builder.ts';

const AutomationSizeType = builder.objectRef<AutomationSize>('AutomationSize').implement({
  description: "What an automation's history and workspace take.",
  fields: (t) => ({
    id: t.exposeID('id'),
    title: t.exposeString('title'),
    bytes: t.exposeFloat('bytes', { description: 'An estimate, from a sample when history is large.' }),
  }),
});

const StorageType = builder.objectRef<DatabaseSize>('Storage').implement({
  description: 'How much room the database takes.',
  fields: (t) => ({
    bytes: t.exposeFloat('bytes'),
    bytesPerDay: t.exposeFloat('bytesPerDay', {
      nullable: true,
      description:
        'Its growth over the last week, or as much of it as is known. Null for the first hour or two.',
    }),
    freeBytes: t.float({
      nullable: true,
      description: "On the embedded Postgres's disk, or under WATCHBILL_DATABASE_ROOM_GB. Otherwise null.",
      async resolve({ bytes }, _args, { services: { disk, config } }) {
        const limit = config.databaseRoomGb;
        return (await disk.measure())?.freeBytes ?? (limit ? Math.max(0, limit * 1e9 - bytes) : null);
      },
    }),
    largestAutomations: t.field({
      type: [AutomationSizeType],
      description: 'The ten largest, largest first.',
      resolve: (_size, _args, { services }) => largestAutomations(services.db),
    }),
  }),
});

builder.queryField('storage', (t) =>
  t.field({
    type: StorageType,
    description: "The database's size and growth.",
    authScopes: { may: 'administer' },
    resolve: (_root, _args, { services }) => measureDatabase(services.db),
  }),
);

builder.mutationField('freeSpace', (t) =>
  t.field({
    type: StorageType,
    description:
      'Deletes finished runs and occurrences for good, once, and answers when that is done. It works on a full disk. ' +
      'The runs that automations still need stay.',
    authScopes: { may: 'administer' },
    args: {
      keepDays: t.arg.int({
        required: true,
        description: 'What ended within this many days stays. It may be 0.',
      }),
      automationId: t.arg.id({ description: "Only this automation's." }),
    },
    async resolve(_root, { keepDays, automationId }, { services, actor }) {
      await services.health.freeSpace(actor, { keepDays, automationId: automationId ?? undefined });
      return measureDatabase(services.db);
    },
  }),
);
