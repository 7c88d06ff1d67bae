import type { Kind } from '../kind.ts';
import { agent } from './agent.ts';
import { automation } from './automation.ts';
import { channel } from './channel.ts';
import { grant } from './grant.ts';
import { group } from './group.ts';
import { script } from './script.ts';
import { server } from './server.ts';
import { skill } from './skill.ts';
import { variable } from './variable.ts';
import { workflow } from './workflow.ts';
import { AppError } from '../../platform/errors.ts';

/** In the order in which they are saved: each may use those before it. */
export const KINDS = [
  group,
  variable,
  server,
  script,
  skill,
  agent,
  workflow,
  channel,
  automation,
  grant,
] as Kind[];

export function kindNamed(name: string): Kind {
  const kind = KINDS.find((each) => each.name === name);
  if (!kind)
    throw new AppError(
      'invalid_input',
      `There is no kind "${name}". The kinds are ${KINDS.map((each) => each.name).join(', ')}.`,
    );
  return kind;
}
