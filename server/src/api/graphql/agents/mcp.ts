import { builder } from '../../builder.ts';
import { ETAG, EXPECTED_ETAG, FORCE } from '../etag.ts';

const McpToolType = builder.prismaObject('McpTool', {
  description: 'A tool as its MCP server last listed it.',
  fields: (t) => ({
    name: t.exposeString('name', { description: 'What agents and tool nodes call it: `server__tool`.' }),
    description: t.exposeString('description'),
    trusted: t.exposeBoolean('trusted', {
      description: 'Unless it is trusted, every call waits for approval.',
    }),
  }),
});

const McpServerType = builder.prismaObject('McpServer', {
  description: 'An MCP server whose tools are in the registry.',
  fields: (t) => ({
    name: t.exposeString('name'),
    etag: t.exposeString('etag', ETAG),
    url: t.exposeString('url'),
    hasApiKey: t.boolean({ resolve: (server) => server.sealedToken !== null }),
    refreshedAt: t.expose('refreshedAt', {
      type: 'DateTime',
      description: 'When its tools were last listed.',
    }),
    tools: t.relation('tools', { query: { orderBy: { name: 'asc' } } }),
  }),
});

const McpServerInput = builder.inputType('McpServerInput', {
  description: 'An MCP server that speaks Streamable HTTP.',
  fields: (t) => ({
    name: t.string({ required: true, description: "It prefixes its tools' names." }),
    url: t.string({ required: true }),
    apiKey: t.string({
      description: 'A bearer token. Leave it out to keep the stored one; empty text removes it.',
    }),
  }),
});

builder.queryField('mcpServers', (t) =>
  t.prismaField({
    type: [McpServerType],
    description: 'The MCP servers, by name.',
    authScopes: { may: 'administer' },
    resolve: (query, _root, _args, { rows }) =>
      rows.mcpServer.findMany({ ...query, orderBy: { name: 'asc' } }),
  }),
);

builder.mutationFields((t) => ({
  saveMcpServer: t.field({
    type: McpServerType,
    description: 'Connects to an MCP server and adds its tools. Nothing is saved if that fails.',
    authScopes: { may: 'administer' },
    args: {
      input: t.arg({ type: McpServerInput, required: true }),
      expectedEtag: t.arg.string(EXPECTED_ETAG),
      force: t.arg.boolean(FORCE),
    },
    resolve: (_root, { input, ...options }, { services, actor }) =>
      services.agents.mcpServers.save(actor, input, options),
  }),
  refreshMcpServer: t.field({
    type: McpServerType,
    description: "Lists an MCP server's tools again. New tools start untrusted.",
    authScopes: { may: 'administer' },
    args: { name: t.arg.string({ required: true }), force: t.arg.boolean(FORCE) },
    resolve: (_root, { name, force }, { services, actor }) =>
      services.agents.mcpServers.refresh(actor, name, { force }),
  }),
  deleteMcpServer: t.string({
    description: 'Deletes an MCP server whose tools nothing uses, and returns its name.',
    authScopes: { may: 'administer' },
    args: { name: t.arg.string({ required: true }) },
    resolve: (_root, { name }, { services, actor }) =>
      services.agents.mcpServers.remove(actor, name).then(() => name),
  }),
  setMcpToolTrusted: t.field({
    type: McpToolType,
    description: 'Lets one MCP tool run without approval, or takes that back.',
    authScopes: { may: 'administer' },
    args: { name: t.arg.string({ required: true }), trusted: t.arg.boolean({ required: true }) },
    resolve: (_root, { name, trusted }, { services, actor }) =>
      services.agents.mcpServers.setTrusted(actor, name, trusted),
  }),
}));
