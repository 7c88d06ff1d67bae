import { lockLibrary } from '../access/rights.ts';
import type { Actor } from '../access/actor.ts';
import type { Store } from '../platform/database.ts';
import { AppError, notFound } from '../platform/errors.ts';
import type { Feed } from '../platform/feed.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import { folderSchema, isWithin, pathsDownTo } from '../access/folder-path.ts';

/** One kind of thing that sits in folders. */
export interface FolderContents {
  /** How many are directly in any of these folders. */
  count(tx: Store, folders: string[]): Promise<number>;
  /** Moves those directly in `from`. It is called for each folder of a tree that moves. */
  move(tx: Store, from: string, to: string, actor: Actor): Promise<void>;
}

export interface Folders {
  /** Makes the folder and those above it, if they are missing. Gives its clean path, or null for the top level. */
  ensureFolder(tx: Store, path: string | null | undefined): Promise<string | null>;
  /** Moves or renames a folder with all that is in it. If the target exists, the two are merged. */
  moveFolder(tx: Store, actor: Actor, from: string, to: string): Promise<string>;
  /** Deletes a folder that holds nothing but empty folders. */
  deleteFolder(tx: Store, path: string): Promise<void>;
  /** Higher parts add what they keep in folders. */
  folderContents: FolderContents[];
}

export async function ensureFolder(
  feed: Feed,
  tx: Store,
  written: string | null | undefined,
): Promise<string | null> {
  const folder = parseOrRefuse(folderSchema, written ?? '');
  if (!folder) return null;
  const data = pathsDownTo(folder).map((path) => ({ path }));
  const { count } = await tx.prisma.folder.createMany({ data, skipDuplicates: true });
  if (count > 0) feed.publish(tx, 'folders', folder);
  return folder;
}

export function namedFolder(written: string): string {
  return parseOrRefuse(folderSchema.refine(Boolean, 'Give the folder a name.'), written);
}

export function createFolders(feed: Feed, folderContents: FolderContents[]): Folders {
  async function treeAt(tx: Store, root: string): Promise<string[]> {
    await lockLibrary(tx);
    const tree = (await tx.prisma.folder.findMany())
      .map(({ path }) => path)
      .filter((path) => isWithin(path, root));
    if (tree.length === 0) throw notFound('folder', root);
    // Upper folders go first, so that moving a/b to a does not take what is in a/b/b along twice.
    return tree.sort((a, b) => a.length - b.length);
  }

  async function remove(tx: Store, tree: string[]): Promise<void> {
    await tx.prisma.folder.deleteMany({ where: { path: { in: tree } } });
    feed.publish(tx, 'folders', ...tree);
  }

  return {
    folderContents,
    ensureFolder: (tx, path) => ensureFolder(feed, tx, path),
    async moveFolder(tx, actor, writtenFrom, writtenTo) {
      const [from, to] = [namedFolder(writtenFrom), namedFolder(writtenTo)];
      const tree = await treeAt(tx, from);
      if (from === to) return to;
      if (isWithin(to, from)) throw new AppError('invalid_input', `"${from}" cannot be moved into itself.`);
      await remove(tx, tree);
      for (const path of tree) {
        const target = to + path.slice(from.length);
        await ensureFolder(feed, tx, target);
        for (const contents of folderContents) await contents.move(tx, path, target, actor);
      }
      return to;
    },
    async deleteFolder(tx, written) {
      const path = namedFolder(written);
      const tree = await treeAt(tx, path);
      for (const contents of folderContents) {
        if ((await contents.count(tx, tree)) === 0) continue;
        throw new AppError(
          'in_use',
          `The folder "${path}" is not empty. Move or delete what is in it first.`,
        );
      }
      await remove(tx, tree);
    },
  };
}
