import type { WorkflowDocument, WorkflowNode } from '../../../library/document.ts';
import type { InputDeclaration } from '../../../library/node-shape.ts';
import type { Workflow } from '../../../platform/generated/prisma/client.ts';
import { parseJson } from '../../../platform/json.ts';
import { inAnyOf } from '../../../platform/search.ts';
import { builder } from '../../builder.ts';
import type { Context } from '../../context.ts';
import { seeking } from '../../paging.ts';
import { PersonType } from '../access/person.ts';
import { ETAG } from '../etag.ts';
import { findAuthor, INPUT_OPTIONS, PRECONDITION_ARGS, RESTORE_ARGS, UserType } from './shared.ts';
import { usersSeenBy } from '../../../access/reach.ts';
import { filedWith } from '../../../access/visible-rows.ts';
import type { Actor } from '../../../access/actor.ts';

type InputNode = WorkflowNode & InputDeclaration & Pick<WorkflowDocument, 'vaults'>;

const WorkflowInputType = builder.objectRef<InputNode>('WorkflowInputField').implement({
  description: 'A value that a workflow takes.',
  fields: (t) => ({
    id: t.exposeID('id'),
    type: t.exposeString('type', {
      description: '`text`, `number`, `boolean`, `json`, `password` or `server`.',
    }),
    label: t.string({ resolve: ({ id, label }) => label ?? id }),
    description: t.exposeString('description', { nullable: true }),
    options: t.stringList({
      nullable: true,
      description: INPUT_OPTIONS,
      resolve: (input, _args, { services }) => services.library.optionsOf(input, input.vaults),
    }),
    pattern: t.exposeString('pattern', { nullable: true }),
    min: t.expose('min', { type: 'JSON', nullable: true }),
    max: t.expose('max', { type: 'JSON', nullable: true }),
    withinTag: t.exposeString('withinTag', { nullable: true }),
    default: t.expose('default', { type: 'JSON', nullable: true }),
    required: t.boolean({
      description: 'It has no default.',
      resolve: (input) => input.default === undefined,
    }),
  }),
});

// Prisma gathers the findUnique calls of one tick into one query.
const currentOf = ({ versionId }: Workflow, { rows }: Context) =>
  rows.workflowVersion.findUniqueOrThrow({ where: { id: versionId } });

export const graphOf = async (workflow: Workflow, context: Context): Promise<WorkflowDocument> =>
  parseJson<WorkflowDocument>((await currentOf(workflow, context)).graph);

const WorkflowVersionType = builder.prismaObject('WorkflowVersion', {
  description: 'One save of a workflow. It never changes.',
  select: { id: true, authorId: true },
  fields: (t) => ({
    version: t.exposeInt('version'),
    document: t.exposeString('document', { description: 'YAML or JSON, as it was saved.' }),
    createdAt: t.expose('createdAt', { type: 'DateTime' }),
    author: t.prismaField({
      type: PersonType,
      nullable: true,
      resolve: (query, { authorId }, _args, context) => findAuthor(query, authorId, context),
    }),
  }),
});

export const WorkflowType = builder.prismaObject('Workflow', {
  description: 'A directed acyclic graph with a stable id, at its current version.',
  fields: (t) => ({
    id: t.exposeID('id'),
    name: t.exposeString('name'),
    description: t.exposeString('description', { nullable: true }),
    folder: t.exposeString('folder', { nullable: true, description: 'Null at the top level.' }),
    version: t.exposeInt('version'),
    nodeCount: t.exposeInt('nodeCount'),
    etag: t.exposeString('versionId', ETAG),
    updatedAt: t.expose('updatedAt', { type: 'DateTime' }),
    document: t.string({
      description: 'YAML or JSON, as it was saved.',
      resolve: async (workflow, _args, context) => (await currentOf(workflow, context)).document,
    }),
    graph: t.field({
      type: 'JSON',
      description: 'The parsed document, with its defaults filled in.',
      resolve: (workflow, _args, context) => graphOf(workflow, context),
    }),
    inputs: t.field({
      type: [WorkflowInputType],
      async resolve(workflow, _args, context) {
        const { nodes, vaults } = await graphOf(workflow, context);
        return nodes
          .filter((node): node is InputNode => node.kind === 'input')
          .map((input) => ({ ...input, vaults }));
      },
    }),
    automationDefaults: t.field({
      type: 'JSON',
      nullable: true,
      description: 'Prefills the form for a new automation.',
      resolve: async (workflow, _args, context) => (await graphOf(workflow, context)).automationDefaults,
    }),
    versions: t.relatedConnection(
      'versions',
      { cursor: 'id', description: 'Newest first.', query: { orderBy: { version: 'desc' } } },
      { name: 'WorkflowVersionConnection' },
      { name: 'WorkflowVersionEdge' },
    ),
    atVersion: t.prismaField({
      type: WorkflowVersionType,
      nullable: true,
      args: { version: t.arg.int({ required: true }) },
      resolve: (query, { id }, { version }, { rows }) =>
        rows.workflowVersion.findFirst({ ...query, where: { workflowId: id, version } }),
    }),
    usedBy: t.field({
      type: [UserType],
      resolve: ({ id }, _args, { services, actor }) =>
        usersSeenBy(services.db, actor, { kind: 'workflow', id }),
    }),
  }),
});

function workflowsWhere(
  { folder, search, runnable }: { folder?: string | null; search?: string | null; runnable?: boolean | null },
  actor: Actor,
) {
  return {
    AND: runnable ? filedWith(actor, 'RUN') : undefined,
    folder: folder == null ? undefined : folder || null,
    OR: inAnyOf(['id', 'name'], search),
  };
}

builder.queryFields((t) => ({
  workflow: t.prismaField({
    type: WorkflowType,
    nullable: true,
    description: 'One workflow.',
    authScopes: { may: 'enter' },
    args: { id: t.arg.id({ required: true }) },
    resolve: (query, _root, { id }, { rows }) => rows.workflow.findUnique({ ...query, where: { id } }),
  }),
  workflows: t.prismaConnection(
    {
      type: WorkflowType,
      cursor: 'id',
      description: 'In order of id.',
      authScopes: { may: 'enter' },
      args: {
        folder: t.arg.string({ description: 'Only those directly in this folder; "" is the top level.' }),
        runnable: t.arg.boolean({ description: 'With true, only those that you may run.' }),
        search: t.arg.string({ description: 'Part of an id or name.' }),
      },
      totalCount: (_root, args, { rows, actor }) =>
        rows.workflow.count({ where: workflowsWhere(args, actor) }),
      resolve: (query, _root, args, { rows, actor }) =>
        rows.workflow.findMany(
          seeking({
            ...query,
            where: workflowsWhere(args, actor),
            orderBy: { id: 'asc' },
          }),
        ),
    },
    { name: 'WorkflowConnection' },
    { name: 'WorkflowEdge' },
  ),
}));

builder.mutationFields((t) => ({
  saveWorkflow: t.field({
    type: WorkflowType,
    description:
      'Saves YAML or JSON text as a new version. An invalid one gets `invalid_workflow`, with `problems` in the extensions.',
    authScopes: { may: 'author' },
    args: {
      document: t.arg.string({ required: true }),
      ...PRECONDITION_ARGS,
    },
    resolve: (_root, input, { actor, services: { library } }) =>
      library.change((tx) => library.saveWorkflow(tx, actor, input)),
  }),
  restoreWorkflow: t.field({
    type: WorkflowType,
    description: 'Saves an old version again, as the newest. The workflow stays in its present folder.',
    authScopes: { may: 'author' },
    args: RESTORE_ARGS,
    resolve: (_root, { id, version, ...precondition }, { actor, services: { library } }) =>
      library.change((tx) => library.restoreWorkflow(tx, actor, id, version, precondition)),
  }),
  moveWorkflow: t.field({
    type: WorkflowType,
    description: 'Saves a new version that is in another folder, or at the top level when none is given.',
    authScopes: { may: 'author' },
    args: { id: t.arg.id({ required: true }), folder: t.arg.string() },
    resolve: (_root, { id, folder }, { actor, services: { library } }) =>
      library.change((tx) => library.moveWorkflow(tx, actor, id, folder ?? null)),
  }),
  deleteWorkflow: t.boolean({
    description: 'Deletes a workflow and its versions; its runs stay. One that is in use gets `in_use`.',
    authScopes: { may: 'author' },
    args: { id: t.arg.id({ required: true }) },
    resolve: (_root, { id }, { actor, services: { library } }) =>
      library.change((tx) => library.deleteWorkflow(tx, actor, id)).then(() => true),
  }),
}));
