// Notices about Watchbill itself. They belong to no automation, so they go to the default channels.
import type { Sql } from '../../platform/database.ts';
import { type Deps, timeNow } from '../deps.ts';
import { messageOf, NO_SUBJECT } from './message.ts';
import { type NewNotice, postNotices } from './post.ts';
import { sendMessage } from './sending.ts';

export type Announcement = Pick<NewNotice, 'key' | 'kind' | 'title' | 'body' | 'incident' | 'ends'>;

export interface Announcements {
  /** Once for each key. Call it last in `tx`. */
  post(tx: Sql, announcement: Announcement): Promise<void>;
  /** For when the database takes no writes: one try at each channel, and nothing in the inbox. */
  sendUnstored(announcement: Announcement): Promise<void>;
}

export function createAnnouncements(deps: Deps): Announcements {
  const { db, clock, config } = deps;
  return {
    post: async (tx, announcement) =>
      postNotices(deps, tx, [{ ...announcement, ...NO_SUBJECT }], await timeNow(tx, clock)),
    async sendUnstored({ key, incident, ends, ...text }) {
      const message = messageOf(config, {
        ...text,
        ...NO_SUBJECT,
        id: key,
        servers: [],
        incident: incident ?? ends?.[0] ?? null,
        createdAt: clock.now(),
      });
      const channels = await db.prisma.channel.findMany({ where: { isDefault: true } });
      await Promise.all(channels.map((channel) => sendMessage(deps, channel, message)));
    },
  };
}
