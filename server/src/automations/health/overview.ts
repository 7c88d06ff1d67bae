// What Home shows: what is unhealthy or waiting, and what ran last. In each list an automation takes one row at a
// time, so that one which fires every second cannot crowd out the rest.
import type { Actor } from '../../access/actor.ts';
import { foldersWith, groupsOf, runFilesWith } from '../../access/policy.ts';
import type { Sql } from '../../platform/database.ts';
import type {
  Automation,
  AutomationState,
  Health,
  WaitKind,
} from '../../platform/generated/prisma/client.ts';
import { parseDefinition } from '../definition.ts';
import type { Deps } from '../deps.ts';
import { freeSlots, type Slot } from '../slots.ts';
import { type Problem, PROBLEMS, readProblems, WORST_FIRST } from './reports.ts';

/** The first rows of a list, and how many it has in all. */
export interface Excerpt<Row> {
  rows: Row[];
  total: number;
}

export interface Muting {
  until: Date;
  reason: string;
  byId: string | null;
}

type MuteColumns = Pick<Automation, 'mutedUntil' | 'mutedReason' | 'mutedById'>;

/** Null unless it is muted at this time. */
export function mutingOf(
  { mutedUntil: until, mutedReason, mutedById }: MuteColumns,
  now: Date,
): Muting | null {
  return until && until > now ? { until, reason: mutedReason ?? '', byId: mutedById } : null;
}

export interface Unhealthy {
  id: string;
  title: string;
  state: AutomationState;
  mute: Muting | null;
  worst: Problem;
  problemCount: number;
}

export interface Waiting {
  id: string;
  kind: WaitKind;
  message: string;
  since: Date;
  runId: string;
  /** Its automation's, or else its run's. */
  title: string;
  automationId: string | null;
  key: string | null;
  /** How many queued occurrences cannot start until this run, or another that is in their way, has ended. */
  queuedBehind: number;
}

export interface Vitals {
  id: string;
  health: Health;
  lastSuccessAt: Date | null;
}

const VISIBLE = `state <> 'ARCHIVED' AND ($2::text[] IS NULL OR folder = ANY($2))`;
/** Far more than Home shows, and few enough to read in a moment however long the backlog is. */
const MOST_RUNS_LOOKED_AT = 2000;

/** The worst first, and among equals the newest. */
export async function readUnhealthy(
  { db, clock }: Deps,
  actor: Actor,
  limit: number,
): Promise<Excerpt<Unhealthy>> {
  const now = clock.now();
  const rows = await db.query<Pick<Unhealthy, 'id' | 'title' | 'state'> & MuteColumns & { total: number }>(
    `SELECT id, title, state::text, muted_until AS "mutedUntil", muted_reason AS "mutedReason", muted_by AS "mutedById",
       count(*) OVER ()::int AS total
     FROM (SELECT DISTINCT ON (automation_id) * FROM ${PROBLEMS} AS problem ORDER BY automation_id, ${WORST_FIRST}) AS worst
     JOIN automation ON id = automation_id WHERE ${VISIBLE}
     ORDER BY health DESC, since DESC, id LIMIT $3`,
    [now, foldersWith(actor, 'VIEW'), limit],
  );
  const ids = rows.map(({ id }) => id);
  const problems = new Map((await readProblems(db, ids, now, 1)).map((worst) => [worst.automationId, worst]));
  return {
    total: rows[0]?.total ?? 0,
    rows: rows.flatMap(({ id, title, state, ...row }) => {
      // It may have been mended between the two reads.
      const worst = problems.get(id);
      return worst ? { id, title, state, mute: mutingOf(row, now), worst, problemCount: worst.outOf } : [];
    }),
  };
}

/** The oldest wait of each automation or other run, then the second oldest of each, and so on. */
export async function readWaiting({ db }: Deps, actor: Actor, limit: number): Promise<Excerpt<Waiting>> {
  type Row = Omit<Waiting, 'key' | 'queuedBehind'> & { holder: Holder | null; total: number };
  const rows = await db.query<Row>(
    `SELECT wait.id, wait.kind::text, wait.message, wait.created_at AS since, wait.run_id AS "runId", total,
       coalesce(a.title, open.name) AS title, a.id AS "automationId",
       (SELECT to_json(held) FROM (SELECT a.id, a.definition, a.slots, a.queued WHERE a.id IS NOT NULL) AS held) AS holder
     FROM (
       SELECT wait.id, run.name, run.automation_id, count(*) OVER ()::int AS total,
         row_number() OVER (PARTITION BY coalesce(run.automation_id, run.id) ORDER BY wait.id) AS turn
       FROM wait JOIN run ON run.id = wait.run_id
       WHERE wait.closed_at IS NULL 
         AND ($1::text[] IS NULL OR run.filed_under = ANY($1) OR $4 = ANY(approver_ids) OR approver_groups && $5::text[])
       ORDER BY turn, wait.id LIMIT $2
     ) AS open
     JOIN wait USING (id)
     LEFT JOIN automation a ON a.id = open.automation_id AND ($3::text[] IS NULL OR a.folder = ANY($3))
     ORDER BY turn, wait.id`,
    [runFilesWith(actor, 'VIEW'), limit, foldersWith(actor, 'VIEW'), actor.id, groupsOf(actor)],
  );
  const waits: Waiting[] = [];
  for (const { holder, total: _total, ...wait } of rows) {
    const key = holder?.slots.find(({ runId }) => runId === wait.runId)?.key ?? null;
    waits.push({ ...wait, key, queuedBehind: holder?.queued ? await countBehind(db, holder, key) : 0 });
  }
  return { total: rows[0]?.total ?? 0, rows: waits };
}

interface Holder {
  id: string;
  definition: string;
  slots: Slot[];
  queued: number;
}

/** With every slot taken, that is the whole queue. Otherwise it is what cannot run beside this key. */
async function countBehind(sql: Sql, holder: Holder, key: string | null): Promise<number> {
  if (freeSlots({ ...holder, definition: parseDefinition(holder.definition) }) === 0) return holder.queued;
  const [row] = await sql.query<{ count: number }>(
    `WITH queue AS (SELECT number, key FROM occurrence WHERE automation_id = $1 AND status = 'QUEUED')
     SELECT count(*)::int FROM queue WHERE key = $2 OR number >= (SELECT min(number) FROM queue WHERE key IS NULL)`,
    [holder.id, key],
  );
  return row?.count ?? 0;
}

/** Ids, newest first: the newest such run of each automation, and every run that someone started by itself. */
export async function readLatestRuns(
  { db }: Deps,
  actor: Actor,
  { finished, limit }: { finished: boolean; limit: number },
): Promise<string[]> {
  const visible = '($1::text[] IS NULL OR run.filed_under = ANY($1))';
  const latest = finished
    ? `(SELECT id, finished_at AS at FROM run WHERE automation_id IS NULL AND finished_at IS NOT NULL AND ${visible}
        ORDER BY finished_at DESC LIMIT $2)
       UNION ALL
       (SELECT newest.* FROM automation, LATERAL (
          SELECT id, finished_at FROM run WHERE automation_id = automation.id AND finished_at IS NOT NULL AND ${visible}
          ORDER BY id DESC LIMIT 1
        ) AS newest WHERE last_finished_at IS NOT NULL ORDER BY last_finished_at DESC LIMIT $2)`
    : `SELECT max(id) AS id, max(created_at) AS at FROM (
         SELECT id, automation_id, created_at FROM run WHERE finished_at IS NULL AND ${visible}
         ORDER BY id DESC LIMIT ${MOST_RUNS_LOOKED_AT}
       ) AS unfinished GROUP BY coalesce(automation_id, id)`;
  const rows = await db.query<{ id: string }>(
    `SELECT id FROM (${latest}) AS latest ORDER BY at DESC, id DESC LIMIT $2`,
    [runFilesWith(actor, 'VIEW'), limit],
  );
  return rows.map(({ id }) => id);
}

/** Of every automation that they may see, and that is not archived. */
export async function readVitals({ db, clock }: Deps, actor: Actor): Promise<Vitals[]> {
  return db.query<Vitals>(
    `SELECT id, coalesce(health, 'OK')::text AS health, last_success_at AS "lastSuccessAt" FROM automation
     LEFT JOIN (SELECT automation_id AS id, max(health) AS health FROM ${PROBLEMS} AS problem GROUP BY 1) AS worst USING (id)
     WHERE ${VISIBLE} ORDER BY id`,
    [clock.now(), foldersWith(actor, 'VIEW')],
  );
}
