import type { Access } from '../access/access.ts';
import type { ToolRegistry } from '../agents/tool.ts';
import type { Automations, AutomationsDeps } from '../automations/automations.ts';
import type { Queue } from '../platform/jobs.ts';
import type { Resources } from '../resources/resources.ts';
import type { Ssh } from '../ssh/ssh.ts';

/** `id` names a turn, a run that has ended, a proposal whose re-run is due, or an intent whose time is up. */
export interface CopilotJob {
  task: 'turn' | 'runEnded' | 'rerun' | 'intentExpired';
  id: string;
}

export interface LowerParts extends AutomationsDeps {
  access: Access;
  ssh: Ssh;
  automations: Automations;
  resources: Resources;
  tools: ToolRegistry;
}

export interface CopilotDeps extends LowerParts {
  queue: Queue<CopilotJob>;
}
