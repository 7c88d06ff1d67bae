import ms from 'ms';
import { type Background, createLoop } from '../platform/background.ts';
import type { Sql } from '../platform/database.ts';
import type { Platform } from '../platform/platform.ts';
import { retentionCutoff } from './retention.ts';

const BATCH_SIZE = 5000;

/** Deletes what has expired, and audit rows older than the retention period. */
export function createPruning({ db, feed, clock, log }: Platform): Background {
  return createLoop({
    name: 'pruning access records',
    log,
    intervalMs: ms('1h'),
    wakeOn: (wake) => feed.subscribe('settings', null, wake),
    async pass() {
      const now = clock.now();
      await db.prisma.session.deleteMany({ where: { expiresAt: { lt: now } } });
      await db.prisma.invitation.deleteMany({ where: { expiresAt: { lt: now } } });
      await db.prisma.signInAttempts.deleteMany({ where: { resetsAt: { lt: now } } });
      const cutoff = await retentionCutoff(db, now);
      return cutoff && (await deleteOldestEntries(db, cutoff)) === BATCH_SIZE ? 0 : undefined;
    },
  });
}

/** Looks only at the oldest rows, so that a pass with nothing to delete does not scan the log. */
async function deleteOldestEntries(sql: Sql, cutoff: Date): Promise<number> {
  const deleted = await sql.query(
    'DELETE FROM audit_entry WHERE id IN (SELECT id FROM audit_entry ORDER BY id LIMIT $2) AND at < $1 RETURNING 1',
    [cutoff, BATCH_SIZE],
  );
  return deleted.length;
}
