import type { Access } from '../access/access.ts';
import type { Agents } from '../agents/agents.ts';
import type { ToolRegistry } from '../agents/tool.ts';
import type { Automations } from '../automations/automations.ts';
import type { Copilot } from '../copilot/copilot.ts';
import type { Health } from '../health/health.ts';
import type { Library } from '../library/library.ts';
import type { Commands } from '../platform/commands.ts';
import type { Platform } from '../platform/platform.ts';
import type { Holds } from '../restoring/hold.ts';
import type { Runs } from '../runs/runs.ts';
import type { SignOn } from '../sign-on/sign-on.ts';
import type { Ssh } from '../ssh/ssh.ts';
import type { Keyring } from '../vault/keyring.ts';
import type { Vault } from '../vault/vault.ts';
import type { Resources } from '../resources/resources.ts';

/** The wired parts, as the API is handed them. */
export interface Services extends Platform {
  access: Access;
  keyring: Keyring;
  commands: Commands;
  vault: Vault;
  ssh: Ssh;
  tools: ToolRegistry;
  agents: Agents;
  library: Library;
  runs: Runs;
  automations: Automations;
  resources: Resources;
  copilot: Copilot;
  health: Health;
  holds: Holds;
  signOn: SignOn;
}
