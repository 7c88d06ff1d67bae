// Deletes history once, because an admin asked, in a way that works on a disk that is all but full.
import ms from 'ms';
import { z } from 'zod';
import { createLoop } from '../platform/background.ts';
import { notFound } from '../platform/errors.ts';
import { throughOutages } from '../platform/outage.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import { recordSize } from './sizes.ts';
import type { HealthDeps } from './warnings.ts';

const ADVICE = 'Keep 0 to 36,500 days.';
const requestSchema = z.object({
  keepDays: z.int(ADVICE).min(0, ADVICE).max(36_500, ADVICE),
  automationId: z.string().optional(),
});

export type FreeSpaceRequest = z.input<typeof requestSchema>;

const CHECKPOINT_INTERVAL_MS = 100;
/** Rewriting a table needs room for the copy and for its log, and the size of what is left is only an estimate. */
const ROOM_TO_REWRITE = { times: 3, plusBytes: 17e6 };
const PATIENCE_MS = 60_000;

/** A Postgres that has just run out of disk may be restarting, and deleting twice does no harm, so it keeps trying. */
export function freeSpace(deps: HealthDeps, request: FreeSpaceRequest): Promise<void> {
  const checked = parseOrRefuse(requestSchema, request);
  const deadline = performance.now() + PATIENCE_MS;
  return throughOutages(
    deps.db,
    () => performance.now() < deadline,
    () => deleteAndVacuum(deps, checked),
  );
}

async function deleteAndVacuum(
  deps: HealthDeps,
  { keepDays, automationId }: FreeSpaceRequest,
): Promise<void> {
  const { db, disk, feed, clock, log, runs, automations } = deps;
  if (automationId !== undefined && !(await db.prisma.automation.count({ where: { id: automationId } })))
    throw notFound('automation', automationId);
  const old = { before: new Date(+clock.now() - keepDays * ms('1d')), automationId };

  const room = await disk.measure();
  const isTight = room !== undefined && room.level !== 'ample';
  // A delete logs every page that it touches, and only a checkpoint lets Postgres use those log files again.
  const checkpoints = createLoop({
    name: 'making a checkpoint',
    log,
    intervalMs: CHECKPOINT_INTERVAL_MS,
    async pass() {
      await db.pool.query('CHECKPOINT');
    },
  });
  await disk.lendingReserve(async () => {
    // Not before the reserve is given up: a checkpoint with no room at all makes Postgres panic.
    if (isTight) checkpoints.start();
    try {
      await runs.deleteOld(old);
      await automations.deleteOldOccurrences(old);
      await vacuum(deps, isTight);
    } finally {
      await checkpoints.stop();
    }
  });
  await recordSize(db);
  feed.publish(db, 'health', 'size');
}

/**
 * After a plain vacuum Postgres uses the space again, but keeps it. Only a rewrite gives it back to the disk, and that
 * locks the table, so it is done when the disk needs it and the copy fits.
 */
async function vacuum({ db, disk }: HealthDeps, isTight: boolean): Promise<void> {
  const tables = await db.query<{ name: string }>(
    `SELECT oid::regclass::text AS name FROM pg_class
     WHERE relname IN ('run_event', 'run', 'run_secret', 'occurrence') AND pg_table_is_visible(oid)
     ORDER BY pg_total_relation_size(oid) DESC`,
  );
  for (const { name } of tables) {
    await db.pool.query(`VACUUM (ANALYZE) ${name}`);
    if (!isTight) continue;
    // Long values are kept in another table, in pieces of 2 KB.
    const [left] = await db.query<{ bytes: number }>(
      `SELECT (own.reltuples * (200 + (SELECT coalesce(sum(avg_width), 0) FROM pg_stats WHERE tablename = own.relname))
         + 2048 * coalesce(long.reltuples, 0))::float AS bytes
       FROM pg_class own LEFT JOIN pg_class long ON long.oid = own.reltoastrelid WHERE own.oid = $1::regclass`,
      [name],
    );
    const needed = (left?.bytes ?? Infinity) * ROOM_TO_REWRITE.times + ROOM_TO_REWRITE.plusBytes;
    if (needed < ((await disk.measure())?.freeBytes ?? 0)) await db.pool.query(`VACUUM (FULL) ${name}`);
  }
}
