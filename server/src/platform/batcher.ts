interface Pending<Item, Result> extends Pick<PromiseWithResolvers<Result>, 'resolve' | 'reject'> {
  item: Item;
}

/**
 * Group commit with no timer: whatever arrives during one flush goes in the next.
 * `flush` returns one result for each item, in order; an Error there rejects that item alone.
 * When a whole flush fails, its items are tried one by one, so a bad item never fails its neighbours.
 * With `weight`, a flush takes no further item once those that it has weigh the most.
 */
export function createBatcher<Item, Result>(
  flush: (items: Item[]) => Promise<(Result | Error)[]>,
  maxBatch = 1000,
  weight?: { of(item: Item): number; most: number },
): (item: Item) => Promise<Result> {
  const queue: Pending<Item, Result>[] = [];
  let draining = false;

  async function settle(batch: Pending<Item, Result>[]): Promise<void> {
    try {
      const results = await flush(batch.map(({ item }) => item));
      batch.forEach(({ resolve, reject }, index) => {
        const result = results[index];
        if (result instanceof Error) reject(result);
        else resolve(result as Result);
      });
    } catch (error) {
      if (batch.length === 1) batch[0]?.reject(error);
      else for (const pending of batch) await settle([pending]);
    }
  }

  function takeBatch(): Pending<Item, Result>[] {
    let total = 0;
    const last = weight ? queue.findIndex(({ item }) => (total += weight.of(item)) >= weight.most) : -1;
    return queue.splice(0, last < 0 ? maxBatch : Math.min(last + 1, maxBatch));
  }

  // Each flush starts a turn of the event loop later, so that callers woken by the last one can join it.
  function drain(): void {
    draining = queue.length > 0;
    if (draining) setImmediate(() => void settle(takeBatch()).then(drain));
  }

  return (item) =>
    new Promise((resolve, reject) => {
      queue.push({ item, resolve, reject });
      if (!draining) drain();
    });
}
