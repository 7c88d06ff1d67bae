import { workspaceIdOf } from '../../../automations/definition.ts';
import { builder } from '../../builder.ts';
import { seeking } from '../../paging.ts';
import { AutomationType, definitionOf } from './automation.ts';

export const WorkspaceFileType = builder.prismaObject('WorkspaceFile', {
  description:
    'A file of an automation or a discussion. Download it from `/automations/<id>/file?path=<path>` or `/chat/<id>/file?path=<path>`.',
  select: { path: true },
  fields: (t) => ({
    path: t.exposeString('path'),
    size: t.exposeInt('size', { description: 'In bytes.' }),
    updatedAt: t.expose('updatedAt', { type: 'DateTime' }),
  }),
});

builder.prismaObjectField(AutomationType, 'files', (t) =>
  t.prismaConnection(
    {
      type: WorkspaceFileType,
      cursor: 'workspaceId_path',
      description: 'The files of its workspace, by path.',
      resolve: (query, automation, _args, { rows }) =>
        rows.workspaceFile.findMany(
          seeking({
            ...query,
            where: { workspaceId: workspaceIdOf(automation.id, definitionOf(automation)) },
            orderBy: { path: 'asc' },
          }),
        ),
    },
    { name: 'WorkspaceFileConnection' },
    { name: 'WorkspaceFileEdge' },
  ),
);

builder.mutationField('deleteWorkspaceFile', (t) =>
  t.boolean({
    description: "Deletes a file from an automation's workspace.",
    authScopes: { may: 'author' },
    args: { automationId: t.arg.id({ required: true }), path: t.arg.string({ required: true }) },
    resolve: (_root, { automationId, path }, { services, actor }) =>
      services.automations.deleteFile(actor, automationId, path).then(() => true),
  }),
);
