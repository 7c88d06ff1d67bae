// What the provider's word does to a person here. Callers hold the lock on people.
import { type Actor, SYSTEM_ACTOR } from '../access/actor.ts';
import { audit } from '../access/audit.ts';
import { changesIn, listChanges, personTarget } from '../access/deeds.ts';
import { setProviderGroups } from '../access/groups.ts';
import { deleteLinksOf } from '../access/people.ts';
import type { Store } from '../platform/database.ts';
import type { Person, Suspension } from '../platform/generated/prisma/client.ts';
import type { Platform } from '../platform/platform.ts';
import type { Entitlement } from './settings.ts';

type Deps = Pick<Platform, 'feed' | 'clock'>;

const REASONS: Record<Suspension, string> = {
  REFUSED: 'the provider no longer accepts their sign-in',
  UNMAPPED: 'none of their groups at the provider is mapped',
  UNCONFIRMED: 'the provider has not confirmed them in time',
};

/**
 * A suspended person counts as revoked everywhere, so nothing runs as them. Unlike a revocation it deletes only their
 * sessions and links: a provider says the same of someone who has left as of one who merely has to sign in again.
 */
export async function suspend(
  { feed, clock }: Deps,
  tx: Store,
  person: Person,
  suspension: Suspension,
  actor: Actor = SYSTEM_ACTOR,
): Promise<void> {
  const isRevokedByAdmin = person.revokedAt && !person.suspension;
  if (isRevokedByAdmin || person.suspension === suspension) return;
  await deleteLinksOf(tx, person);
  await tx.prisma.person.update({
    where: { id: person.id },
    data: { suspension, revokedAt: person.revokedAt ?? clock.now(), sessions: { deleteMany: {} } },
  });
  await audit(tx, actor, { verb: 'suspended', ...personTarget(person), detail: REASONS[suspension] });
  feed.publish(tx, 'people', person.id);
}

/** Gives a person the role and groups that they are entitled to, and lifts any suspension. */
export async function entitle(
  deps: Deps,
  tx: Store,
  person: Person,
  entitlement: Entitlement | null,
  actor: Actor = SYSTEM_ACTOR,
): Promise<void> {
  if (!entitlement) return suspend(deps, tx, person, 'UNMAPPED', actor);
  const { role } = entitlement;
  const before = await groupsOf(tx, person);
  await setProviderGroups(deps.feed, tx, person.id, entitlement.groups);
  const detail = [
    ...changesIn(person, { role }, ['role']),
    ...listChanges('groups', before, await groupsOf(tx, person)),
  ];
  if (detail.length === 0 && !person.revokedAt) return;
  if (role !== person.role) await deleteLinksOf(tx, person);
  await tx.prisma.person.update({
    where: { id: person.id },
    data: { role, revokedAt: null, suspension: null },
  });
  await audit(tx, actor, {
    verb: person.revokedAt ? 'restored' : 'changed',
    ...personTarget(person),
    detail,
  });
  deps.feed.publish(tx, 'people', person.id);
}

async function groupsOf(tx: Store, { id }: Person): Promise<string[]> {
  return (await tx.prisma.membership.findMany({ where: { personId: id } })).map(({ groupName }) => groupName);
}
