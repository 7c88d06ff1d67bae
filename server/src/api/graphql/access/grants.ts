import { deleteGrant, type Reacher, saveGrant, whoCanReach } from '../../../access/grants.ts';
import { deleteGroup, saveGroup } from '../../../access/groups.ts';
import { Access } from '../../../platform/generated/prisma/enums.ts';
import { containing } from '../../../platform/search.ts';
import { builder } from '../../builder.ts';
import { seeking } from '../../paging.ts';
import { ETAG, EXPECTED_ETAG } from '../etag.ts';
import { PersonType } from './person.ts';

export const AccessEnum = builder.enumType('Access', {
  description: 'VIEW, RUN and EDIT are for folders, and each includes those before it. USE is for vaults.',
  values: Object.values(Access),
});

const MembershipType = builder.prismaObject('Membership', {
  description: "A person's place in a group.",
  fields: (t) => ({
    person: t.relation('person'),
    fromProvider: t.exposeBoolean('fromProvider', {
      description: 'The sign-in provider put them there, and only it takes them out.',
    }),
  }),
});

const GrantType = builder.prismaObject('Grant', {
  description: "A person's or group's right on a folder and all beneath it, or on a vault.",
  include: { folder: true },
  fields: (t) => ({
    id: t.exposeID('id'),
    person: t.relation('person', { nullable: true }),
    group: t.exposeString('groupName', { nullable: true }),
    folder: t.string({ nullable: true, description: 'Its path now.', resolve: ({ folder }) => folder?.path }),
    vault: t.exposeString('vault', { nullable: true }),
    access: t.expose('access', { type: AccessEnum }),
  }),
});

const GroupType = builder.prismaObject('Group', {
  description: 'People who share grants, and who can be named together as approvers.',
  fields: (t) => ({
    name: t.exposeString('name'),
    etag: t.exposeString('etag', ETAG),
    memberships: t.relation('memberships', {
      type: MembershipType,
      authScopes: { may: 'administer' },
      query: { orderBy: { person: { name: 'asc' } } },
    }),
  }),
});

const ReacherType = builder.objectRef<Reacher>('Reacher').implement({
  description: 'Someone who can reach a folder or vault, and why.',
  fields: (t) => ({
    person: t.expose('person', { type: PersonType }),
    access: t.expose('access', { type: AccessEnum, description: 'The most that any reason gives.' }),
    byRole: t.expose('byRole', {
      type: AccessEnum,
      nullable: true,
      description: 'What their role alone gives.',
    }),
    grants: t.expose('grants', {
      type: [GrantType],
      description: "Their own and their groups', also on the folders above.",
    }),
  }),
});

const GroupInput = builder.inputType('GroupInput', {
  description: 'A group. Letter case does not tell two names apart.',
  fields: (t) => ({
    name: t.string({ required: true }),
    members: t.idList({
      description: 'Ids or email addresses. They replace those who were added by hand; left out, they stay.',
    }),
  }),
});

const GrantInput = builder.inputType('GrantInput', {
  description: 'One of `personId` and `group`, and one of `folder` (VIEW, RUN or EDIT) and `vault` (USE).',
  fields: (t) => ({
    personId: t.id({ description: 'An id or an email address.' }),
    group: t.string(),
    folder: t.string(),
    vault: t.string(),
    access: t.field({ type: AccessEnum, required: true }),
  }),
});

builder.queryFields((t) => ({
  groups: t.prismaConnection(
    {
      type: GroupType,
      cursor: 'name',
      description: 'By name. A member sees the groups that they are in.',
      authScopes: { may: 'enter' },
      args: { search: t.arg.string({ description: 'Part of a name.' }) },
      resolve: (query, _root, { search }, { rows }) =>
        rows.group.findMany(
          seeking({ ...query, where: { name: containing(search) }, orderBy: { name: 'asc' } }),
        ),
    },
    { name: 'GroupConnection' },
    { name: 'GroupEdge' },
  ),
  grants: t.prismaConnection(
    {
      type: GrantType,
      cursor: 'id',
      description: 'Oldest first.',
      authScopes: { may: 'administer' },
      args: { personId: t.arg.id(), group: t.arg.string(), folder: t.arg.string(), vault: t.arg.string() },
      resolve: (query, _root, { personId, group, folder, vault }, { rows }) =>
        rows.grant.findMany(
          seeking({
            ...query,
            where: {
              personId: personId ?? undefined,
              groupName: group ?? undefined,
              folder: folder ? { path: folder } : undefined,
              vault: vault ?? undefined,
            },
            orderBy: { id: 'asc' },
          }),
        ),
    },
    { name: 'GrantConnection' },
    { name: 'GrantEdge' },
  ),
  whoCanReach: t.field({
    type: [ReacherType],
    description: 'Everyone who can reach a folder or a vault, by name.',
    authScopes: { may: 'administer' },
    args: { folder: t.arg.string(), vault: t.arg.string() },
    resolve: (_root, place, { actor, services }) => whoCanReach(services.db, actor, place),
  }),
}));

builder.mutationFields((t) => ({
  saveGroup: t.field({
    type: GroupType,
    description: 'Creates a group, or changes its members.',
    authScopes: { may: 'administer' },
    args: { input: t.arg({ type: GroupInput, required: true }), expectedEtag: t.arg.string(EXPECTED_ETAG) },
    resolve: (_root, { input, ...precondition }, { actor, services: { library, feed } }) =>
      library.change((tx) => saveGroup(feed, tx, actor, input, precondition)),
  }),
  deleteGroup: t.boolean({
    description: 'Deletes a group and its grants.',
    authScopes: { may: 'administer' },
    args: { name: t.arg.string({ required: true }) },
    resolve: (_root, { name }, { actor, services: { library, feed } }) =>
      library.change((tx) => deleteGroup(feed, tx, actor, name)).then(() => true),
  }),
  saveGrant: t.field({
    type: GrantType,
    description: 'Gives a right, or replaces the one that this person or group has on that folder.',
    authScopes: { may: 'administer' },
    args: { input: t.arg({ type: GrantInput, required: true }) },
    resolve: (_root, { input }, { actor, services: { library, feed } }) =>
      library.change((tx) => saveGrant(feed, tx, actor, input)),
  }),
  deleteGrant: t.boolean({
    description: 'Withdraws a right at once, also from open subscriptions.',
    authScopes: { may: 'administer' },
    args: { id: t.arg.id({ required: true }) },
    resolve: (_root, { id }, { actor, services: { library, feed } }) =>
      library.change((tx) => deleteGrant(feed, tx, actor, id)).then(() => true),
  }),
}));

export const ACCESS = {
  type: AccessEnum,
  nullable: true,
  description: 'The most that you may do with it.',
} as const;
