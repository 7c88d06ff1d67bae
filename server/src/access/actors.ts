import type { Sql } from '../platform/database.ts';
import type { Actor } from './actor.ts';
import { createRightsCache, SELECT_RIGHTS_STAMP, readRights } from './rights.ts';
import { createBatcher } from '../platform/batcher.ts';

/** People as they stand now, for work that goes on without a request of theirs. */
export interface Actors {
  /** Null once their access has ended. */
  actorOf(personId: string): Promise<Actor | null>;
  rightsOf: ReturnType<typeof createRightsCache>;
}

export function createActors(sql: Sql): Actors {
  const rightsOf = createRightsCache(sql);
  const lookUp = createBatcher(async (ids: string[]) => {
    const rows = await sql.query<Pick<Actor, 'id' | 'name' | 'role'> & { stamp: string | null }>(
      `SELECT id, name, role, (${SELECT_RIGHTS_STAMP}) AS stamp FROM person WHERE id = ANY($1) AND revoked_at IS NULL`,
      [[...new Set(ids)]],
    );
    const byId = new Map(rows.map((row) => [row.id, row]));
    return ids.map((id) => byId.get(id) ?? null);
  });
  return {
    rightsOf,
    async actorOf(personId) {
      const found = await lookUp(personId);
      if (!found) return null;
      const { stamp, ...person } = found;
      return { ...person, rights: await rightsOf(personId, stamp) };
    },
  };
}

/** Like `actorOf`, for use inside a transaction, which must not wait for a second connection. One who has left has no rights. */
export async function readActor(sql: Sql, id: string): Promise<Actor> {
  const [person] = await sql.query<Actor>(
    'SELECT id, name, role FROM person WHERE id = $1 AND revoked_at IS NULL',
    [id],
  );
  return person ? { ...person, rights: await readRights(sql, id) } : { id, name: '', role: 'MEMBER' };
}
