import type { ToolRegistry } from '../agents/tool.ts';
import type { Automations, AutomationsDeps } from '../automations/automations.ts';
import type { Background } from '../platform/background.ts';
import type { RunListener } from '../runs/runs.ts';

export interface Copilot {
  runListener: RunListener;
  background: Background[];
}

export async function createCopilot(
  _deps: AutomationsDeps & { automations: Automations; tools: ToolRegistry },
): Promise<Copilot> {
  return { runListener: {}, background: [] };
}
