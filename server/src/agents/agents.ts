import type { Platform } from '../platform/platform.ts';
import type { Keyring } from '../vault/keyring.ts';
import type { Vault } from '../vault/vault.ts';
import { type AgentStore, createAgentStore } from './agent-store.ts';
import type { EquippedAgent } from './agent-turn.ts';
import { createMcpServers, type McpServers } from './mcp/mcp-servers.ts';
import { createModelKeys, type ModelKeys } from './model/model-keys.ts';
import { type AllowList, createAllowList } from './outgoing/allow-list.ts';
import { createEmail, type Email } from './outgoing/email.ts';
import { createOutgoingHttp, type OutgoingHttp } from './outgoing/http.ts';
import { createSkills, type Skills } from './skills.ts';
import type { Tool, ToolRegistry } from './tool.ts';
import { askUserTool } from './tools/ask-user.ts';
import { failTool } from './tools/fail.ts';
import { hostStatsTool } from './tools/host-stats.ts';
import { createHttpRequestTool } from './tools/http-request.ts';
import { createSendEmailTool } from './tools/send-email.ts';
import { setTool } from './tools/set.ts';
import { sleepTool } from './tools/sleep.ts';

export interface Agents extends AgentStore {
  /** Looks up what an agent needs in a run of this person's. */
  equip(agentId: string, ownerId: string, extraSkills?: string[]): Promise<EquippedAgent>;
  /** Whether any of its tools can do something that is unsafe to repeat. */
  hasOutsideEffect(agentId: string): Promise<boolean>;
  skills: Skills;
  mcpServers: McpServers;
  modelKeys: ModelKeys;
  allowList: AllowList;
  http: OutgoingHttp;
  email: Email;
  /** The general tools. */
  tools: Tool[];
  close(): Promise<void>;
}

export async function createAgents(
  deps: Platform & { keyring: Keyring; tools: ToolRegistry; vault: Vault },
): Promise<Agents> {
  const { db, tools: registry } = deps;
  const allowList = createAllowList(deps);
  const http = createOutgoingHttp({ ...deps, allowList });
  const email = createEmail(deps);
  const store = createAgentStore(deps);
  const skills = createSkills(deps);
  const modelKeys = createModelKeys({ ...deps, http });
  const mcpServers = createMcpServers({ ...deps, http });
  registry.extendWith(mcpServers.source);

  return {
    ...store,
    async equip(agentId, ownerId, extraSkills = []) {
      const agent = await store.get(db, agentId);
      const [model, tools, itsSkills] = await Promise.all([
        modelKeys.resolve(ownerId, agent),
        Promise.all(agent.tools.map((name) => registry.get(name))),
        skills.getMany(db, [...new Set([...agent.skills, ...extraSkills])]),
      ]);
      return { agent, model, tools, skills: itsSkills };
    },
    async hasOutsideEffect(agentId) {
      const { tools: names } = await store.get(db, agentId);
      const tools = await Promise.all(names.map((name) => registry.find(name)));
      return tools.some((tool) => tool && (tool.effectDependsOnArguments || !tool.isRepeatable({})));
    },
    skills,
    modelKeys,
    mcpServers,
    allowList,
    http,
    email,
    tools: generalTools(http, email),
    close: http.close,
  };
}

export function generalTools(http: OutgoingHttp, email: Email): Tool[] {
  return [
    setTool,
    sleepTool,
    failTool,
    createHttpRequestTool(http),
    createSendEmailTool(email),
    hostStatsTool,
    askUserTool,
  ];
}
