import type { Store } from '../platform/database.ts';
import type { Feed } from '../platform/feed.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import { folderSchema, pathsDownTo } from './folder-path.ts';
import { lockLibrary, noteRightsChanged } from './rights.ts';

/** Makes the folder and those above it, if they are missing. Gives its clean path, or null for the top level. */
export async function ensureFolder(
  feed: Feed,
  tx: Store,
  written: string | null | undefined,
): Promise<string | null> {
  const folder = parseOrRefuse(folderSchema, written ?? '');
  if (!folder) return null;
  await lockLibrary(tx);
  const data = pathsDownTo(folder).map((path) => ({ path }));
  const { count } = await tx.prisma.folder.createMany({ data, skipDuplicates: true });
  if (count > 0) await noteFoldersChanged(feed, tx, [folder]);
  return folder;
}

export async function noteFoldersChanged(feed: Feed, tx: Store, paths: string[]): Promise<void> {
  feed.publish(tx, 'folders', ...paths);
  await noteRightsChanged(feed, tx);
}
