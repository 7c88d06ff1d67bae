import { createBatcher } from '../../platform/batcher.ts';
import type { Notice } from '../../platform/generated/prisma/client.ts';
import type { Platform } from '../../platform/platform.ts';
import { stoppable } from '../../platform/stoppable.ts';
import { TOPICS } from '../deps.ts';

/** Notices are shared by the team, and whether one was seen is private to each person. */
export interface Inbox {
  /** Of all notices, or of one automation's. It stops counting at 100. */
  unseenCount(personId: string, automationId?: string): Promise<number>;
  hasSeen(personId: string, noticeId: number): Promise<boolean>;
  /** These notices, or else all that there are now, of one automation or of any. */
  markSeen(personId: string, which: { ids?: string[]; automationId?: string }): Promise<void>;
  /** Each notice from now on, once and in order. */
  follow(): Promise<AsyncIterableIterator<Notice>>;
}

const MAX_COUNT = 100;
const PAGE_SIZE = 100;

/** The newest notice that `asked.person` has marked, among all or among those of `automation`. */
const markOf = (automation: string) => `(
  SELECT coalesce(max(seen_through), 0) FROM inbox_mark
  WHERE person_id = asked.person AND automation_id IN ('', ${automation}))`;

/** A wait that has been answered needs nobody any more. */
const NEEDS_A_LOOK = `NOT EXISTS (SELECT FROM notice_seen WHERE notice_id = notice.id AND person_id = asked.person)
  AND (notice.wait_id IS NULL OR EXISTS (SELECT FROM wait WHERE wait.id = notice.wait_id AND closed_at IS NULL))`;
const UNSEEN = `notice.id > ${markOf('notice.automation_id')} AND ${NEEDS_A_LOOK}`;

export function createInbox({ db, feed }: Platform): Inbox {
  /** Answers the same question for many pairs of a person and a subject, in one statement. */
  const batched = <Answer>(answer: string) =>
    createBatcher<[person: string, subject: string], Answer>(async (pairs) => {
      const rows = await db.query<{ answer: Answer }>(
        `SELECT (${answer}) AS answer
         FROM unnest($1::text[], $2::text[]) WITH ORDINALITY AS asked(person, subject, position) ORDER BY position`,
        [pairs.map(([person]) => person), pairs.map(([, subject]) => subject)],
      );
      return rows.map((row) => row.answer);
    });
  const counting = (scope: string) =>
    batched<number>(
      `SELECT count(*)::int FROM (
         SELECT FROM notice WHERE notice.id > ${markOf('asked.subject')} AND ${scope}
         ORDER BY notice.id DESC LIMIT ${MAX_COUNT}) AS unseen`,
    );
  const countAll = counting(UNSEEN);
  const countOfAutomation = counting(`notice.automation_id = asked.subject AND ${NEEDS_A_LOOK}`);
  const isSeen = batched<boolean>(
    `NOT EXISTS (SELECT FROM notice WHERE id = asked.subject::int AND ${UNSEEN})`,
  );

  async function newestId(): Promise<number> {
    return (await db.prisma.notice.aggregate({ _max: { id: true } }))._max.id ?? 0;
  }

  return {
    unseenCount: (personId, automationId) =>
      automationId ? countOfAutomation([personId, automationId]) : countAll([personId, '']),
    hasSeen: (personId, noticeId) => isSeen([personId, String(noticeId)]),
    async markSeen(personId, { ids, automationId = '' }) {
      if (ids) {
        await db.query(
          `INSERT INTO notice_seen (notice_id, person_id)
           SELECT id, $2 FROM notice WHERE id = ANY($1::bigint[]) ON CONFLICT DO NOTHING`,
          [ids.filter((id) => /^\d{1,10}$/.test(id)), personId],
        );
      } else {
        const seenThrough = await newestId();
        await db.prisma.inboxMark.upsert({
          where: { personId_automationId: { personId, automationId } },
          create: { personId, automationId, seenThrough },
          update: { seenThrough },
        });
      }
      feed.publish(db, TOPICS.notices, 'seen');
    },
    async follow() {
      let after = await newestId();
      return stoppable(async function* (signal) {
        for await (const _hints of feed.watch(TOPICS.notices, null, signal)) {
          for (let more = true; more;) {
            const page = await db.prisma.notice.findMany({
              where: { id: { gt: after } },
              orderBy: { id: 'asc' },
              take: PAGE_SIZE,
            });
            yield* page;
            after = page.at(-1)?.id ?? after;
            more = page.length === PAGE_SIZE;
          }
        }
      });
    },
  };
}
