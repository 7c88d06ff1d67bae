import { type Quota, type QuotaLimits, type QuotaUse } from '../../../copilot/quotas.ts';
import { etagOfSetting } from '../../../platform/settings.ts';
import { builder } from '../../builder.ts';
import type { Context } from '../../context.ts';
import { EXPECTED_ETAG, SETTING_ETAG } from '../etag.ts';

const QuotaUseType = builder.objectRef<QuotaUse>('Quota').implement({
  description: 'What you have used of a daily quota.',
  fields: (t) => ({
    used: t.exposeInt('used'),
    limit: t.exposeInt('limit'),
    resetsAt: t.expose('resetsAt', { type: 'DateTime', description: 'The next midnight in UTC.' }),
  }),
});

const useOf =
  (quota: Quota) =>
  (_parent: unknown, _args: unknown, { services, actor }: Context) =>
    services.copilot.quotaUse(actor, quota);

const QuotasType = builder.objectRef<QuotaLimits>('Quotas').implement({
  description: "The copilot's daily quotas. Each person has their own.",
  fields: (t) => ({
    etag: t.string({ ...SETTING_ETAG, resolve: etagOfSetting }),
    launches: t.field({
      type: QuotaUseType,
      description: 'Runs that the copilot or an MCP client really created.',
      resolve: useOf('launches'),
    }),
    sharedKeyTurns: t.field({
      type: QuotaUseType,
      description: 'Turns that were answered with a shared model key.',
      resolve: useOf('sharedKeyTurns'),
    }),
  }),
});

builder.queryField('quotas', (t) =>
  t.field({
    type: QuotasType,
    description: "Your use of the copilot's quotas today.",
    authScopes: { may: 'enter' },
    resolve: (_root, _args, { services }) => services.copilot.quotaLimits(),
  }),
);

builder.mutationField('setQuotas', (t) =>
  t.field({
    type: QuotasType,
    description: 'Sets the daily quotas for everyone. A quota of 0 allows none.',
    authScopes: { may: 'administer' },
    args: {
      launches: t.arg.int({ required: true }),
      sharedKeyTurns: t.arg.int({ required: true }),
      expectedEtag: t.arg.string(EXPECTED_ETAG),
    },
    resolve: (_root, { expectedEtag, ...limits }, { services, actor }) =>
      services.copilot.setQuotas(actor, limits, { expectedEtag }),
  }),
);
