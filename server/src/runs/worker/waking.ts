import { type Background, createLoop } from '../../platform/background.ts';
import type { Platform } from '../../platform/platform.ts';
import type { Signals } from '../signals.ts';

const BATCH_SIZE = 500;

/** Wakes each parked run when its earliest timer is due. Its next holder sets the timers again, and they ring at once. */
export function createWaking({
  db,
  clock,
  config,
  log,
  signals,
}: Platform & { signals: Signals }): Background {
  let clearTimer: (() => void) | undefined;

  const wakeDue = () =>
    db.sqlTransaction(async (tx) => {
      const due = await tx.query<{ id: string }>(
        `SELECT id FROM run WHERE wake_at <= $1 ORDER BY wake_at LIMIT ${BATCH_SIZE} FOR NO KEY UPDATE SKIP LOCKED`,
        [clock.steady()],
      );
      await signals.wake(
        tx,
        due.map(({ id }) => id),
      );
      return due.length;
    });

  const loop = createLoop({
    name: 'waking parked runs',
    log,
    intervalMs: config.pollIntervalMs,
    async pass() {
      clearTimer?.();
      const [next] = await db.query<{ at: number }>(
        'SELECT wake_at AS at FROM run WHERE wake_at IS NOT NULL ORDER BY wake_at LIMIT 1',
      );
      if (!next) return;
      if (next.at > clock.steady()) clearTimer = clock.at(next.at, loop.wake);
      else if ((await wakeDue()) > 0) return 0;
    },
  });
  return { start: loop.start, stop: () => loop.stop().then(() => clearTimer?.()) };
}
