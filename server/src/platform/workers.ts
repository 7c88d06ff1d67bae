import { randomUUID } from 'node:crypto';
import { type Background, createLoop } from './background.ts';
import type { Sql } from './database.ts';
import type { Platform } from './platform.ts';

const SIGN_INTERVAL_MS = 2000;
/** On either side of now, so that a worker that died before a step back does not live for another hour. */
const IS_ALIVE = `seen_at BETWEEN now() - interval '15 s' AND now() + interval '15 s'`;

/** Shows the other processes that this one takes work. */
export function createWorkerPresence({ db, feed, log }: Platform): Background {
  const id = randomUUID();
  let isListed = false;
  const signing = createLoop({
    name: 'signing in as a worker',
    log,
    intervalMs: SIGN_INTERVAL_MS,
    async pass() {
      await db.vital.query(
        'INSERT INTO worker (id, seen_at) VALUES ($1, now()) ON CONFLICT (id) DO UPDATE SET seen_at = now()',
        [id],
      );
      if (isListed) return;
      isListed = true;
      await db.query(`DELETE FROM worker WHERE NOT ${IS_ALIVE}`);
      feed.publish(db, 'health', 'workers');
    },
  });
  return {
    start: signing.start,
    async stop() {
      await signing.stop();
      // If this fails, the row goes stale in a few seconds.
      if (isListed) await db.vital.query('DELETE FROM worker WHERE id = $1', [id]).catch(() => {});
    },
  };
}

export async function countWorkers(sql: Sql): Promise<number> {
  const [row] = await sql.query<{ count: number }>(`SELECT count(*)::int FROM worker WHERE ${IS_ALIVE}`);
  return row?.count ?? 0;
}
