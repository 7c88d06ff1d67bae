import type { Access } from '../access/access.ts';
import type { Agents } from '../agents/agents.ts';
import type { Tool } from '../agents/tool.ts';
import type { Library } from '../library/library.ts';
import type { Background } from '../platform/background.ts';
import type { Commands } from '../platform/commands.ts';
import type { Platform } from '../platform/platform.ts';
import type { EarlierTurn } from '../runs/node-kind.ts';
import type { RunListener, Runs } from '../runs/runs.ts';
import type { Keyring } from '../vault/keyring.ts';
import type { Vault } from '../vault/vault.ts';

export interface Automations {
  earlierTurns(occurrenceId: string): Promise<EarlierTurn[]>;
  /** Fills a new store from `--config`, or with the starter. The root calls it once all parts are wired. */
  firstBoot(): Promise<void>;
  runListener: RunListener;
  tools: Tool[];
  background: Background[];
}

export interface AutomationsDeps extends Platform {
  access: Access;
  keyring: Keyring;
  commands: Commands;
  vault: Vault;
  agents: Agents;
  library: Library;
  runs: Runs;
}

export async function createAutomations(_deps: AutomationsDeps): Promise<Automations> {
  return {
    earlierTurns: async () => [],
    firstBoot: async () => {},
    runListener: {},
    tools: [],
    background: [],
  };
}
