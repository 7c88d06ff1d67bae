import { setTimeout as sleep } from 'node:timers/promises';

/** Repeats `attempt` until it stops throwing, and gives up with its last error after a few minutes. */
export async function untilItWorks(attempt, patienceMs = 180_000) {
  const deadline = Date.now() + patienceMs;
  for (let tries = 0; ; tries++) {
    try {
      return await attempt(tries);
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(250);
    }
  }
}
