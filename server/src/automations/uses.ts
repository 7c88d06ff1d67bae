import { secretReferenceIn } from '../library/templates.ts';
import type { Store } from '../platform/database.ts';
import { notFound } from '../platform/errors.ts';
import { asText } from '../platform/json.ts';
import type { Resource } from '../platform/usage.ts';
import type { Definition } from './definition.ts';
import type { Deps } from './deps.ts';
import { listenerOf } from './trigger.ts';
import { SYSTEM_ACTOR, type Actor } from '../access/actor.ts';
import { usableVaults } from '../access/policy.ts';

/** What an automation depends on. Each must exist, and then cannot be deleted. */
export async function usesOf(
  { agents, library, vault }: Deps,
  store: Store,
  actor: Actor,
  id: string,
  definition: Definition,
): Promise<Resource[]> {
  const { workflowId, workflowVersion: version, trigger, channels, workspace, inputs } = definition;
  const uses: Resource[] = workflowId === null ? [] : [{ kind: 'workflow', id: workflowId }];
  // The workflow itself holds on only to what its current version uses.
  const pinned =
    workflowId &&
    version &&
    (await store.prisma.workflowVersion.findFirst({ where: { workflowId, version } }));
  if (pinned) uses.push(...(await library.validate(SYSTEM_ACTOR, pinned.document, {}, store)).uses);
  const listener = listenerOf(trigger);
  const skillIds = [...definition.skills, ...(listener?.source === 'SKILL' ? [listener.to] : [])];
  for (const skill of await agents.skills.getMany(store, skillIds))
    uses.push({ kind: 'skill', id: skill.id });
  for (const channel of channels ?? []) {
    if (!(await store.prisma.channel.count({ where: { id: channel } }))) throw notFound('channel', channel);
    uses.push({ kind: 'channel', id: channel });
  }
  if (workspace && workspace !== id) uses.push({ kind: 'automation', id: workspace });
  for (const secret of Object.values(inputs).flatMap((value) => secretReferenceIn(asText(value)) ?? []))
    uses.push({ kind: 'secret', id: await vault.qualify('secret', secret, store, usableVaults(actor)) });
  return uses;
}
