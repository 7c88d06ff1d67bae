import type { Background } from '../platform/background.ts';
import type { Platform } from '../platform/platform.ts';
import type { Keyring } from '../vault/keyring.ts';
import { type AgentStore, createAgentStore } from './agent-store.ts';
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
  skills: Skills;
  modelKeys: ModelKeys;
  allowList: AllowList;
  http: OutgoingHttp;
  email: Email;
  /** The general tools. */
  tools: Tool[];
  background: Background[];
  close(): Promise<void>;
}

export async function createAgents(
  deps: Platform & { keyring: Keyring; tools: ToolRegistry },
): Promise<Agents> {
  const allowList = createAllowList(deps);
  const http = createOutgoingHttp({ ...deps, allowList });
  const email = createEmail(deps);
  return {
    ...createAgentStore(deps),
    skills: createSkills(deps),
    modelKeys: createModelKeys({ ...deps, http }),
    allowList,
    http,
    email,
    tools: [
      setTool,
      sleepTool,
      failTool,
      createHttpRequestTool(http),
      createSendEmailTool(email),
      hostStatsTool,
      askUserTool,
    ],
    background: [],
    close: http.close,
  };
}
