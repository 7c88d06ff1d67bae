import type { Background } from '../platform/background.ts';
import type { Sql } from '../platform/database.ts';
import type { Platform } from '../platform/platform.ts';
import { createRetentionLoop } from './retention.ts';

const BATCH_SIZE = 5000;

/** Deletes what has expired, and audit rows older than the retention period. */
export function createPruning(platform: Platform): Background {
  const { db } = platform;
  return createRetentionLoop(platform, 'access records', {
    async deleteExpired(now) {
      await db.prisma.session.deleteMany({ where: { expiresAt: { lt: now } } });
      await db.prisma.invitation.deleteMany({ where: { expiresAt: { lt: now } } });
      await db.prisma.signInAttempts.deleteMany({ where: { expire: { lt: now.getTime() } } });
    },
    deleteBefore: async (cutoff) => (await deleteOldestEntries(db, cutoff)) === BATCH_SIZE,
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
