import { builder } from '../../builder.ts';
import { accessTo } from '../../../access/policy.ts';
import { ACCESS } from '../access/grants.ts';

const FolderType = builder.objectRef<{ path: string }>('Folder').implement({
  description: 'Holds workflows, automations, scripts, agents, skills and other folders.',
  fields: (t) => ({
    path: t.exposeString('path', { description: 'Such as `ops/health`.' }),
    access: t.field({ ...ACCESS, resolve: ({ path }, _args, { actor }) => accessTo(actor, path) }),
    name: t.string({
      description: 'The last part of the path.',
      resolve: ({ path }) => path.replace(/.*\//, ''),
    }),
  }),
});

builder.queryField('folders', (t) =>
  t.field({
    type: [FolderType],
    description: 'The whole tree, empty folders included, in order of path.',
    authScopes: { may: 'enter' },
    resolve: (_root, _args, { rows }) => rows.folder.findMany({ orderBy: { path: 'asc' } }),
  }),
);

builder.mutationFields((t) => ({
  createFolder: t.field({
    type: FolderType,
    description: 'Makes a folder, and any above it that are missing.',
    authScopes: { may: 'author' },
    args: { path: t.arg.string({ required: true }) },
    resolve: async (_root, { path }, { actor, services: { library } }) => ({
      path: await library.change((tx) => library.createFolder(tx, actor, path)),
    }),
  }),
  moveFolder: t.field({
    type: FolderType,
    description: 'Moves or renames a folder with all that is in it. If `to` exists, the two are merged.',
    authScopes: { may: 'author' },
    args: { from: t.arg.string({ required: true }), to: t.arg.string({ required: true }) },
    resolve: async (_root, { from, to }, { actor, services: { library } }) => ({
      path: await library.change((tx) => library.moveFolder(tx, actor, from, to)),
    }),
  }),
  deleteFolder: t.boolean({
    description: 'Deletes a folder that holds nothing but empty folders. Any other gets `in_use`.',
    authScopes: { may: 'author' },
    args: { path: t.arg.string({ required: true }) },
    resolve: (_root, { path }, { actor, services: { library } }) =>
      library.change((tx) => library.deleteFolder(tx, actor, path)).then(() => true),
  }),
}));
