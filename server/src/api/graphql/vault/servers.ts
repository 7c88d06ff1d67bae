import { parseJson } from '../../../platform/json.ts';
import { builder } from '../../builder.ts';
import { seeking } from '../../paging.ts';
import { addEntryFields, BY_NAME, FORCE, KEY_ARGS, NAME_HELP, SAVE_ARGS, SELECTOR_HELP } from './entries.ts';

import { serversMatching } from '../../../vault/selection.ts';

export const ServerType = builder.prismaObject('Server', {
  description: 'A machine that scripts run on, over SSH.',
  fields: (t) => ({
    host: t.exposeString('host'),
    port: t.exposeInt('port'),
    tags: t.exposeStringList('tags'),
    aliases: t.exposeStringList('aliases', {
      description: 'Other names, which work wherever its name does.',
    }),
    vars: t.field({
      type: 'JSON',
      description: 'Plain values, which a node that runs on it reads as `server.vars`.',
      resolve: ({ vars }) => parseJson(vars),
    }),
    facts: t.field({
      type: 'JSON',
      nullable: true,
      description: 'What a probe last found, and when (`gatheredAt`).',
      resolve: ({ facts }) => (facts === null ? null : parseJson(facts)),
    }),
    lastContactAt: t.expose('lastContactAt', {
      type: 'DateTime',
      nullable: true,
      description: 'When Watchbill was last signed in to it, to within a minute.',
    }),
    credential: t.prismaField({
      type: 'Credential',
      nullable: true,
      description: 'Used unless a node names another.',
      resolve: (query, { credentialId: id }, _args, { rows }) =>
        id === null ? null : rows.credential.findUnique({ ...query, where: { id } }),
    }),
    jumpHost: t.prismaField({
      type: 'Server',
      nullable: true,
      description: 'The server that it is reached through.',
      resolve: (query, { jumpHostId: id }, _args, { rows }) =>
        id === null ? null : rows.server.findUnique({ ...query, where: { id } }),
    }),
    hostKey: t.exposeString('hostKey', {
      nullable: true,
      description: 'The pinned fingerprint. Until there is one, no credential is sent to the server.',
    }),
  }),
});
addEntryFields('Server');

const ServerTagType = builder.objectRef<{ name: string; serverCount: number }>('ServerTag').implement({
  description: 'A tag that at least one server has.',
  fields: (t) => ({ name: t.exposeString('name'), serverCount: t.exposeInt('serverCount') }),
});

const ServerInput = builder.inputType('ServerInput', {
  description: 'When the server exists, a field that is left out stays as it is, and null clears it.',
  fields: (t) => ({
    vault: t.string({ description: '`default` when left out.' }),
    name: t.string({ required: true }),
    host: t.string({ required: true }),
    port: t.int({ description: '22 by default.' }),
    credential: t.string({
      description: 'Its default credential. A bare name is looked for in its vault first.',
    }),
    jumpHost: t.string({ description: 'The server to reach it through.' }),
    tags: t.stringList(),
    aliases: t.stringList({ description: 'Other names for it. Their letter case does not matter.' }),
    vars: t.field({
      type: 'JSON',
      description: 'An object of plain values, up to 64 KB. It replaces the old one.',
    }),
    hostKey: t.string({ description: 'A SHA256:… fingerprint or a public key line.' }),
  }),
});

builder.queryFields((t) => ({
  servers: t.prismaConnection(
    {
      description: 'Servers, by name.',
      type: ServerType,
      cursor: 'name_vault',
      authScopes: { may: 'enter' },
      args: {
        vault: t.arg.string(),
        tag: t.arg.string({ description: SELECTOR_HELP }),
        search: t.arg.string({ description: 'Part of a name or host, or a whole alias.' }),
      },
      totalCount: (_root, filter, { rows }) => rows.server.count({ where: serversMatching(filter) }),
      resolve: (query, _root, filter, { rows }) =>
        rows.server.findMany(seeking({ ...query, where: serversMatching(filter), orderBy: BY_NAME })),
    },
    { name: 'ServerConnection' },
    { name: 'ServerEdge' },
  ),
  serverTags: t.field({
    description: 'Every tag in use, by name.',
    type: [ServerTagType],
    authScopes: { may: 'enter' },
    resolve: (_root, _args, { services, actor }) => services.vault.tags(actor),
  }),
}));

builder.queryField('server', (t) =>
  t.prismaField({
    description: 'One server.',
    type: ServerType,
    nullable: true,
    authScopes: { may: 'enter' },
    args: KEY_ARGS,
    resolve: (query, _root, { vault, name }, { rows }) =>
      rows.server.findFirst({ ...query, where: { vault, name } }),
  }),
);

builder.mutationFields((t) => ({
  saveServer: t.field({
    description: 'Adds a server, or changes the one with this vault and name.',
    type: ServerType,
    authScopes: { may: 'administer' },
    args: { input: t.arg({ type: ServerInput, required: true }), ...SAVE_ARGS },
    resolve: (_root, { input, ...options }, { services, actor }) =>
      services.vault.saveServer(actor, input, options),
  }),
  renameServer: t.field({
    description:
      'Gives a server another name in its vault. Its history and trust stay, and the old name becomes an alias, so what names it goes on working.',
    type: ServerType,
    authScopes: { may: 'administer' },
    args: {
      name: t.arg.string({ required: true, description: NAME_HELP }),
      newName: t.arg.string({ required: true }),
      force: t.arg.boolean(FORCE),
    },
    resolve: (_root, { name, newName, force }, { services, actor }) =>
      services.vault.renameServer(actor, name, newName, force),
  }),
  trustHostKey: t.field({
    description: "Pins a server's host key, in place of any other.",
    type: ServerType,
    authScopes: { may: 'administer' },
    args: {
      name: t.arg.string({ required: true, description: NAME_HELP }),
      hostKey: t.arg.string({ required: true, description: 'A SHA256:… fingerprint or a public key line.' }),
    },
    resolve: (_root, { name, hostKey }, { services, actor }) =>
      services.vault.trustHostKey(actor, name, hostKey),
  }),
}));
