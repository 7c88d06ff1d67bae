import { type ResolveCursorConnectionArgs, resolveCursorConnection } from '@pothos/plugin-relay';
import type { Turn } from '../../../automations/history.ts';
import { threadWorkspaceId } from '../../../copilot/discussions.ts';
import { shortened } from '../../../automations/text.ts';
import { builder, DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE } from '../../builder.ts';
import { seeking } from '../../paging.ts';
import { AutomationType } from '../automations/automation.ts';
import { WorkspaceFileType } from '../automations/workspace.ts';
import { ThreadReceiptType, ThreadType } from './threads.ts';
import { RunStatusEnum } from '../runs/runs.ts';

const DiscussedTurnType = builder.objectRef<Turn>('DiscussedTurn').implement({
  description: 'An occurrence, as the question and answer that a discussion holds.',
  fields: (t) => ({
    id: t.exposeID('id', { description: "The occurrence's id." }),
    number: t.exposeInt('number'),
    status: t.expose('status', { type: RunStatusEnum }),
    runId: t.exposeID('runId', { nullable: true, description: 'Its last attempt.' }),
    prompt: t.exposeString('prompt'),
    answer: t.string({
      args: { maxLength: t.arg.int({ description: 'Cuts it to this many characters.' }) },
      resolve: (turn, { maxLength }, { reply }) =>
        reply.fetchInTurn(async () => shortened(await turn.readAnswer(), maxLength || Infinity)),
    }),
  }),
});

builder.prismaObjectFields(ThreadType, (t) => ({
  automation: t.prismaField({
    type: AutomationType,
    nullable: true,
    description: 'The automation that it discusses.',
    resolve: (query, { automationId: id }, _args, { rows }) =>
      id === null ? null : rows.automation.findUnique({ ...query, where: { id } }),
  }),
  discussedTurns: t.connection(
    {
      type: DiscussedTurnType,
      description:
        "That automation's history up to the discussed occurrence, newest first. Page it forwards.",
      resolve: ({ automationId, throughNumber }, { first, after }, { services, rows }) =>
        resolveCursorConnection(
          {
            args: { first, after },
            defaultSize: DEFAULT_PAGE_SIZE,
            maxSize: MAX_PAGE_SIZE,
            toCursor: (turn) => String(turn.number),
          },
          async ({ limit }: ResolveCursorConnectionArgs) => {
            if (!(await rows.automation.count({ where: { id: automationId ?? '' } }))) return [];
            const upTo = Math.min(throughNumber ?? 0, (Number.parseInt(after ?? '') || Infinity) - 1);
            return services.automations.turns(automationId ?? '', Math.max(upTo, 0), limit);
          },
        ),
    },
    { name: 'DiscussedTurnConnection' },
    { name: 'DiscussedTurnEdge' },
  ),
  files: t.prismaConnection(
    {
      type: WorkspaceFileType,
      cursor: 'workspaceId_path',
      description: 'The files that the copilot wrote in this discussion, by path.',
      resolve: (query, thread, _args, { rows }) =>
        rows.workspaceFile.findMany(
          seeking({
            ...query,
            where: { workspaceId: threadWorkspaceId(thread.id) },
            orderBy: { path: 'asc' },
          }),
        ),
    },
    { name: 'ThreadFileConnection' },
    { name: 'ThreadFileEdge' },
  ),
}));

builder.mutationField('discussOccurrence', (t) =>
  t.field({
    type: ThreadReceiptType,
    description:
      "Gives your thread that holds an automation's history up to a finished occurrence, and starts it if you have none.",
    authScopes: { may: 'enter' },
    args: { commandId: t.arg.id({ required: true }), occurrenceId: t.arg.id({ required: true }) },
    resolve: (_root, { commandId, occurrenceId }, { services, actor }) =>
      services.copilot.discuss(actor, commandId, occurrenceId),
  }),
);
