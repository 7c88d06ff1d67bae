import type { Rows } from '../../access/visible-rows.ts';

export interface LockClaim {
  runId: string;
  path: string;
  since: Date;
}

export interface Lock {
  name: string;
  /** Null for a moment between two holders, and when the person may not see the holder's run. */
  holder: LockClaim | null;
  queue: LockClaim[];
  /** Counts those that `queue` leaves out for length. */
  queueLength: number;
}

const MOST_IN_A_QUEUE = 20;

/** By name, the locks that runs which they may see hold or wait for. With `runId`, those that this run waits for. */
export async function readLocks(
  rows: Rows,
  { runId, limit }: { runId?: string; limit: number },
): Promise<Lock[]> {
  const names = await rows.runLock.groupBy({
    by: 'name',
    where: runId ? { runId, heldAt: null } : {},
    orderBy: { name: 'asc' },
    take: limit,
  });
  const claims = await rows.runLock.findMany({
    where: { name: { in: names.map(({ name }) => name) } },
    orderBy: [{ name: 'asc' }, { place: 'asc' }],
  });
  return [...Map.groupBy(claims, ({ name }) => name)].map(([name, all]) => {
    const [held, waiting] = [all.find(({ heldAt }) => heldAt), all.filter(({ heldAt }) => !heldAt)];
    return {
      name,
      holder: held?.heldAt ? { ...held, since: held.heldAt } : null,
      queue: waiting.slice(0, MOST_IN_A_QUEUE).map((claim) => ({ ...claim, since: claim.askedAt })),
      queueLength: waiting.length,
    };
  });
}
