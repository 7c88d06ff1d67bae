import { formOf } from '../../../copilot/launches/intents.ts';
import { builder, objectArgument } from '../../builder.ts';
import { ownThread, ThreadReceiptType, ThreadType } from './threads.ts';
import { ProposalType } from './proposals.ts';
import { RunPreviewType } from '../runs/preview.ts';
import { RunReceiptType } from '../runs/runs.ts';

const RunIntentType = builder.prismaObject('RunIntent', {
  description: "A launch that waits for a password. It is its owner's alone, and can be used once.",
  fields: (t) => ({
    id: t.exposeID('id'),
    expiresAt: t.expose('expiresAt', { type: 'DateTime' }),
    preview: t.field({
      type: RunPreviewType,
      description: 'What would run, with the fields of the secure form.',
      resolve: formOf,
    }),
  }),
});

builder.prismaObjectFields(ThreadType, (t) => ({
  pendingProposal: t.prismaField({
    type: ProposalType,
    nullable: true,
    description: 'The newest proposal that can still be applied.',
    resolve: (query, thread, _args, { rows }) =>
      rows.proposal.findFirst({
        ...query,
        where: { threadId: thread.id, status: 'PENDING' },
        orderBy: { id: 'desc' },
      }),
  }),
  pendingIntent: t.field({
    type: RunIntentType,
    nullable: true,
    description: 'The launch that waits for the secure form.',
    resolve: (thread, _args, { services }) => services.copilot.pendingIntent(thread.id),
  }),
}));

builder.mutationFields((t) => {
  const requiredId = () => t.arg.id({ required: true });
  return {
    sendMessage: t.field({
      type: ThreadReceiptType,
      description: 'Returns at once, with the thread busy. A busy thread refuses with `thread_busy`.',
      authScopes: { may: 'enter' },
      args: {
        commandId: requiredId(),
        threadId: requiredId(),
        text: t.arg.string({ required: true }),
        timeZone: t.arg.string({ description: 'Your IANA zone, for the model.' }),
      },
      resolve: (_root, { commandId, threadId, text, timeZone }, { services, actor }) =>
        services.copilot.sendMessage(actor, commandId, threadId, text, timeZone),
    }),
    stopTurn: t.prismaField({
      type: ThreadType,
      description: 'Ends the turn in progress. Runs that it started go on.',
      authScopes: { may: 'enter' },
      args: { threadId: requiredId() },
      async resolve(query, _root, { threadId }, context) {
        await context.services.copilot.stopTurn(context.actor, threadId);
        return ownThread(query, threadId, context);
      },
    }),
    submitRunIntent: t.field({
      type: RunReceiptType,
      description:
        'Starts the run that an intent waits for. Passwords go to the engine alone; the copilot can read the other inputs in the run.',
      authScopes: { may: 'act' },
      args: {
        commandId: requiredId(),
        intentId: requiredId(),
        inputs: t.arg({
          type: 'JSON',
          required: true,
          description: 'The passwords, and any other input to change.',
        }),
      },
      resolve: (_root, { commandId, intentId, inputs }, { services, actor }) =>
        services.copilot.submitIntent(actor, commandId, intentId, objectArgument('inputs', inputs) ?? {}),
    }),
    dismissRunIntent: t.prismaField({
      type: ThreadType,
      description: 'Withdraws an intent without running anything.',
      authScopes: { may: 'enter' },
      args: { intentId: requiredId() },
      resolve: async (query, _root, { intentId }, context) =>
        ownThread(query, await context.services.copilot.dismissIntent(context.actor, intentId), context),
    }),
  };
});
