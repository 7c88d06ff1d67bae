import { parseDefinition } from './definition.ts';
import type { Store } from '../platform/database.ts';
import { reachOf, type Resource } from '../platform/usage.ts';
import type { Actor } from '../access/actor.ts';
import { filedWith } from '../access/visible-rows.ts';

/** The ids of the active and paused automations whose next run would use a changed version. */
export async function automationsAffectedBy(
  store: Store,
  actor: Actor,
  edits: Resource[],
): Promise<string[]> {
  const reach = await reachOf(store, edits);
  const automations = await store.prisma.automation.findMany({
    where: {
      id: { in: reach.filter(({ kind }) => kind === 'automation').map(({ id }) => id) },
      state: { in: ['ACTIVE', 'PAUSED'] },
      ...filedWith(actor, 'VIEW'),
    },
    select: { id: true, workflowId: true, definition: true },
  });
  // A pin holds the workflow's own version, but not those of its scripts and subgraphs.
  const isShielded = ({ workflowId, definition }: (typeof automations)[number]) =>
    parseDefinition(definition).workflowVersion !== null &&
    edits.every(({ kind, id }) => kind === 'workflow' && id === workflowId);
  return automations.filter((automation) => !isShielded(automation)).map(({ id }) => id);
}
