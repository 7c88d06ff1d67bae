import { v7 as uuid } from 'uuid';
import { z } from 'zod';
import type { Store } from '../platform/database.ts';
import { notFound } from '../platform/errors.ts';
import type { Feed } from '../platform/feed.ts';
import type { Grant, Person, Prisma } from '../platform/generated/prisma/client.ts';
import { Access } from '../platform/generated/prisma/enums.ts';
import { storableText } from '../platform/json.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import { type Actor, OWNER_ACTOR } from './actor.ts';
import { audit } from './audit.ts';
import { folderSchema, pathsDownTo } from './folder-path.ts';
import { findGroup, findPeople } from './groups.ts';
import { accessTo, demand, mayUse } from './policy.ts';
import { lockLibrary, noteRightsChanged } from './rights.ts';

export const grantInputSchema = z
  .strictObject({
    personId: z.string().nullish().describe("A person's id or email address."),
    group: z.string().nullish(),
    folder: folderSchema
      .refine(Boolean, 'Name a folder. To give access to everything, give a role.')
      .nullish(),
    vault: z.string().trim().nullish(),
    access: z.enum(Access),
  })
  .refine(({ personId, group }) => !personId !== !group, 'Give either `personId` or `group`.')
  .refine(({ folder, vault }) => !folder !== !vault, 'Give either `folder` or `vault`.')
  .refine(
    ({ vault, access }) => !vault === (access !== 'USE'),
    'A folder takes VIEW, RUN or EDIT, and a vault takes USE.',
  );

export type GrantInput = z.input<typeof grantInputSchema>;

export type GrantWithFolder = Prisma.GrantGetPayload<{ include: { folder: true } }>;

const WITH_NAMES = { person: true, folder: true } as const;

function inWords({
  person,
  groupName,
  folder,
  vault,
  access,
}: Prisma.GrantGetPayload<{ include: typeof WITH_NAMES }>) {
  return {
    kind: folder ? 'folder' : 'vault',
    target: folder?.path ?? vault ?? '',
    detail: `${access.toLowerCase()} for ${person?.email ?? `the group "${groupName}"`}`,
  };
}

/** A person or group has one grant on a folder, so a second replaces the first. */
export async function saveGrant(
  feed: Feed,
  tx: Store,
  actor: Actor,
  input: GrantInput,
): Promise<GrantWithFolder> {
  demand(actor, 'administer');
  const { access, ...wanted } = parseOrRefuse(grantInputSchema, input);
  await lockLibrary(tx);
  const [person] = wanted.personId ? await findPeople(tx, [wanted.personId]) : [];
  const group = wanted.group ? await findGroup(tx, wanted.group) : undefined;
  if (wanted.group && !group) throw notFound('group', wanted.group);
  const { folderId, vault } = await findPlace(tx, wanted);
  const key = { personId: person?.id ?? null, groupName: group?.name ?? null, folderId, vault };
  const id = (await tx.prisma.grant.findFirst({ where: key }))?.id ?? uuid();
  const grant = await tx.prisma.grant.upsert({
    where: { id },
    create: { id, ...key, access },
    update: { access },
    include: WITH_NAMES,
  });
  await audit(tx, actor, { verb: 'granted a right on', ...inWords(grant) });
  await noteRightsChanged(feed, tx);
  return grant;
}

export async function deleteGrant(feed: Feed, tx: Store, actor: Actor, id: string): Promise<void> {
  demand(actor, 'administer');
  await lockLibrary(tx);
  const grant = await tx.prisma.grant.findUnique({ where: { id: storableText(id) }, include: WITH_NAMES });
  if (!grant) throw notFound('grant', id);
  await tx.prisma.grant.delete({ where: { id } });
  await audit(tx, actor, { verb: 'withdrew a right on', ...inWords(grant) });
  await noteRightsChanged(feed, tx);
}

/** A folder's path or a vault's name. */
interface GrantTarget {
  folder?: string | null;
  vault?: string | null;
}

async function findPlace(
  { prisma }: Store,
  { folder, vault }: GrantTarget,
): Promise<Pick<Grant, 'folderId' | 'vault'>> {
  if (folder) {
    const found = await prisma.folder.findUnique({ where: { path: folder } });
    if (!found) throw notFound('folder', folder);
    return { folderId: found.id, vault: null };
  }
  const found = await prisma.vault.findUnique({ where: { name: storableText(vault ?? '') } });
  if (!found) throw notFound('vault', vault ?? '');
  return { folderId: null, vault: found.name };
}

/** One person's way to a folder or vault. */
export interface Reacher {
  person: Person;
  /** The most that any of their reasons gives. */
  access: Access;
  /** What their role alone gives. */
  byRole: Access | null;
  /** Their own and their groups', also on the folders above. */
  grants: GrantWithFolder[];
}

/** Everyone who can reach a folder or vault, and why, by name. */
export async function whoCanReach(store: Store, actor: Actor, place: GrantTarget): Promise<Reacher[]> {
  demand(actor, 'administer');
  const folder = parseOrRefuse(folderSchema, place.folder ?? '');
  const { vault } = await findPlace(store, { ...place, folder });
  const grants = await store.prisma.grant.findMany({
    where: vault ? { vault } : { folder: { path: { in: pathsDownTo(folder) } } },
    include: { folder: true },
  });
  const byHolder = Map.groupBy(grants, ({ personId, groupName }) => personId ?? `group ${groupName}`);
  const people = await store.prisma.person.findMany({
    where: { revokedAt: null, id: { not: OWNER_ACTOR.id } },
    include: { memberships: true },
    orderBy: [{ name: 'asc' }, { id: 'asc' }],
  });
  return people.flatMap(({ memberships, ...person }) => {
    const holders = [person.id, ...memberships.map(({ groupName }) => `group ${groupName}`)];
    const held = holders.flatMap((holder) => byHolder.get(holder) ?? []);
    const byRole = vault && mayUse(person, vault) ? 'USE' : accessTo(person, null);
    const access = Object.values(Access).findLast(
      (level) => level === byRole || held.some((grant) => grant.access === level),
    );
    return access ? [{ person, access, byRole, grants: held }] : [];
  });
}
