import type { Background } from '../platform/background.ts';
import type { Platform } from '../platform/platform.ts';
import type { Keyring } from '../vault/keyring.ts';
import type { Tool, ToolRegistry } from './tool.ts';
import { failTool } from './tools/fail.ts';
import { setTool } from './tools/set.ts';
import { sleepTool } from './tools/sleep.ts';

export interface Agents {
  exists(agentId: string): Promise<boolean>;
  /** The general tools. */
  tools: Tool[];
  background: Background[];
  close(): Promise<void>;
}

export async function createAgents(
  _deps: Platform & { keyring: Keyring; tools: ToolRegistry },
): Promise<Agents> {
  return {
    exists: async (id) => id === 'default',
    tools: [setTool, sleepTool, failTool],
    background: [],
    close: async () => {},
  };
}
