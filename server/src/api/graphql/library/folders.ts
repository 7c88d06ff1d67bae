import { namedFolder } from '../../../library/folders.ts';
import { builder } from '../../builder.ts';

const FolderType = builder.objectRef<{ path: string }>('Folder').implement({
  description: 'Holds workflows, automations and other folders.',
  fields: (t) => ({
    path: t.exposeString('path', { description: 'Such as `ops/health`.' }),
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
    authScopes: { may: 'observe' },
    resolve: (_root, _args, { services }) => services.db.prisma.folder.findMany({ orderBy: { path: 'asc' } }),
  }),
);

builder.mutationFields((t) => ({
  createFolder: t.field({
    type: FolderType,
    description: 'Makes a folder, and any above it that are missing.',
    authScopes: { may: 'operate' },
    args: { path: t.arg.string({ required: true }) },
    async resolve(_root, args, { services: { library } }) {
      const path = namedFolder(args.path);
      await library.change((tx) => library.ensureFolder(tx, path));
      return { path };
    },
  }),
  moveFolder: t.field({
    type: FolderType,
    description: 'Moves or renames a folder with all that is in it. If `to` exists, the two are merged.',
    authScopes: { may: 'operate' },
    args: { from: t.arg.string({ required: true }), to: t.arg.string({ required: true }) },
    resolve: async (_root, { from, to }, { actor, services: { library } }) => ({
      path: await library.change((tx) => library.moveFolder(tx, actor, from, to)),
    }),
  }),
  deleteFolder: t.boolean({
    description: 'Deletes a folder that holds nothing but empty folders. Any other gets `in_use`.',
    authScopes: { may: 'operate' },
    args: { path: t.arg.string({ required: true }) },
    resolve: (_root, { path }, { services: { library } }) =>
      library.change((tx) => library.deleteFolder(tx, path)).then(() => true),
  }),
}));
