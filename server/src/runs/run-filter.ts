import ms from 'ms';
import { v7 as uuid } from 'uuid';
import type { Actor } from '../access/actor.ts';
import { visibleVaults } from '../access/policy.ts';
import type { Sql } from '../platform/database.ts';
import type { Prisma } from '../platform/generated/prisma/client.ts';
import type { RunSource, RunStatus } from '../platform/generated/prisma/enums.ts';
import { storableText } from '../platform/json.ts';
import { inAnyOf } from '../platform/search.ts';
import { findEntries } from '../vault/names.ts';
import { hasEnded } from './ledger/events.ts';

export interface RunFilter {
  workflowId?: string | null;
  scriptId?: string | null;
  automationId?: string | null;
  source?: RunSource | null;
  status?: RunStatus | null;
  statuses?: RunStatus[] | null;
  /** Only those that the actor started, Run now included. */
  mine?: boolean | null;
  /** A name or alias of a server that the run reached. */
  server?: string | null;
  /** Created at or after this time. */
  since?: Date | null;
  /** Created before this time. */
  until?: Date | null;
  /** Part of a name, workflow id or error, or of a failed server's name or error. Or a whole run id. */
  search?: string | null;
}

/** A run's id is made on a worker's clock and its `createdAt` on the database's. They differ by less than this. */
const CLOCK_MARGIN_MS = ms('1h');

/** Throws `not_found` for a server that the actor cannot see. */
export async function runsMatching(
  sql: Sql,
  actor: Actor,
  { status, statuses, server, since, until, search, ...filter }: RunFilter,
): Promise<Prisma.RunWhereInput> {
  const [reached] = server?.trim() ? await findEntries(sql, 'server', [server], visibleVaults(actor)) : [];
  const byText = inAnyOf(['name', 'workflowId', 'errorCode', 'errorMessage'], search);
  const failedVisit = {
    status: 'FAILED' as const,
    OR: inAnyOf(['serverName', 'errorCode', 'errorMessage'], search),
  };
  const wantsOnlyUnfinished = (status ? [status] : statuses)?.some(hasEnded) === false;
  return {
    workflowId: filter.workflowId ?? undefined,
    scriptId: filter.scriptId ?? undefined,
    automationId: filter.automationId ?? undefined,
    source: filter.source ?? undefined,
    status: { equals: status ?? undefined, in: statuses ?? undefined },
    AND: filter.mine
      ? {
          OR: [
            { ownerId: actor.id, automationId: null },
            { setting: { contains: `"startedBy":"${actor.id}"` } },
          ],
        }
      : undefined,
    visits: reached && { some: { serverId: reached.id } },
    createdAt: { gte: since ?? undefined, lt: until ?? undefined },
    // These two say nothing new, but let Postgres use its indexes: of ids, and the small one of unfinished runs.
    id: {
      gte: since ? firstIdAt(+since - CLOCK_MARGIN_MS) : undefined,
      lt: until ? firstIdAt(+until + CLOCK_MARGIN_MS) : undefined,
    },
    finishedAt: wantsOnlyUnfinished ? null : undefined,
    OR: byText && [{ id: storableText(search ?? '').trim() }, ...byText, { visits: { some: failedVisit } }],
  };
}

/** A UUIDv7 starts with its time, in 48 bits. */
function firstIdAt(time: number): string {
  return uuid({ msecs: Math.min(Math.max(time, 0), 2 ** 48 - 1), random: new Uint8Array(16) });
}
