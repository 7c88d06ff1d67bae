import type { Platform } from '../platform/platform.ts';
import { stoppable } from '../platform/stoppable.ts';
import { TOPICS } from './deps.ts';
import type { Rows } from '../access/visible-rows.ts';

/** Yields the id of each automation that changes from now on, or only of this one. */
export async function watchAutomations(
  { feed, config }: Platform,
  only: string | null,
  rowsNow: () => Promise<Rows>,
): Promise<AsyncIterableIterator<string>> {
  const read = async (ids: string[] | undefined) =>
    (await rowsNow()).automation.findMany({
      where: { id: { in: ids } },
      select: { id: true, changes: true },
    });
  const scope = only === null ? undefined : [only];
  const seen = new Map((await read(scope)).map(({ id, changes }) => [id, changes]));

  return stoppable(async function* (signal) {
    let sweptAt = 0;
    for await (const hinted of feed.watch(TOPICS.automations, only, signal)) {
      // Hints can be lost, so everything in scope is compared once in each poll interval.
      const sweeps = hinted.size === 0 || performance.now() - sweptAt >= config.pollIntervalMs;
      if (sweeps) sweptAt = performance.now();
      for (const { id, changes } of await read(sweeps ? scope : [...hinted])) {
        if (seen.get(id) === changes) continue;
        seen.set(id, changes);
        yield id;
      }
    }
  });
}
