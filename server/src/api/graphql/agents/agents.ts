import { jsonSchemaOf } from '../../../agents/executor.ts';
import type { Tool } from '../../../agents/tool.ts';
import { inAnyOf } from '../../../platform/search.ts';
import { builder } from '../../builder.ts';
import { seeking } from '../../paging.ts';
import { ETAG, EXPECTED_ETAG } from '../etag.ts';
import { FOLDER, FOLDER_INPUT } from '../library/shared.ts';

const AgentType = builder.prismaObject('Agent', {
  description: 'A system prompt with a model, tools and skills. `default` always exists.',
  fields: (t) => ({
    id: t.exposeID('id'),
    etag: t.exposeString('etag', ETAG),
    name: t.exposeString('name'),
    folder: t.exposeString('folder', FOLDER),
    systemPrompt: t.exposeString('systemPrompt'),
    modelKey: t.exposeString('modelKey', {
      nullable: true,
      description: "A shared key's name. Without one: the run owner's own key, else the default shared key.",
    }),
    model: t.exposeString('model', { nullable: true, description: "Replaces the key's model." }),
    tools: t.exposeStringList('tools'),
    skills: t.exposeStringList('skills'),
    scripts: t.exposeStringList('scripts', { description: 'The scripts that `run_script` may run.' }),
    servers: t.exposeStringList('servers', {
      description: 'The servers that `run_script` may reach, as `vault/name`.',
    }),
  }),
});

const SkillType = builder.prismaObject('Skill', {
  description: 'Named instructions for agents.',
  fields: (t) => ({
    id: t.exposeID('id'),
    etag: t.exposeString('etag', ETAG),
    name: t.exposeString('name'),
    folder: t.exposeString('folder', FOLDER),
    instructions: t.exposeString('instructions'),
    emits: t.exposeStringList('emits', { description: 'The event types that firing it emits.' }),
  }),
});

const ToolType = builder.objectRef<Tool>('Tool').implement({
  description: 'Something that a tool node or an agent can call.',
  fields: (t) => ({
    name: t.exposeString('name'),
    description: t.exposeString('description'),
    parameters: t.field({
      type: 'JSON',
      description: 'The JSON Schema of its arguments.',
      resolve: jsonSchemaOf,
    }),
    mcpServer: t.exposeString('mcpServer', { nullable: true, description: 'Null for a built-in tool.' }),
    alwaysAsks: t.boolean({
      description: 'Whether every call waits for approval.',
      resolve: (tool) => tool.alwaysAsks ?? false,
    }),
  }),
});

const AgentInput = builder.inputType('AgentInput', {
  description: 'A whole agent. Fields that are left out become empty.',
  fields: (t) => ({
    id: t.id({ required: true }),
    name: t.string(),
    folder: t.string(FOLDER_INPUT),
    systemPrompt: t.string(),
    modelKey: t.string(),
    model: t.string(),
    tools: t.stringList(),
    skills: t.stringList(),
    scripts: t.stringList(),
    servers: t.stringList(),
  }),
});

const SkillInput = builder.inputType('SkillInput', {
  description: 'A whole skill.',
  fields: (t) => ({
    id: t.id({ required: true }),
    name: t.string(),
    folder: t.string(FOLDER_INPUT),
    instructions: t.string({ required: true }),
    emits: t.stringList(),
  }),
});

builder.queryFields((t) => ({
  agent: t.field({
    type: AgentType,
    nullable: true,
    description: 'One agent.',
    authScopes: { may: 'enter' },
    args: { id: t.arg.id({ required: true }) },
    resolve: (_root, { id }, { rows }) => rows.agent.findUnique({ where: { id } }),
  }),
  agents: t.prismaConnection(
    {
      type: AgentType,
      cursor: 'id',
      description: 'The agents, by id.',
      authScopes: { may: 'enter' },
      args: { search: t.arg.string({ description: 'Part of an id or name.' }) },
      resolve: (query, _root, { search }, { rows }) =>
        rows.agent.findMany(
          seeking({ ...query, where: { OR: inAnyOf(['id', 'name'], search) }, orderBy: { id: 'asc' } }),
        ),
    },
    { name: 'AgentConnection' },
    { name: 'AgentEdge' },
  ),
  skill: t.field({
    type: SkillType,
    nullable: true,
    description: 'One skill.',
    authScopes: { may: 'enter' },
    args: { id: t.arg.id({ required: true }) },
    resolve: (_root, { id }, { rows }) => rows.skill.findUnique({ where: { id } }),
  }),
  skills: t.prismaConnection(
    {
      type: SkillType,
      cursor: 'id',
      description: 'The skills, by id.',
      authScopes: { may: 'enter' },
      resolve: (query, _root, _args, { rows }) =>
        rows.skill.findMany(seeking({ ...query, orderBy: { id: 'asc' } })),
    },
    { name: 'SkillConnection' },
    { name: 'SkillEdge' },
  ),
  tools: t.field({
    type: [ToolType],
    description: 'The built-in tools, then those of MCP servers, which a member does not see.',
    authScopes: { may: 'enter' },
    resolve: (_root, _args, { services, actor }) => services.tools.listFor(actor),
  }),
}));

builder.mutationFields((t) => ({
  saveAgent: t.field({
    type: AgentType,
    description: 'Creates or replaces an agent.',
    authScopes: { may: 'author' },
    args: { input: t.arg({ type: AgentInput, required: true }), expectedEtag: t.arg.string(EXPECTED_ETAG) },
    resolve: (_root, { input, ...precondition }, { actor, services: { library, agents } }) =>
      library.change((tx) => agents.save(tx, actor, input, precondition)),
  }),
  deleteAgent: t.id({
    description: 'Deletes an agent that nothing uses, and returns its id.',
    authScopes: { may: 'author' },
    args: { id: t.arg.id({ required: true }) },
    resolve: (_root, { id }, { actor, services: { library, agents } }) =>
      library.change((tx) => agents.remove(tx, actor, id)).then(() => id),
  }),
  saveSkill: t.field({
    type: SkillType,
    description: 'Creates or replaces a skill.',
    authScopes: { may: 'author' },
    args: { input: t.arg({ type: SkillInput, required: true }), expectedEtag: t.arg.string(EXPECTED_ETAG) },
    resolve: (_root, { input, ...precondition }, { actor, services: { library, agents } }) =>
      library.change((tx) => agents.skills.save(tx, actor, input, precondition)),
  }),
  deleteSkill: t.id({
    description: 'Deletes a skill that nothing uses, and returns its id.',
    authScopes: { may: 'author' },
    args: { id: t.arg.id({ required: true }) },
    resolve: (_root, { id }, { actor, services: { library, agents } }) =>
      library.change((tx) => agents.skills.remove(tx, actor, id)).then(() => id),
  }),
}));
