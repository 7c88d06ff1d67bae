import { parseJson, storableText } from '../../../platform/json.ts';
import { inAnyOf } from '../../../platform/search.ts';
import type { ServerTest, UntrustedHostKey } from '../../../ssh/test-server.ts';
import { builder, FailureType } from '../../builder.ts';
import { seeking } from '../../paging.ts';
import { addEntryFields, BY_NAME, inVault, KEY_ARGS, NAME_HELP, SAVE_ARGS } from './entries.ts';

const ServerType = builder.prismaObject('Server', {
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
    credential: t.relation('credential', {
      nullable: true,
      description: 'Used unless a node names another.',
    }),
    jumpHost: t.relation('jumpHost', {
      nullable: true,
      description: 'The server that it is reached through.',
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

const UntrustedHostKeyType = builder.objectRef<UntrustedHostKey>('UntrustedHostKey').implement({
  description: 'A host key that is not the pinned one. Check it, then pass `publicKey` to `trustHostKey`.',
  fields: (t) => ({
    server: t.exposeString('server', { description: 'The tested server or one of its jump hosts.' }),
    type: t.exposeString('type'),
    fingerprint: t.exposeString('fingerprint'),
    publicKey: t.exposeString('publicKey'),
    pinnedFingerprint: t.exposeString('pinnedFingerprint', {
      nullable: true,
      description: 'Set when the key has changed.',
    }),
  }),
});

const ServerTestType = builder.objectRef<ServerTest>('ServerTest').implement({
  description: 'What came of connecting to a server, signing in and running a script.',
  fields: (t) => ({
    ok: t.exposeBoolean('ok'),
    error: t.expose('error', { type: FailureType, nullable: true }),
    fingerprint: t.exposeString('fingerprint', {
      nullable: true,
      description: "The tested server's host key.",
    }),
    untrustedKey: t.expose('untrustedKey', { type: UntrustedHostKeyType, nullable: true }),
    system: t.exposeString('system', { nullable: true, description: 'What `uname -sr` printed.' }),
  }),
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
      authScopes: { may: 'observe' },
      args: {
        vault: t.arg.string(),
        tag: t.arg.string(),
        search: t.arg.string({ description: 'Part of a name or host.' }),
      },
      resolve: (query, _root, { vault, tag, search }, { services }) =>
        services.db.prisma.server.findMany(
          seeking({
            ...query,
            where: {
              ...inVault(vault),
              tags: tag ? { has: storableText(tag) } : undefined,
              OR: inAnyOf(['name', 'host'], search),
            },
            orderBy: BY_NAME,
          }),
        ),
    },
    { name: 'ServerConnection' },
    { name: 'ServerEdge' },
  ),
  serverTags: t.field({
    description: 'Every tag in use, by name.',
    type: [ServerTagType],
    authScopes: { may: 'observe' },
    resolve: (_root, _args, { services }) => services.vault.tags(),
  }),
}));

builder.queryField('server', (t) =>
  t.prismaField({
    description: 'One server.',
    type: ServerType,
    nullable: true,
    authScopes: { may: 'observe' },
    args: KEY_ARGS,
    resolve: (query, _root, { vault, name }, { services }) =>
      services.db.prisma.server.findFirst({ ...query, where: { vault, name } }),
  }),
);

builder.mutationFields((t) => ({
  saveServer: t.field({
    description: 'Adds a server, or changes the one with this vault and name.',
    type: ServerType,
    authScopes: { may: 'administer' },
    args: { input: t.arg({ type: ServerInput, required: true }), ...SAVE_ARGS },
    resolve: (_root, { input, ...options }, { services }) => services.vault.saveServer(input, options),
  }),
  testServer: t.field({
    description: 'Reads the host key and, only if it is the pinned one, signs in and runs `uname`.',
    type: ServerTestType,
    authScopes: { may: 'operate' },
    args: {
      name: t.arg.string({ required: true, description: NAME_HELP }),
      credential: t.arg.string({ description: "In place of the server's own." }),
    },
    resolve: (_root, { name, credential }, { services }) => services.ssh.test(name, credential ?? undefined),
  }),
  trustHostKey: t.field({
    description: "Pins a server's host key, in place of any other.",
    type: ServerType,
    authScopes: { may: 'administer' },
    args: {
      name: t.arg.string({ required: true, description: NAME_HELP }),
      hostKey: t.arg.string({ required: true, description: 'A SHA256:… fingerprint or a public key line.' }),
    },
    resolve: (_root, { name, hostKey }, { services }) => services.vault.trustHostKey(name, hostKey),
  }),
}));
