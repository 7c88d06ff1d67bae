import { setTimeout as sleep } from 'node:timers/promises';
import { isDataError, type Sql } from './database.ts';
import { AppError } from './errors.ts';

const PAUSE_MS = 100;
const TRIES_WHILE_UP = 5;

/**
 * Repeats `work` for as long as the database is unreachable and `isWanted` holds, and a few times more, since the pool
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
      const isUp = await db.query('SELECT 1').then(Boolean, () => false);
      if (isUp && ++tries >= TRIES_WHILE_UP) throw error;
      await sleep(PAUSE_MS);
    }
  }
}
