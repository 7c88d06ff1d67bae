import type { Store, Sql } from './database.ts';
import { AppError } from './errors.ts';

export type ResourceKind =
  | 'workflow'
  | 'script'
  | 'vault'
  | 'server'
  | 'credential'
  | 'secret'
  | 'variable'
  | 'agent'
  | 'skill'
  | 'tool'
  | 'model key'
  | 'automation'
  | 'channel';

/** A vault's entries go by `vault/name`; the rest by id. */
export interface Resource {
  kind: ResourceKind;
  id: string;
}

/** Replaces the list of what `user` depends on. Pass an empty list when deleting it. */
export async function recordUsage(tx: Store, user: Resource, used: Resource[]): Promise<void> {
  const owner = { userKind: user.kind, userId: user.id };
  await tx.prisma.usage.deleteMany({ where: owner });
  await tx.prisma.usage.createMany({
    data: used.map(({ kind, id }) => ({ ...owner, usedKind: kind, usedId: id })),
    skipDuplicates: true,
  });
}

export async function usersOf(tx: Store, used: Resource): Promise<Resource[]> {
  const rows = await tx.prisma.usage.findMany({
    where: { usedKind: used.kind, usedId: used.id },
    orderBy: [{ userKind: 'asc' }, { userId: 'asc' }],
  });
  return rows.map((row) => ({ kind: row.userKind as ResourceKind, id: row.userId }));
}

/** All that `user` depends on, directly or through others. The walk enters neither `except` nor an automation, which only lends its workspace. */
export function usedThrough(tx: Sql, user: Resource, except?: Resource): Promise<Resource[]> {
  return tx.query(
    `WITH RECURSIVE reached (kind, id) AS (
       SELECT used_kind, used_id FROM usage WHERE user_kind = $1 AND user_id = $2
       UNION
       SELECT used_kind, used_id FROM reached JOIN usage ON user_kind = kind AND user_id = id
       WHERE kind <> 'automation' AND (kind, id) IS DISTINCT FROM ($3::text, $4::text)
     )
     SELECT kind, id FROM reached ORDER BY kind, id`,
    [user.kind, user.id, except?.kind ?? null, except?.id ?? null],
  );
}

/** These things themselves, and all that uses them through any depth of agents and subgraphs. */
export function reachOf(tx: Store, resources: Resource[]): Promise<Resource[]> {
  return tx.query<Resource>(
    `WITH RECURSIVE reached (kind, id) AS (
       SELECT * FROM unnest($1::text[], $2::text[])
       UNION
       SELECT user_kind, user_id FROM usage JOIN reached ON (used_kind, used_id) = (kind, id)
       WHERE kind <> 'automation'
     )
     SELECT kind, id FROM reached`,
    [resources.map(({ kind }) => kind), resources.map(({ id }) => id)],
  );
}

export async function refuseIfUsed(tx: Store, used: Resource): Promise<void> {
  const users = await usersOf(tx, used);
  if (users.length > 0) throw inUse(used, users);
}

export function inUse(used: Resource, users: Resource[]): AppError {
  const list = users.map(({ kind, id }) => `${kind} "${id}"`).join(', ');
  return new AppError('in_use', `The ${used.kind} "${used.id}" is used by ${list}. Remove it there first.`, {
    users,
  });
}
