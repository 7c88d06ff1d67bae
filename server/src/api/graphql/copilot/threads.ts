import { z } from 'zod';
import type { Receipt } from '../../../platform/commands.ts';
import type { Thread } from '../../../platform/generated/prisma/client.ts';
import { ThreadMode } from '../../../platform/generated/prisma/enums.ts';
import { builder } from '../../builder.ts';
import type { Context } from '../../context.ts';
import { seeking, sortedConnection } from '../../paging.ts';

const ThreadModeEnum = builder.enumType('ThreadMode', {
  description: 'RESEARCH reads. GENERATION also proposes changes. EXECUTION also previews and launches runs.',
  values: Object.values(ThreadMode),
});

export const ThreadType = builder.prismaObject('Thread', {
  description: 'A conversation with the copilot. Only its owner can see it.',
  fields: (t) => ({
    id: t.exposeID('id'),
    title: t.exposeString('title', { nullable: true, description: 'Null until the first message.' }),
    mode: t.expose('mode', { type: ThreadModeEnum }),
    busy: t.boolean({
      description: 'True while a turn is queued or running.',
      resolve: (thread) => thread.activeTurnId !== null,
    }),
    revision: t.exposeInt('revision', { description: 'Raised by every change. See `threadChanged`.' }),
    updatedAt: t.expose('updatedAt', { type: 'DateTime' }),
    mcpTokenName: t.exposeString('mcpTokenName', {
      nullable: true,
      description: 'The token whose MCP call made this thread.',
    }),
  }),
});

export function ownThread(query: object, id: string, { actor, rows }: Context): Promise<Thread> {
  return rows.thread.findFirstOrThrow({ ...query, where: { id, ownerId: actor.id } });
}

export const ThreadReceiptType = builder.objectRef<Receipt<string>>('ThreadReceipt').implement({
  description: 'The result of a command on a thread.',
  fields: (t) => ({
    duplicate: t.exposeBoolean('duplicate', {
      description: 'True when this commandId had been applied before.',
    }),
    thread: t.prismaField({
      type: ThreadType,
      resolve: (query, receipt, _args, context) => ownThread(query, receipt.result, context),
    }),
  }),
});

const placeSchema = z.object({ updatedAt: z.coerce.date(), id: z.string() });

builder.queryFields((t) => ({
  thread: t.prismaField({
    type: ThreadType,
    nullable: true,
    description: "One of your threads. Someone else's is null.",
    authScopes: { may: 'enter' },
    args: { id: t.arg.id({ required: true }) },
    resolve: (query, _root, { id }, { actor, rows }) =>
      rows.thread.findFirst({ ...query, where: { id, ownerId: actor.id } }),
  }),
  threads: t.connection(
    {
      type: ThreadType,
      description: 'Your threads, the most recently active first.',
      authScopes: { may: 'enter' },
      resolve: (_root, args, { actor, rows }) =>
        sortedConnection(args, placeSchema, (page) =>
          rows.thread.findMany(
            seeking({
              ...page,
              where: { ownerId: actor.id },
              orderBy: [{ updatedAt: 'desc' }, { id: 'desc' }],
            }),
          ),
        ),
    },
    { name: 'ThreadConnection' },
    { name: 'ThreadEdge' },
  ),
  threadModes: t.field({
    type: [ThreadModeEnum],
    description:
      'The modes that you can enter. GENERATION needs an operator; EXECUTION also your own model key.',
    authScopes: { may: 'enter' },
    resolve: (_root, _args, { services, actor }) => services.copilot.modesOpenTo(actor),
  }),
}));

builder.mutationFields((t) => {
  const anyone = { authScopes: { may: 'enter' } } as const;
  const requiredId = () => t.arg.id({ required: true });
  return {
    createThread: t.field({
      ...anyone,
      type: ThreadReceiptType,
      description: 'Starts an empty thread, in RESEARCH mode unless told otherwise.',
      args: { commandId: requiredId(), mode: t.arg({ type: ThreadModeEnum }) },
      resolve: (_root, { commandId, mode }, { services, actor }) =>
        services.copilot.createThread(actor, commandId, mode ?? 'RESEARCH'),
    }),
    setThreadMode: t.prismaField({
      ...anyone,
      type: ThreadType,
      description: 'Changes the mode. A lower one takes effect at once, even in the middle of a turn.',
      args: { threadId: requiredId(), mode: t.arg({ type: ThreadModeEnum, required: true }) },
      async resolve(query, _root, { threadId, mode }, context) {
        await context.services.copilot.setMode(context.actor, threadId, mode);
        return ownThread(query, threadId, context);
      },
    }),
    renameThread: t.prismaField({
      ...anyone,
      type: ThreadType,
      description: "Changes a thread's title.",
      args: { threadId: requiredId(), title: t.arg.string({ required: true }) },
      async resolve(query, _root, { threadId, title }, context) {
        await context.services.copilot.renameThread(context.actor, threadId, title);
        return ownThread(query, threadId, context);
      },
    }),
    deleteThread: t.id({
      ...anyone,
      description: 'Deletes a thread with its cards and files, and gives its id. Runs that it started stay.',
      args: { threadId: requiredId() },
      async resolve(_root, { threadId }, { services, actor }) {
        await services.copilot.deleteThread(actor, threadId);
        return threadId;
      },
    }),
  };
});
