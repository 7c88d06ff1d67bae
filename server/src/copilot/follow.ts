import type { Actor } from '../access/actor.ts';
import { notFound } from '../platform/errors.ts';
import type { Thread, ThreadEntry } from '../platform/generated/prisma/client.ts';
import type { Platform } from '../platform/platform.ts';
import { stoppable } from '../platform/stoppable.ts';
import { THREAD_CONTENT } from './thread-change.ts';

export interface ThreadUpdate {
  /** Pass it as `after` to go on from here. */
  revision: number;
  thread: Thread;
  /** Those added or changed since the last update, in the order in which they are shown. */
  entries: ThreadEntry[];
}

export type FollowThread = (
  actor: Actor,
  threadId: string,
  after: number | null,
) => Promise<AsyncIterableIterator<ThreadUpdate>>;

/** A long thread is replayed this many revisions at a time. */
const REVISIONS_PER_UPDATE = 2000;

/** Updates are read from the database when the subscriber is ready, so a slow one skips states and holds no memory. */
export function createFollowThread({ db, feed }: Platform): FollowThread {
  return async (actor, id, after) => {
    const read = () => db.prisma.thread.findFirst({ where: { id, ownerId: actor.id } });
    const start = await read();
    if (!start) throw notFound('thread', id);

    return stoppable(async function* (signal) {
      let seen = Math.max(0, Math.min(after ?? start.revision, start.revision));
      let isFirst = true;
      for await (const _hint of feed.watch(THREAD_CONTENT, id, signal)) {
        const thread = await read();
        if (!thread) return;
        while (isFirst || seen < thread.revision) {
          const revision = Math.min(thread.revision, seen + REVISIONS_PER_UPDATE);
          const isLast = revision === thread.revision;
          const entries = await db.prisma.threadEntry.findMany({
            // An entry that has changed again since the thread was read is sent now, and once more next time.
            where: { threadId: id, revision: { gt: seen, lte: isLast ? undefined : revision } },
            orderBy: [{ position: 'asc' }, { id: 'asc' }],
          });
          yield { revision, thread, entries };
          seen = revision;
          isFirst = false;
        }
      }
    });
  };
}
