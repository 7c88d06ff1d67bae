import { KINDS } from '../../../resources/kinds/registry.ts';
import type { Managed } from '../../../resources/managed.ts';
import type { Resources, Shown } from '../../../resources/resources.ts';
import { builder, DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE } from '../../builder.ts';
import { isSeenBy, type Kind } from '../../../resources/kind.ts';

type Page = Awaited<ReturnType<Resources['list']>>;

const KIND = { required: true, description: `One of ${KINDS.map(({ name }) => name).join(', ')}.` } as const;
const ID_HELP = "A vault's entries go by `vault/name`, and a bare name means the default vault.";

const KindType = builder.objectRef<Kind>('ResourceKind').implement({
  description: 'A kind of resource.',
  fields: (t) => ({
    name: t.exposeString('name'),
    visible: t.boolean({
      description: 'Whether the caller may see any.',
      resolve: (kind, _args, { actor }) => isSeenBy(actor, kind),
    }),
  }),
});

const ManagedType = builder.objectRef<Managed>('ManagedFrom').implement({
  description: 'The file that a resource is kept in. The next apply undoes an edit that is made elsewhere.',
  fields: (t) => ({
    source: t.exposeString('source'),
    path: t.exposeString('path'),
    commit: t.exposeString('commit', { nullable: true }),
  }),
});

const ResourceType = builder.objectRef<Shown>('ResourceFile').implement({
  description: 'A resource, as the file that `watchbill export` writes.',
  fields: (t) => ({
    kind: t.exposeString('kind'),
    id: t.exposeID('id'),
    summary: t.exposeString('summary'),
    path: t.exposeString('path'),
    text: t.exposeString('text'),
    settings: t.expose('settings', {
      type: 'JSON',
      nullable: true,
      description: "A script's description and folder.",
    }),
    managedFrom: t.expose('managed', { type: ManagedType, nullable: true }),
  }),
});

const PageInfoType = builder.objectRef<Page>('ResourcePageInfo').implement({
  description: 'Where a page of resources ends.',
  fields: (t) => ({
    hasNextPage: t.exposeBoolean('hasNextPage'),
    endCursor: t.exposeString('endCursor', { nullable: true }),
  }),
});

const PageType = builder.objectRef<Page>('ResourcePage').implement({
  description: 'Some resources of one kind, by id.',
  fields: (t) => ({
    nodes: t.expose('nodes', { type: [ResourceType] }),
    pageInfo: t.field({ type: PageInfoType, resolve: (page) => page }),
  }),
});

builder.queryFields((t) => ({
  resourceKinds: t.field({
    type: [KindType],
    description: 'The kinds of thing that can be kept in files.',
    authScopes: { may: 'enter' },
    resolve: () => KINDS,
  }),
  resources: t.field({
    type: PageType,
    description: 'All of a kind that the caller may see, but for automations that are archived or completed.',
    authScopes: { may: 'enter' },
    args: { kind: t.arg.string(KIND), first: t.arg.int(), after: t.arg.string() },
    resolve: (_root, { kind, first, after }, { services, actor }) =>
      services.resources.list(actor, kind, {
        after,
        first: Math.max(1, Math.min(first ?? DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE)),
      }),
  }),
  resource: t.field({
    type: ResourceType,
    nullable: true,
    description: 'One resource of any kind.',
    authScopes: { may: 'enter' },
    args: { kind: t.arg.string(KIND), id: t.arg.id({ required: true, description: ID_HELP }) },
    resolve: async (_root, { kind, id }, { services, actor }) =>
      (await services.resources.list(actor, kind, { ids: [id], first: 1 })).nodes[0],
  }),
}));

builder.mutationField('deleteResource', (t) =>
  t.id({
    description: 'Deletes a resource of any kind, or archives an automation.',
    authScopes: { may: 'author' },
    args: { kind: t.arg.string(KIND), id: t.arg.id({ required: true, description: ID_HELP }) },
    async resolve(_root, { kind, id }, { services, actor }) {
      await services.resources.remove(actor, kind, id);
      return id;
    },
  }),
);
