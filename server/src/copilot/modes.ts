import { demand } from '../access/policy.ts';
import type { Actor } from '../access/actor.ts';
import { AppError } from '../platform/errors.ts';
import type { ThreadMode } from '../platform/generated/prisma/enums.ts';
import type { CopilotDeps } from './deps.ts';

/** Each mode adds tools to the one before. */
const MODES: readonly ThreadMode[] = ['RESEARCH', 'GENERATION', 'EXECUTION'];

export function modeAllows(mode: ThreadMode, needed: ThreadMode): boolean {
  return MODES.indexOf(mode) >= MODES.indexOf(needed);
}

export function modeName(mode: ThreadMode): string {
  return mode.charAt(0) + mode.slice(1).toLowerCase();
}

/** Checked on entering a mode and again on every turn, since roles and keys come and go. */
export async function requireMode({ agents }: CopilotDeps, actor: Actor, mode: ThreadMode): Promise<void> {
  if (mode !== 'RESEARCH') demand(actor, 'act');
  if (mode === 'EXECUTION' && !(await agents.modelKeys.hasOwn(actor.id))) {
    throw new AppError(
      'execution_requires_byo',
      'Execution mode needs your own model key. Add one under Settings → Model keys, or choose another mode.',
    );
  }
}

export async function modesOpenTo(deps: CopilotDeps, actor: Actor): Promise<ThreadMode[]> {
  const open: ThreadMode[] = [];
  for (const mode of MODES) {
    try {
      await requireMode(deps, actor, mode);
      open.push(mode);
    } catch (error) {
      if (!(error instanceof AppError)) throw error;
    }
  }
  return open;
}
