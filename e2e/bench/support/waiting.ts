import { setTimeout as sleep } from 'node:timers/promises';

/** How many milliseconds it took for `isDone` to hold. A throw counts as not yet. */
export async function timeUntil(isDone, timeoutMs = 180_000) {
  const start = performance.now();
  while (!(await Promise.try(isDone).catch(() => false))) {
    if (performance.now() - start > timeoutMs) throw new Error(`Gave up waiting for ${isDone}`);
    await sleep(100);
  }
  return performance.now() - start;
}
