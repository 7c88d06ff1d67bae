import type { Store } from './database.ts';
import { AppError } from './errors.ts';
import { reachOf, type Resource } from './usage.ts';

/** What a change does to something that may be in use. */
export interface Harm {
  resource: Resource;
  /** A sentence, such as "The tool x is gone." */
  why: string;
}

const MOST_NAMED = 10;

/** Throws `would_break`, naming each active or paused automation that uses a harmed thing at any depth. */
export async function refuseIfBreaking(tx: Store, harms: Harm[], force?: boolean | null): Promise<void> {
  if (force) return;
  const reasons = new Map<string, string>();
  for (const { resource, why } of harms) {
    for (const { kind, id } of await reachOf(tx, [resource]))
      if (kind === 'automation' && !reasons.has(id)) reasons.set(id, why);
  }
  const live = await tx.prisma.automation.findMany({
    where: { id: { in: [...reasons.keys()] }, state: { in: ['ACTIVE', 'PAUSED'] } },
    select: { id: true, title: true },
    orderBy: [{ title: 'asc' }, { id: 'asc' }],
  });
  if (live.length === 0) return;
  const automations = live.map(({ id, title }) => ({ id, title, message: reasons.get(id) }));
  const lines = automations.slice(0, MOST_NAMED).map(({ title, message }) => `${title}: ${message}`);
  if (live.length > MOST_NAMED) lines.push(`And ${live.length - MOST_NAMED} more.`);
  const message = ['This would break live automations. Edit them first, or send `force: true`.', ...lines];
  throw new AppError('would_break', message.join('\n'), { automations });
}
