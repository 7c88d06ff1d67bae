import { v7 as uuid } from 'uuid';
import { z } from 'zod';
import type { Store } from '../platform/database.ts';
import { notFound } from '../platform/errors.ts';
import { type Precondition, refuseIfChanged } from '../platform/etag.ts';
import type { Feed } from '../platform/feed.ts';
import type { Group } from '../platform/generated/prisma/client.ts';
import { storableText } from '../platform/json.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import { type Actor, OWNER_ACTOR } from './actor.ts';
import { audit } from './audit.ts';
import { someOf } from './deeds.ts';
import { demand } from './policy.ts';
import { lockLibrary, noteRightsChanged } from './rights.ts';

/** With no @, so that a list of approvers can hold groups and addresses side by side. */
export const groupNameSchema = z
  .string()
  .trim()
  .normalize()
  .regex(/^[^\p{C}@]{1,100}$/u, 'Use 1 to 100 characters on one line, with no @.');

export const groupInputSchema = z.strictObject({
  name: groupNameSchema,
  members: z.array(z.string().trim()).max(10_000).nullish().describe('Ids or email addresses.'),
});

export type GroupInput = z.input<typeof groupInputSchema>;

/** Whatever its letter case. */
export async function findGroup(store: Store, name: string): Promise<Group | undefined> {
  const [group] = await store.query<Group>('SELECT * FROM person_group WHERE lower(name) = lower($1)', [
    storableText(name.trim().normalize()),
  ]);
  return group;
}

/** People who are on the team now, by id or address. Throws `not_found` for the first who is not. */
export async function findPeople(
  store: Store,
  references: string[],
): Promise<{ id: string; email: string }[]> {
  const keys = references.map((reference) => storableText(reference.trim().toLowerCase()));
  const people = await store.query<{ id: string; email: string }>(
    'SELECT id, email FROM person WHERE (id = ANY($1) OR email = ANY($1)) AND revoked_at IS NULL AND id <> $2',
    [keys, OWNER_ACTOR.id],
  );
  const known = new Set(people.flatMap(({ id, email }) => [id, email]));
  const unknown = references.find((_, index) => !known.has(keys[index] ?? ''));
  if (unknown !== undefined) throw notFound('person', unknown);
  return people;
}

/** `members` replaces those who were added by hand. Those whom the sign-in provider put there stay. */
export async function saveGroup(
  feed: Feed,
  tx: Store,
  actor: Actor,
  input: GroupInput,
  precondition?: Precondition,
): Promise<Group> {
  demand(actor, 'administer');
  const { members, ...wanted } = parseOrRefuse(groupInputSchema, input);
  await lockLibrary(tx);
  const old = await findGroup(tx, wanted.name);
  refuseIfChanged(`group "${wanted.name}"`, old?.etag, precondition);
  const { name } = old ?? (await tx.prisma.group.create({ data: wanted }));
  const present = await tx.prisma.membership.findMany({
    where: { groupName: name },
    include: { person: true },
  });
  const people = members ? await findPeople(tx, members) : present.map(({ person }) => person);
  const [before, after] = [new Set(present.map((it) => it.personId)), new Set(people.map(({ id }) => id))];
  const added = people.filter(({ id }) => !before.has(id));
  const removed = present.filter((it) => !it.fromProvider && !after.has(it.personId)).map((it) => it.person);
  await tx.prisma.membership.createMany({ data: added.map(({ id }) => ({ groupName: name, personId: id })) });
  await tx.prisma.membership.deleteMany({
    where: { groupName: name, personId: { in: removed.map(({ id }) => id) } },
  });
  const detail = Object.entries({ added, removed })
    .filter(([, changed]) => changed.length > 0)
    .map(([verb, changed]) => `${verb} ${someOf(changed.map(({ email }) => email))}`)
    .join('; ');
  await audit(tx, actor, { verb: old ? 'changed' : 'created', kind: 'group', target: name, detail });
  if (old && !detail) return old;
  await noteRightsChanged(feed, tx);
  return tx.prisma.group.update({ where: { name }, data: { etag: uuid() } });
}

/** Its grants go with it. */
export async function deleteGroup(feed: Feed, tx: Store, actor: Actor, name: string): Promise<void> {
  demand(actor, 'administer');
  await lockLibrary(tx);
  const group = await findGroup(tx, name);
  if (!group) throw notFound('group', name);
  await tx.prisma.group.delete({ where: { name: group.name } });
  await audit(tx, actor, { verb: 'deleted', kind: 'group', target: group.name });
  await noteRightsChanged(feed, tx);
}

/** Makes these the groups that the sign-in provider has put a person in, creating any that are missing. */
export async function setProviderGroups(
  feed: Feed,
  tx: Store,
  personId: string,
  names: string[],
): Promise<void> {
  const present = await tx.prisma.membership.findMany({ where: { personId } });
  const wanted = new Map(names.map((name) => [name.toLowerCase(), parseOrRefuse(groupNameSchema, name)]));
  const left = present.filter((it) => !wanted.delete(it.groupName.toLowerCase()) && it.fromProvider);
  if (wanted.size === 0 && left.length === 0) return;
  await noteRightsChanged(feed, tx);
  await tx.prisma.membership.deleteMany({
    where: { personId, groupName: { in: left.map((it) => it.groupName) } },
  });
  for (const name of wanted.values()) {
    const group = (await findGroup(tx, name)) ?? (await tx.prisma.group.create({ data: { name } }));
    await tx.prisma.membership.createMany({
      data: { groupName: group.name, personId, fromProvider: true },
      skipDuplicates: true,
    });
  }
}

/** Someone who is invited back starts with nothing. */
export async function forgetRightsOf(feed: Feed, tx: Store, personId: string): Promise<void> {
  await noteRightsChanged(feed, tx);
  await tx.prisma.membership.deleteMany({ where: { personId } });
  await tx.prisma.grant.deleteMany({ where: { personId } });
}
