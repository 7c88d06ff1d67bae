import { demandOn } from '../access/visible-rows.ts';
import { lockLibrary } from '../access/rights.ts';
import {
  demandEdit,
  demandReach,
  demandUnused,
  granteeIdOf,
  seenBy,
  takeOverAutomations,
} from '../access/reach.ts';
import { visibleVaults } from '../access/policy.ts';
import { ensureFolder } from '../access/folders.ts';
import { folderSchema } from '../access/folder-path.ts';
import { changesIn } from '../access/deeds.ts';
import { audit } from '../access/audit.ts';
import type { Actor } from '../access/actor.ts';
import { z } from 'zod';
import type { Store } from '../platform/database.ts';
import { AppError, notFound } from '../platform/errors.ts';
import { type Precondition, refuseIfChanged } from '../platform/etag.ts';
import type { Agent } from '../platform/generated/prisma/client.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import type { Platform } from '../platform/platform.ts';
import { recordUsage, type Resource, type ResourceKind } from '../platform/usage.ts';
import type { Vault } from '../vault/vault.ts';
import { idField, lineField, namesField, proseField } from './fields.ts';
import { SHARED } from './model/model-keys.ts';
import type { ToolRegistry } from './tool.ts';

const DEFAULT_AGENT = 'default';
const MAX_TOOLS = 128;

export const agentInput = z.object({
  id: idField,
  name: lineField.nullish(),
  systemPrompt: proseField.nullish(),
  modelKey: lineField.nullish(),
  model: lineField.nullish(),
  tools: namesField
    .refine(
      (tools) => tools.length <= MAX_TOOLS,
      `An agent has at most ${MAX_TOOLS} tools, since OpenAI refuses a request with more. Remove some.`,
    )
    .nullish(),
  skills: namesField.nullish(),
  scripts: namesField.nullish(),
  servers: namesField.nullish(),
  folder: folderSchema.nullish(),
});

type AgentInput = z.input<typeof agentInput>;

export interface AgentStore {
  exists(agentId: string, store?: Store): Promise<boolean>;
  /** Throws `not_found`. */
  get(store: Store, id: string): Promise<Agent>;
  /** Creates or replaces it. Only a folder that is left out stays as it is. */
  save(tx: Store, actor: Actor, input: AgentInput, precondition?: Precondition): Promise<Agent>;
  remove(tx: Store, actor: Actor, id: string): Promise<void>;
}

export function createAgentStore({
  db,
  feed,
  tools,
  vault,
}: Platform & { tools: ToolRegistry; vault: Vault }): AgentStore {
  async function get({ prisma }: Store, id: string): Promise<Agent> {
    const agent = await prisma.agent.findUnique({ where: { id } });
    if (!agent) throw notFound('agent', id);
    return agent;
  }

  async function isPresent(tx: Store, { kind, id }: Resource): Promise<boolean> {
    if (kind === 'tool') return (await tools.find(id, tx)) !== undefined;
    if (kind === 'skill') return (await tx.prisma.skill.count({ where: { id } })) > 0;
    if (kind === 'model key')
      return (await tx.prisma.modelKey.count({ where: { owner: SHARED, name: id } })) > 0;
    if (kind === 'script') return (await tx.prisma.script.count({ where: { id } })) > 0;
    // Servers were found when their names were qualified.
    return true;
  }

  return {
    get,
    exists: async (id, { prisma } = db) => (await prisma.agent.count({ where: { id } })) > 0,

    async save(tx, actor, input, precondition) {
      const { id, ...wanted } = parseOrRefuse(agentInput, input);
      await lockLibrary(tx);
      await demandEdit(tx, actor, { kind: 'agent', id }, wanted.folder);
      const old = await tx.prisma.agent.findUnique({ where: { id } });
      refuseIfChanged(`agent "${id}"`, old?.etag, precondition);
      // Stored in full, so that a namesake added to another vault later is not granted by accident.
      const servers = new Set<string>();
      for (const name of wanted.servers ?? [])
        servers.add(await vault.qualify('server', name, tx, visibleVaults(actor)));
      const agent = {
        id,
        name: wanted.name ?? id,
        systemPrompt: wanted.systemPrompt ?? '',
        modelKey: wanted.modelKey ?? null,
        model: wanted.model ?? null,
        tools: wanted.tools ?? [],
        skills: wanted.skills ?? [],
        scripts: wanted.scripts ?? [],
        servers: [...servers],
        folder: wanted.folder === undefined ? undefined : await ensureFolder(feed, tx, wanted.folder),
        granteeId: granteeIdOf(actor),
      };
      const used = resourcesOf(agent);
      const problems: string[] = [];
      for (const resource of used) {
        const kind = resource.kind === 'model key' ? 'shared model key' : resource.kind;
        const isHidden = (await seenBy(tx, actor, [resource])).length === 0;
        if (isHidden || !(await isPresent(tx, resource))) problems.push(notFound(kind, resource.id).message);
      }
      if (problems.length > 0) throw new AppError('invalid_input', problems.join('\n'));
      await demandReach(tx, actor, used);
      await recordUsage(tx, { kind: 'agent', id }, used);
      feed.publish(tx, 'agents', id);
      const saved = await tx.prisma.agent.upsert({ where: { id }, create: agent, update: agent });
      const work = changesIn(
        old,
        saved,
        ['modelKey', 'model', 'tools', 'skills', 'scripts', 'servers'],
        ['systemPrompt'],
      );
      if (work.length > 0) await takeOverAutomations(feed, tx, actor, { kind: 'agent', id });
      const detail = [...changesIn(old, saved, ['folder']), ...work];
      await audit(tx, actor, { verb: old ? 'changed' : 'created', kind: 'agent', target: saved, detail });
      return saved;
    },

    async remove(tx, actor, id) {
      await lockLibrary(tx);
      await demandOn(tx, actor, 'EDIT', { kind: 'agent', id });
      if (id === DEFAULT_AGENT)
        throw new AppError('in_use', 'The default agent can be edited but not deleted.');
      await audit(tx, actor, { verb: 'deleted', kind: 'agent', target: await get(tx, id) });
      await demandUnused(tx, actor, { kind: 'agent', id });
      await recordUsage(tx, { kind: 'agent', id }, []);
      await tx.prisma.agent.deleteMany({ where: { id } });
      feed.publish(tx, 'agents', id);
    },
  };
}

export function resourcesOf(agent: Omit<Agent, 'etag' | 'folder' | 'granteeId'>): Resource[] {
  const of = (kind: ResourceKind, ids: string[]): Resource[] => ids.map((id) => ({ kind, id }));
  return [
    ...of('model key', agent.modelKey ? [agent.modelKey] : []),
    ...of('tool', agent.tools),
    ...of('skill', agent.skills),
    ...of('script', agent.scripts),
    ...of('server', agent.servers),
  ];
}
