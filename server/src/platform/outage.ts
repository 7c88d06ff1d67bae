import { setTimeout as sleep } from 'node:timers/promises';
import { isDataError, isDiskFull, type Sql } from './database.ts';
import { AppError } from './errors.ts';

const PAUSE_MS = 100;
const FULL_PAUSE_MS = 2000;
const TRIES_WHILE_UP = 5;

/**
 * Repeats `work` for as long as the database is unreachable or full and `isWanted` holds, and a few times more, since the pool
 * may still hold dead connections. A commit can succeed unheard, so `work` must be harmless to repeat.
 */
export async function throughOutages<T>(
  db: Sql,
  isWanted: () => boolean,
  work: (isRepeat: boolean) => Promise<T>,
): Promise<T> {
  for (let tries = 0, isRepeat = false; ; isRepeat = true) {
    try {
      return await work(isRepeat);
    } catch (error) {
      if (error instanceof AppError || isDataError(error) || !isWanted()) throw error;
      if (!(await isOutage(db, error)) && ++tries >= TRIES_WHILE_UP) throw error;
      await sleep(isDiskFull(error) ? FULL_PAUSE_MS : PAUSE_MS);
    }
  }
}

/** True for a standby, and for a database that its provider has made read-only. */
export async function isReadOnly(db: Sql): Promise<boolean> {
  return (await db.query(`SELECT 1 WHERE current_setting('transaction_read_only') = 'on'`)).length > 0;
}

/** Whether an error is the database's own trouble, which any other work would have met too. */
export async function isOutage(db: Sql, error: unknown): Promise<boolean> {
  return isDiskFull(error) || isReadOnly(db).catch(() => true);
}
