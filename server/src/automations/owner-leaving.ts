// An automation outlives the person who made it. Only their personal model key goes with them.
import { SHARED } from '../agents/model/model-keys.ts';
import type { Store } from '../platform/database.ts';
import { usedThrough } from '../platform/usage.ts';
import { parseDefinition } from './definition.ts';
import type { BrokenAutomation } from './input-fit.ts';

/** The person's active and paused automations that have an agent which answers with their own model key. */
export async function automationsBrokenByRemoval(
  store: Store,
  personId: string,
): Promise<BrokenAutomation[]> {
  const { prisma } = store;
  const defaultKeyOf = (owner: string) => prisma.modelKey.findFirst({ where: { owner, isDefault: true } });
  const own = await defaultKeyOf(personId);
  if (!own) return [];
  const shared = await defaultKeyOf(SHARED);
  const outcome = shared
    ? `It will use the shared key "${shared.name}" instead.`
    : 'It will fail until there is a default shared key.';
  const keyless = await prisma.agent.findMany({ where: { modelKey: null }, select: { id: true } });
  const automations = await prisma.automation.findMany({
    where: { ownerId: personId, state: { in: ['ACTIVE', 'PAUSED'] } },
    select: { id: true, title: true, definition: true },
    orderBy: [{ title: 'asc' }, { id: 'asc' }],
  });

  const broken: BrokenAutomation[] = [];
  for (const { id, title, definition } of automations) {
    const { workflowId, workflowVersion } = parseDefinition(definition);
    if (workflowId === null) continue;
    // What a pinned version uses is recorded on the automation, and the workflow's own uses are of its current one.
    const except = workflowVersion === null ? undefined : ({ kind: 'workflow', id: workflowId } as const);
    const used = await usedThrough(store, { kind: 'automation', id }, except);
    const agent = used.find((it) => it.kind === 'agent' && keyless.some((agent) => agent.id === it.id));
    if (agent)
      broken.push({
        id,
        title,
        message: `The agent "${agent.id}" uses their personal model key. ${outcome}`,
      });
  }
  return broken;
}
