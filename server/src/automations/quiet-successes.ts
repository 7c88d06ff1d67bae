// Most of a frequent check's history says "all is well". An automation can keep those occurrences for a shorter time.
import ms from 'ms';
import { type Background, createLoop } from '../platform/background.ts';
import type { Sql } from '../platform/database.ts';
import { durationMs } from '../platform/duration.ts';
import { isClockInDoubt } from '../platform/clock.ts';
import { parseDefinition } from './definition.ts';
import { type Deps, timeNow, TOPICS } from './deps.ts';
import { oldestTurnInContext } from './history.ts';

const PAGE_SIZE = 500;

interface Row {
  id: string;
  definition: string;
  lastNumber: number;
  previousRunId: string | null;
}

interface Candidate {
  id: string;
  number: number;
  runId: string | null;
  finishedAt: Date | null;
  isQuiet: boolean;
}

export function createQuietPruning(deps: Deps): Background {
  const passed = new Map<string, number>();
  return createLoop({
    name: 'deleting quiet successes',
    log: deps.log,
    intervalMs: ms('1m'),
    pass: (stopping) => deleteQuietSuccesses(deps, passed, stopping),
  });
}

/** `passed` remembers how far each automation has been gone through, so that what stays is looked at once. */
export async function deleteQuietSuccesses(
  deps: Deps,
  passed: Map<string, number> = new Map(),
  stopping?: AbortSignal,
): Promise<void> {
  const { db, feed, runs } = deps;
  const automations = await db.prisma.automation.findMany({
    select: { id: true, definition: true, lastNumber: true, previousRunId: true, createdAt: true },
    where: { definition: { contains: '"keepQuietFor":"' } },
  });
  if (automations.length === 0 || (await isClockInDoubt(db))) return;
  const now = await timeNow(db, deps.clock);

  for (const automation of automations) {
    // An id can be used again after a deletion.
    const key = `${automation.id} ${+automation.createdAt}`;
    for await (const page of pagesPastKeeping(db, automation, passed.get(key) ?? 0, now)) {
      if (stopping?.aborted) return;
      const quiet = page.filter(({ isQuiet }) => isQuiet);
      await db.sqlTransaction(async (tx) => {
        await runs.delete(
          tx,
          quiet.flatMap(({ runId }) => runId ?? []),
        );
        await tx.query('DELETE FROM occurrence WHERE id = ANY($1::text[])', [quiet.map(({ id }) => id)]);
        feed.publish(tx, TOPICS.automations, automation.id);
      });
      passed.set(key, page.at(-1)?.number ?? 0);
    }
  }
}

/** The occurrences that are old enough, up to the first that is still needed as `previous` or as growing context. */
async function* pagesPastKeeping(
  sql: Sql,
  automation: Row,
  after: number,
  now: Date,
): AsyncGenerator<Candidate[]> {
  const { keepQuietFor, context } = parseDefinition(automation.definition);
  if (!keepQuietFor) return;
  const cutoff = +now - durationMs(keepQuietFor);
  let contextFrom: number | undefined;
  for (;;) {
    const page = await readCandidates(sql, automation, after);
    const isOld = ({ finishedAt }: Candidate) => finishedAt !== null && +finishedAt < cutoff;
    if (!page[0] || !isOld(page[0])) return;
    const limit = (contextFrom ??=
      context === 'GROWING' ? await oldestTurnInContext(sql, automation.id) : Infinity);
    const end = page.findIndex(
      (row) =>
        !isOld(row) || row.number >= limit || (row.runId !== null && row.runId === automation.previousRunId),
    );
    if (end !== 0) yield end < 0 ? page : page.slice(0, end);
    if (end >= 0) return;
    after = page.at(-1)?.number ?? Infinity;
  }
}

/** A success stays if the next occurrence is not one, because a re-run of that reads it as `previous`. */
function readCandidates(sql: Sql, { id, lastNumber }: Row, after: number): Promise<Candidate[]> {
  return sql.query(
    `SELECT id, number, run_id AS "runId", finished_at AS "finishedAt",
       status = 'SUCCEEDED' AND attempts <= 1
         AND NOT EXISTS (SELECT FROM notice WHERE occurrence_id = o.id)
         AND NOT EXISTS (SELECT FROM run WHERE id = o.run_id AND tolerated_failures > 0)
         AND NOT EXISTS (
           SELECT FROM occurrence WHERE automation_id = $1 AND number = o.number + 1 AND status <> 'SUCCEEDED'
         ) AS "isQuiet"
     FROM occurrence o WHERE automation_id = $1 AND number > $2 AND number <= $3 ORDER BY number LIMIT $4`,
    [id, after, lastNumber, PAGE_SIZE],
  );
}
