import { cardOf, statusOf } from '../../../copilot/offers/offers.ts';
import { builder } from '../../builder.ts';
import { RunPreviewType } from '../runs/preview.ts';
import { ownThread, ThreadReceiptType, ThreadType } from './threads.ts';
import { revealInvisible } from '../../../platform/diff.ts';

const OfferStatusEnum = builder.enumType('OfferStatus', {
  description: 'WITHDRAWN: a later offer replaced it, or the thread left Execution mode.',
  values: ['PENDING', 'ACCEPTED', 'DECLINED', 'WITHDRAWN', 'EXPIRED'] as const,
});

export const OfferType = builder.prismaObject('Offer', {
  description: "Something that the copilot suggests and only the person's click performs.",
  fields: (t) => ({
    id: t.exposeID('id'),
    summary: t.string({ description: "In the server's words.", resolve: (offer) => cardOf(offer).summary }),
    reason: t.string({
      nullable: true,
      description: "In the model's words. Treat it as untrusted text.",
      resolve: (offer) => cardOf(offer).reason && revealInvisible(cardOf(offer).reason ?? ''),
    }),
    status: t.field({
      type: OfferStatusEnum,
      resolve: (offer, _args, { services }) => statusOf(offer, services.clock.now()),
    }),
    expiresAt: t.expose('expiresAt', { type: 'DateTime' }),
    source: t.string({
      nullable: true,
      description: 'The script that would run, with invisible characters spelt out.',
      resolve: (offer) => cardOf(offer).script && revealInvisible(cardOf(offer).script?.source ?? ''),
    }),
    sudo: t.boolean({ resolve: (offer) => cardOf(offer).script?.sudo ?? false }),
    servers: t.stringList({
      description: 'Where that script would run, each with its address.',
      resolve: (offer) => cardOf(offer).script?.servers ?? [],
    }),
    preview: t.field({
      type: RunPreviewType,
      nullable: true,
      description: 'For a run of something saved.',
      resolve: (offer) => cardOf(offer).preview,
    }),
  }),
});

builder.prismaObjectField(ThreadType, 'pendingOffer', (t) =>
  t.field({
    type: OfferType,
    nullable: true,
    description: 'The offer that can be accepted now.',
    resolve: (thread, _args, { services }) => services.copilot.pendingOffer(thread.id),
  }),
);

builder.mutationFields((t) => ({
  acceptOffer: t.field({
    type: ThreadReceiptType,
    description:
      'Performs an offer, once and with your own rights. It is refused with `offer_expired`, `offer_closed`, or `offer_stale` if it would no longer do what its card says.',
    authScopes: { may: 'act' },
    args: { commandId: t.arg.id({ required: true }), offerId: t.arg.id({ required: true }) },
    resolve: (_root, { commandId, offerId }, { services, actor }) =>
      services.copilot.acceptOffer(actor, commandId, offerId),
  }),
  declineOffer: t.prismaField({
    type: ThreadType,
    description: 'Turns an offer down.',
    authScopes: { may: 'enter' },
    args: { offerId: t.arg.id({ required: true }) },
    resolve: async (query, _root, { offerId }, context) =>
      ownThread(query, await context.services.copilot.declineOffer(context.actor, offerId), context),
  }),
}));
