import { LRUCache } from 'lru-cache';
import { v7 as uuid } from 'uuid';
import { z } from 'zod';
import type { Sql } from '../platform/database.ts';
import type { Feed } from '../platform/feed.ts';
import { defineSetting } from '../platform/settings.ts';
import { takeTurns } from '../platform/take-turns.ts';
import { pathsDownTo } from './folder-path.ts';

/** Each includes those before it. */
export const FOLDER_ACCESSES = ['VIEW', 'RUN', 'EDIT'] as const;
export type FolderAccess = (typeof FOLDER_ACCESSES)[number];

/** What a person's grants and groups come to. Only `policy.ts` and `visible-rows.ts` look inside. */
export interface Rights {
  groups: readonly string[];
  vaults: readonly string[];
  /** By path: each granted folder, and all beneath it. */
  folders: ReadonlyMap<string, { id: string; access: FolderAccess }>;
}

export const NO_RIGHTS: Rights = { groups: [], vaults: [], folders: new Map() };

/** Replaced by every change to a grant, a group or a folder, so that rights which were read under it still hold. */
const stamp = defineSetting('rights stamp', z.string(), '');
export const SELECT_RIGHTS_STAMP = `SELECT value #>> '{}' FROM setting WHERE name = 'rights stamp'`;

/**
 * Changes to the library, its folders and their grants take turns. Otherwise two saves that are each valid could
 * together make a cycle, a workflow could start to use a script while that is being deleted, or a save could be
 * checked against a folder that is moving.
 */
export async function lockLibrary(tx: Sql): Promise<void> {
  await takeTurns(tx, 'watchbill library');
}

export async function noteRightsChanged(feed: Feed, tx: Sql): Promise<void> {
  await lockLibrary(tx);
  await stamp.write(tx, uuid());
  feed.publish(tx, 'rights', 'changed');
}

export async function readRights(sql: Sql, personId: string): Promise<Rights> {
  // One statement, so that no move of a folder comes between its grants and the tree.
  const [row] = await sql.query<{
    groups: string[];
    vaults: string[];
    granted: [path: string, access: FolderAccess][];
    tree: [path: string, id: string][];
  }>(
    `WITH member_of AS (SELECT group_name FROM membership WHERE person_id = $1),
     held AS (
       SELECT * FROM access_grant WHERE person_id = $1
       UNION ALL SELECT access_grant.* FROM access_grant JOIN member_of USING (group_name)
     )
     SELECT ARRAY(SELECT group_name FROM member_of ORDER BY 1) AS groups,
       ARRAY(SELECT DISTINCT vault FROM held WHERE vault IS NOT NULL ORDER BY 1) AS vaults,
       to_json(ARRAY(
         SELECT ARRAY[path, access::text] FROM held JOIN folder ON folder.id = folder_id ORDER BY access
       )) AS granted,
       to_json(ARRAY(
         SELECT ARRAY[path, id] FROM folder WHERE EXISTS (SELECT FROM held WHERE folder_id IS NOT NULL)
       )) AS tree`,
    [personId],
  );
  if (!row) return NO_RIGHTS;
  // In rising order, so the highest of a folder's grants is the one that stays.
  const granted = new Map(row.granted);
  const folders = new Map<string, { id: string; access: FolderAccess }>();
  for (const [path, id] of row.tree) {
    const above = pathsDownTo(path).map((step) => granted.get(step));
    const access = FOLDER_ACCESSES.findLast((level) => above.includes(level));
    if (access) folders.set(path, { id, access });
  }
  return { groups: row.groups, vaults: row.vaults, folders };
}

/** Reads a person's rights once for each stamp. Every request reads the stamp, so nothing stale is ever used. */
export function createRightsCache(sql: Sql): (personId: string, stamp: string | null) => Promise<Rights> {
  const cache = new LRUCache<string, Rights, string>({
    maxSize: 500_000,
    sizeCalculation: ({ folders }) => 10 + folders.size,
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context: personId }) => readRights(sql, personId),
  });
  return (personId, stamp) => cache.forceFetch(`${stamp} ${personId}`, { context: personId });
}
