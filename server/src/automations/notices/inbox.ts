import { createBatcher } from '../../platform/batcher.ts';
import type { Notice } from '../../platform/generated/prisma/client.ts';
import type { Platform } from '../../platform/platform.ts';
import { stoppable } from '../../platform/stoppable.ts';
import { TOPICS } from '../deps.ts';
import { foldersWith, groupsOf, runFilesWith } from '../../access/policy.ts';
import type { Rows } from '../../access/visible-rows.ts';
import { askedOf, IS_ASKED } from '../../access/answering.ts';
import type { Actor } from '../../access/actor.ts';

/** Notices are shared by the team, and whether one was seen is private to each person. */
export interface Inbox {
  /** Of all notices, or of one automation's. It stops counting at 100. */
  unseenCount(actor: Actor, automationId?: string): Promise<number>;
  hasSeen(actor: Actor, noticeId: number): Promise<boolean>;
  /** These notices, or else all that there are now, of one automation or of any. */
  markSeen(personId: string, which: { ids?: string[]; automationId?: string }): Promise<void>;
  /** Each notice from now on, once and in order. That of an open wait goes only to those who can answer it. */
  follow(readerNow: () => Promise<{ actor: Actor; rows: Rows }>): Promise<AsyncIterableIterator<Notice>>;
}

const MAX_COUNT = 100;
const PAGE_SIZE = 100;

/** The newest notice that `asked.person` has marked, among all or among those of `automation`. */
const markOf = (automation: string) => `(
  SELECT coalesce(max(seen_through), 0) FROM inbox_mark
  WHERE person_id = asked.person AND automation_id IN ('', ${automation}))`;

/** A wait needs only those who can answer it now. Any other notice is for all who see what it is about. */
const NEEDS_A_LOOK = `NOT EXISTS (SELECT FROM notice_seen WHERE notice_id = notice.id AND person_id = asked.person)
  AND CASE
    WHEN notice.wait_id IS NOT NULL THEN EXISTS (SELECT FROM wait WHERE wait.id = notice.wait_id AND ${IS_ASKED})
    WHEN asked.folders IS NULL THEN true
    WHEN notice.automation_id IS NOT NULL
      THEN EXISTS (SELECT FROM automation WHERE id = notice.automation_id AND folder = ANY(asked.folders))
    ELSE EXISTS (SELECT FROM run WHERE id = notice.run_id AND filed_under = ANY(asked.files))
  END`;

const UNSEEN = `notice.id > ${markOf('notice.automation_id')} AND ${NEEDS_A_LOOK}`;

export function createInbox({ db, feed }: Platform): Inbox {
  /** Answers the same question for many pairs of a person and a subject, in one statement. */
  const batched = <Answer>(answer: string) =>
    createBatcher<[actor: Actor, subject: string], Answer>(async (pairs) => {
      // A page asks for each of its rows, and a person's folders are sent once.
      const people = [...new Map(pairs.map(([actor]) => [actor.id, actor])).values()].map((actor) => ({
        person: actor.id,
        groups: groupsOf(actor),
        folders: foldersWith(actor, 'VIEW'),
        files: runFilesWith(actor, 'VIEW'),
        runnable: runFilesWith(actor, 'RUN'),
      }));
      const rows = await db.query<{ answer: Answer }>(
        `WITH people AS MATERIALIZED (
           SELECT * FROM json_to_recordset($3::text::json)
           AS given(person text, groups text[], folders text[], files text[], runnable text[])
         )
         SELECT (${answer}) AS answer
         FROM (unnest($1::text[], $2::text[]) WITH ORDINALITY AS pair(person, subject, position) JOIN people USING (person)) AS asked
         ORDER BY position`,
        [pairs.map(([{ id }]) => id), pairs.map(([, subject]) => subject), JSON.stringify(people)],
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
    unseenCount: (actor, automationId) =>
      automationId ? countOfAutomation([actor, automationId]) : countAll([actor, '']),
    hasSeen: (actor, noticeId) => isSeen([actor, String(noticeId)]),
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
    async follow(readerNow) {
      let after = await newestId();
      return stoppable(async function* (signal) {
        for await (const _hints of feed.watch(TOPICS.notices, null, signal)) {
          for (let more = true; more;) {
            const { actor, rows } = await readerNow();
            const forOthers = { closedAt: null, NOT: askedOf(actor) };
            const page = await rows.notice.findMany({
              where: { id: { gt: after }, NOT: { wait: { is: forOthers } } },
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
