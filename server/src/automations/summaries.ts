// What pages show of an automation, beyond its row.
import type { Database } from '../platform/database.ts';
import type { Occurrence, RunStatus } from '../platform/generated/prisma/client.ts';
import type { Slot } from './slots.ts';

// Prisma gathers the `findUnique` calls of one tick into one query, so these cost a page the same as a row.

export async function hasOpenWaits({ prisma }: Database, slots: Slot[]): Promise<boolean> {
  const runs = await Promise.all(
    slots.map(({ runId }) =>
      prisma.run.findUnique({
        where: { id: runId ?? '' },
        select: { waits: { where: { closedAt: null }, select: { id: true } } },
      }),
    ),
  );
  return runs.some((run) => run?.waits[0]);
}

export async function statusOf(
  { prisma }: Database,
  { status, runId }: Pick<Occurrence, 'status' | 'runId'>,
): Promise<RunStatus> {
  if (status !== 'RUNNING' || runId === null) return status;
  const run = await prisma.run.findUnique({ where: { id: runId }, select: { status: true } });
  return run?.status === 'WAITING' ? 'WAITING' : status;
}
