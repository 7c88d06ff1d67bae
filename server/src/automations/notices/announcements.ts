// Notices about Watchbill itself. They belong to no automation, so they go to the default channels.
import type { Sql } from '../../platform/database.ts';
import { type Deps, timeNow } from '../deps.ts';
import { recipientsOf } from './channels.ts';
import { type NewNotice, postNotices } from './post.ts';
import { sendMessage } from './sending.ts';

export type Announcement = Pick<NewNotice, 'key' | 'kind' | 'title' | 'body'>;

export interface Announcements {
  /** Once for each key. Call it last in `tx`. */
  post(tx: Sql, announcement: Announcement): Promise<void>;
  /** For when the database takes no writes: one try at each channel, and nothing in the inbox. */
  sendUnstored(announcement: Announcement): Promise<void>;
}

const NO_SUBJECT = { automationId: null, occurrenceId: null, runId: null };

export function createAnnouncements(deps: Deps): Announcements {
  const { db, clock } = deps;
  return {
    post: async (tx, announcement) =>
      postNotices(deps, tx, [{ ...announcement, ...NO_SUBJECT }], await timeNow(tx, clock)),
    async sendUnstored({ key, ...text }) {
      const message = { ...text, ...NO_SUBJECT, id: key, createdAt: clock.now() };
      const channels = await db.prisma.channel.findMany({ where: { isDefault: true } });
      await Promise.all(
        channels.map((channel) => sendMessage(deps, channel, recipientsOf(channel), message)),
      );
    },
  };
}
