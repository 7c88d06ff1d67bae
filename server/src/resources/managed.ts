// What applies have noted of the resources in their files: enough to see drift, and to know what may be pruned.
import type { ManagedResource } from '../platform/generated/prisma/client.ts';
import type { Kind, Scope, Source, Stored, Wanted } from './kind.ts';
import { may, mayIn } from '../access/policy.ts';
import type { Sql } from '../platform/database.ts';
import { storableText } from '../platform/json.ts';

export type Managed = ManagedResource;

interface Applied extends Pick<Wanted, 'kind' | 'id' | 'file'> {
  effect: string;
  before: Stored | undefined;
  saved?: Stored;
  managed?: Managed;
  note?: string;
}

/** Those of these sources, and those of the wanted ones whichever source they had. */
export async function readManaged(
  sql: Sql,
  sources: Source[],
  wanted: { kind: Kind; id: string }[],
): Promise<Managed[]> {
  if (sources.length === 0) return [];
  return sql.query(
    `SELECT * FROM managed_resource WHERE source = ANY($1::text[])
     UNION SELECT managed_resource.* FROM unnest($2::text[], $3::text[]) AS wanted(kind, id) JOIN managed_resource USING (kind, id)
     ORDER BY kind, id`,
    [
      sources.map(({ name }) => name),
      wanted.map(({ kind }) => kind.name),
      wanted.map(({ id }) => storableText(id)),
    ],
  );
}

export async function recordManaged(
  { store, actor, feed }: Scope,
  changes: Applied[],
  prune: boolean,
): Promise<void> {
  // Or someone could mark, and later have pruned, what they may only see.
  const own = changes.filter(({ saved, before }) => {
    const { folder } = saved ?? before ?? {};
    return folder === undefined ? may(actor, 'administer') : mayIn(actor, 'EDIT', folder);
  });
  const rows = own.flatMap(({ kind, id, file, before, saved, managed }): Managed | [] => {
    const now = saved ?? before;
    if (!file?.source || !now) return [];
    const isOurs = !before || managed?.birth === (before.birth ?? before.etag);
    const row = {
      kind: kind.name,
      id,
      source: file.source.name,
      path: file.path,
      etag: now.etag,
      birth: isOurs ? (now.birth ?? now.etag) : null,
    };
    const isAsNoted = Object.entries(row).every(
      ([field, value]) => managed?.[field as keyof Managed] === value,
    );
    return isAsNoted ? [] : { ...row, commit: file.source.commit ?? null };
  });
  // An archived automation keeps its note, so that it is still ours if its file comes back.
  const released = own.filter(({ effect, kind, managed, before }) =>
    effect === 'DELETE'
      ? kind.name !== 'automation'
      : effect === 'LEFT' && prune && managed?.birth !== (before?.birth ?? before?.etag),
  );
  if (rows.length + released.length === 0) return;
  await store.query(
    'DELETE FROM managed_resource WHERE (kind, id) IN (SELECT * FROM unnest($1::text[], $2::text[]))',
    [
      [...rows.map(({ kind }) => kind), ...released.map(({ kind }) => kind.name)],
      [...rows, ...released].map(({ id }) => id),
    ],
  );
  await store.prisma.managedResource.createMany({ data: rows });
  feed.publish(store, 'settings', 'managed');
}
