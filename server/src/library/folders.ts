import type { Actor } from '../access/actor.ts';
import { audit } from '../access/audit.ts';
import { folderSchema, isWithin } from '../access/folder-path.ts';
import { ensureFolder, noteFoldersChanged } from '../access/folders.ts';
import { demandIn, mayIn } from '../access/policy.ts';
import { demandMove } from '../access/reach.ts';
import { lockLibrary } from '../access/rights.ts';
import { FILED_KINDS, type Filed } from '../access/visible-rows.ts';
import type { Store } from '../platform/database.ts';
import { AppError, notFound } from '../platform/errors.ts';
import type { Folder } from '../platform/generated/prisma/client.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import type { Platform } from '../platform/platform.ts';
import { refileWorkflow } from './filing.ts';

export interface Folders {
  /** Makes the folder and those above it, if they are missing. Gives its clean path. */
  createFolder(tx: Store, actor: Actor, path: string): Promise<string>;
  /** Moves or renames a folder with all that is in it, and its grants. If the target exists, the two are merged. */
  moveFolder(tx: Store, actor: Actor, from: string, to: string): Promise<string>;
  /** Deletes a folder that holds nothing but empty folders. */
  deleteFolder(tx: Store, actor: Actor, path: string): Promise<void>;
}

function namedFolder(written: string): string {
  return parseOrRefuse(folderSchema.refine(Boolean, 'Give the folder a name.'), written);
}

const parentOf = (path: string) => path.replace(/\/?[^/]*$/, '');

export function createFolders(deps: Pick<Platform, 'feed' | 'clock'>): Folders {
  const { feed } = deps;

  /** Upper folders come first, so that moving a/b to a does not take what is in a/b/b along twice. */
  async function treeToEdit(tx: Store, actor: Actor, root: string): Promise<Folder[]> {
    await lockLibrary(tx);
    const tree = (await tx.prisma.folder.findMany()).filter(({ path }) => isWithin(path, root));
    if (tree.length === 0 || !mayIn(actor, 'VIEW', root)) throw notFound('folder', root);
    demandIn(actor, 'EDIT', root);
    return tree.sort((a, b) => a.path.length - b.path.length);
  }

  function contentsOf(tx: Store, folders: Folder[]): Promise<Filed[]> {
    return tx.query(
      FILED_KINDS.map((kind) => `SELECT '${kind}' AS kind, id FROM ${kind} WHERE folder = ANY($1)`).join(
        ' UNION ALL ',
      ),
      [folders.map(({ path }) => path)],
    );
  }

  /** Its runs go to the `heir`. Its grants cannot, since they would then cover more than they were given for. */
  async function remove(tx: Store, { id, path }: Folder, heir: Folder | null): Promise<void> {
    if (await tx.prisma.grant.count({ where: { folderId: id } })) {
      const message = `The folder "${path}" has grants, so it cannot be deleted or merged. An admin must withdraw them first.`;
      throw new AppError('in_use', message);
    }
    await tx.query(
      'UPDATE run SET filed_under = $2 WHERE id IN (SELECT id FROM run WHERE filed_under = $1 ORDER BY id FOR NO KEY UPDATE)',
      [id, heir?.id ?? null],
    );
    await tx.prisma.folder.delete({ where: { id } });
  }

  /** A workflow's folder is part of its document. For the rest it is only a column, and a move makes no revision. */
  async function moveContents(tx: Store, actor: Actor, from: string, to: string): Promise<void> {
    for (const workflow of await tx.prisma.workflow.findMany({ where: { folder: from } }))
      await refileWorkflow(deps, tx, actor, workflow, to);
    for (const [table, topic, also = ''] of [
      ['script', 'scripts'],
      ['agent', 'agents'],
      ['skill', 'agents'],
      ['automation', 'automations', ', changes = changes + 1'],
    ] as const) {
      const moved = await tx.query<{ id: string }>(
        `UPDATE ${table} SET folder = $2${also}
         WHERE id IN (SELECT id FROM ${table} WHERE folder = $1 ORDER BY id FOR NO KEY UPDATE) RETURNING id`,
        [from, to],
      );
      feed.publish(tx, topic, ...moved.map(({ id }) => id));
    }
  }

  return {
    async createFolder(tx, actor, written) {
      const path = namedFolder(written);
      demandIn(actor, 'EDIT', path);
      await ensureFolder(feed, tx, path);
      await audit(tx, actor, { verb: 'created', kind: 'folder', target: path });
      return path;
    },

    async moveFolder(tx, actor, writtenFrom, writtenTo) {
      const [from, to] = [namedFolder(writtenFrom), namedFolder(writtenTo)];
      const tree = await treeToEdit(tx, actor, from);
      if (from === to) return to;
      if (isWithin(to, from)) throw new AppError('invalid_input', `"${from}" cannot be moved into itself.`);
      demandIn(actor, 'EDIT', to);
      await demandMove(tx, actor, await contentsOf(tx, tree));
      await ensureFolder(feed, tx, parentOf(to));
      const moves = tree.map((folder) => ({ folder, target: to + folder.path.slice(from.length) }));
      // Runs are locked before automations everywhere, so every folder moves before any of their contents.
      for (const { folder, target } of moves) {
        const namesake = await tx.prisma.folder.findUnique({ where: { path: target } });
        if (namesake) await remove(tx, folder, namesake);
        else await tx.prisma.folder.update({ where: { id: folder.id }, data: { path: target } });
      }
      for (const { folder, target } of moves) await moveContents(tx, actor, folder.path, target);
      await noteFoldersChanged(feed, tx, [from, to]);
      await audit(tx, actor, { verb: 'moved', kind: 'folder', target: from, detail: `to ${to}` });
      return to;
    },

    async deleteFolder(tx, actor, written) {
      const path = namedFolder(written);
      const tree = await treeToEdit(tx, actor, path);
      if ((await contentsOf(tx, tree)).length > 0)
        throw new AppError(
          'in_use',
          `The folder "${path}" is not empty. Move or delete what is in it first.`,
        );
      const parent = await tx.prisma.folder.findUnique({ where: { path: parentOf(path) } });
      for (const folder of tree) await remove(tx, folder, parent);
      await noteFoldersChanged(feed, tx, [path]);
      await audit(tx, actor, { verb: 'deleted', kind: 'folder', target: path });
    },
  };
}
