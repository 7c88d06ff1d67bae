import type { FolderContents } from '../library/folders.ts';
import type { Feed } from '../platform/feed.ts';
import { TOPICS } from './deps.ts';

/** Lets the library move and count the automations in its folders. A folder's move makes no revision. */
export function automationsInFolders(feed: Feed): FolderContents {
  return {
    count: (tx, folders) => tx.prisma.automation.count({ where: { folder: { in: folders } } }),
    async move(tx, from, to) {
      const moved = await tx.query<{ id: string }>(
        `UPDATE automation SET folder = $2, changes = changes + 1
         WHERE id IN (SELECT id FROM automation WHERE folder = $1 ORDER BY id FOR NO KEY UPDATE) RETURNING id`,
        [from, to],
      );
      feed.publish(tx, TOPICS.automations, ...moved.map(({ id }) => id));
    },
  };
}
