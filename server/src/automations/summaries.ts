// What pages show of an automation, beyond its row.
import type { Database } from '../platform/database.ts';
import type { Occurrence, RunStatus } from '../platform/generated/prisma/client.ts';
import { parseOrRefuse } from '../platform/parse.ts';
import { cadenceOf } from './cadence.ts';
import { automationInputSchema, DEFAULT_DEFINITION, revised } from './definition.ts';
import { firstTick, ticksAfter } from './schedule.ts';

export interface TriggerPreview {
  cadence: string;
  nextRuns: Date[];
}

const PREVIEWED_RUNS = 3;

/** Reads only the trigger and the limits of an automation input. */
export function previewTrigger(asked: unknown, now: Date): TriggerPreview {
  const input = parseOrRefuse(automationInputSchema, asked);
  const { trigger, maxRuns, stopAt } = revised(
    { ...DEFAULT_DEFINITION, title: '', workflowId: '' },
    input,
    now,
  );
  const first = firstTick(trigger, now);
  const ticks = first ? [first, ...ticksAfter(trigger, first).take(PREVIEWED_RUNS - 1)] : [];
  return {
    cadence: cadenceOf(trigger),
    nextRuns: ticks.filter((tick) => !stopAt || +tick < Date.parse(stopAt)).slice(0, maxRuns ?? undefined),
  };
}

// Prisma gathers the `findUnique` calls of one tick into one query, so these cost a page the same as a row.

export async function hasOpenWaits({ prisma }: Database, runId: string | null): Promise<boolean> {
  if (runId === null) return false;
  const run = await prisma.run.findUnique({
    where: { id: runId },
    select: { waits: { where: { closedAt: null }, select: { id: true } } },
  });
  return (run?.waits.length ?? 0) > 0;
}

export async function statusOf(
  { prisma }: Database,
  { status, runId }: Pick<Occurrence, 'status' | 'runId'>,
): Promise<RunStatus> {
  if (status !== 'RUNNING' || runId === null) return status;
  const run = await prisma.run.findUnique({ where: { id: runId }, select: { status: true } });
  return run?.status === 'WAITING' ? 'WAITING' : status;
}
