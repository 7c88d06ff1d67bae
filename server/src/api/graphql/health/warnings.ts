import type { Warning } from '../../../health/warnings.ts';
import { builder } from '../../builder.ts';
import { may } from '../../../access/policy.ts';

const WarningType = builder.objectRef<Warning>('Warning').implement({
  description: 'Something that is wrong with Watchbill itself.',
  fields: (t) => ({
    code: t.exposeString('code', { description: 'Such as `no_worker` or `disk_full`.' }),
    title: t.exposeString('title'),
    message: t.exposeString('message', { description: 'What it means, and what to do.' }),
    link: t.exposeString('link', {
      nullable: true,
      description: 'The page where an admin can deal with it.',
    }),
    stopsWrites: t.boolean({
      description: 'Nothing new can be stored, and `/healthz` fails.',
      resolve: ({ stopsWrites = false }) => stopsWrites,
    }),
  }),
});

builder.queryField('warnings', (t) =>
  t.field({
    type: [WarningType],
    description: 'Empty while all is well, and for a member. The topic `health` tells of changes.',
    authScopes: { may: 'enter' },
    resolve: (_root, _args, { services, actor }) => (may(actor, 'observe') ? services.health.warnings() : []),
  }),
);
