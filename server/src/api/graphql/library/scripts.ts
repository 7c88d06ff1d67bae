import { inAnyOf } from '../../../platform/search.ts';
import { builder } from '../../builder.ts';
import { seeking } from '../../paging.ts';
import { PersonType } from '../access/person.ts';
import { ETAG } from '../etag.ts';
import { findAuthor, FOLDER, FOLDER_INPUT, PRECONDITION_ARGS, RESTORE_ARGS, UserType } from './shared.ts';
import { usersSeenBy } from '../../../access/reach.ts';

const ScriptVersionType = builder.prismaObject('ScriptVersion', {
  description: 'One save of a script. It never changes.',
  select: { id: true, authorId: true },
  fields: (t) => ({
    version: t.exposeInt('version'),
    language: t.exposeString('language'),
    source: t.exposeString('source'),
    createdAt: t.expose('createdAt', { type: 'DateTime' }),
    author: t.prismaField({
      type: PersonType,
      nullable: true,
      resolve: (query, { authorId }, _args, context) => findAuthor(query, authorId, context),
    }),
  }),
});

const ScriptType = builder.prismaObject('Script', {
  description: 'A named program in the library, at its current version.',
  fields: (t) => ({
    id: t.exposeID('id'),
    description: t.exposeString('description', { nullable: true }),
    folder: t.exposeString('folder', FOLDER),
    language: t.exposeString('language'),
    version: t.exposeInt('version'),
    etag: t.exposeString('versionId', ETAG),
    updatedAt: t.expose('updatedAt', { type: 'DateTime' }),
    source: t.string({
      resolve: async ({ versionId }, _args, { rows }) =>
        (await rows.scriptVersion.findUniqueOrThrow({ where: { id: versionId } })).source,
    }),
    versions: t.relatedConnection(
      'versions',
      { cursor: 'id', description: 'Newest first.', query: { orderBy: { version: 'desc' } } },
      { name: 'ScriptVersionConnection' },
      { name: 'ScriptVersionEdge' },
    ),
    atVersion: t.prismaField({
      type: ScriptVersionType,
      nullable: true,
      args: { version: t.arg.int({ required: true }) },
      resolve: (query, { id }, { version }, { rows }) =>
        rows.scriptVersion.findFirst({ ...query, where: { scriptId: id, version } }),
    }),
    usedBy: t.field({
      type: [UserType],
      resolve: ({ id }, _args, { services, actor }) =>
        usersSeenBy(services.db, actor, { kind: 'script', id }),
    }),
  }),
});

export const ScriptInputType = builder.inputType('ScriptInput', {
  description: 'A language or description that is left out stays as it is.',
  fields: (t) => ({
    id: t.id({ required: true }),
    language: t.string({
      description: '`sh`, `bash` (the default), `python`, `node` or `pwsh`. A `#!` line overrides it.',
    }),
    source: t.string({
      required: true,
      description: 'Never a template: values reach it only through `env` and `stdin`.',
    }),
    description: t.string(),
    folder: t.string(FOLDER_INPUT),
  }),
});

const scriptsWhere = ({ search }: { search?: string | null }) => ({
  OR: inAnyOf(['id', 'description'], search),
});

builder.queryFields((t) => ({
  script: t.prismaField({
    type: ScriptType,
    nullable: true,
    description: 'One script.',
    authScopes: { may: 'enter' },
    args: { id: t.arg.id({ required: true }) },
    resolve: (query, _root, { id }, { rows }) => rows.script.findUnique({ ...query, where: { id } }),
  }),
  scripts: t.prismaConnection(
    {
      type: ScriptType,
      cursor: 'id',
      description: 'In order of id.',
      authScopes: { may: 'enter' },
      args: { search: t.arg.string({ description: 'Part of an id or description.' }) },
      totalCount: (_root, args, { rows }) => rows.script.count({ where: scriptsWhere(args) }),
      resolve: (query, _root, args, { rows }) =>
        rows.script.findMany(seeking({ ...query, where: scriptsWhere(args), orderBy: { id: 'asc' } })),
    },
    { name: 'ScriptConnection' },
    { name: 'ScriptEdge' },
  ),
}));

builder.mutationFields((t) => ({
  saveScript: t.field({
    type: ScriptType,
    description: 'Saves a new version. Workflows use it from their next run.',
    authScopes: { may: 'author' },
    args: {
      input: t.arg({ type: ScriptInputType, required: true }),
      ...PRECONDITION_ARGS,
    },
    resolve: (_root, { input, ...precondition }, { actor, services: { library } }) =>
      library.change((tx) => library.saveScript(tx, actor, input, precondition)),
  }),
  restoreScript: t.field({
    type: ScriptType,
    description: 'Saves an old version again, as the newest.',
    authScopes: { may: 'author' },
    args: RESTORE_ARGS,
    resolve: (_root, { id, version, ...precondition }, { actor, services: { library } }) =>
      library.change((tx) => library.restoreScript(tx, actor, id, version, precondition)),
  }),
  deleteScript: t.boolean({
    description: 'Deletes a script and its versions; its runs stay. One that is in use gets `in_use`.',
    authScopes: { may: 'author' },
    args: { id: t.arg.id({ required: true }) },
    resolve: (_root, { id }, { actor, services: { library } }) =>
      library.change((tx) => library.deleteScript(tx, actor, id)).then(() => true),
  }),
}));
