// How each automation is doing, as lists and pages show it.
import DataLoader from 'dataloader';
import type { Sql } from '../../platform/database.ts';
import type { Health } from '../../platform/generated/prisma/enums.ts';
import { parseDefinition } from '../definition.ts';
import type { Deps } from '../deps.ts';
import type { Trouble } from './key-state.ts';
import { silenceInWords } from './silence.ts';

/** What is wrong with one key of an automation, or that it is overdue. */
export interface Problem {
  id: string;
  automationId: string;
  key: string | null;
  health: Health;
  since: Date;
  reason: string;
  runId: string | null;
  failures: number;
}

export const OVERDUE_ID = 'overdue';
/** The id of the problem of the occurrences that have no key. Any other key's is its fingerprint. */
export const KEYLESS_ID = 'keyless';

/**
 * Every problem at the time `$1`, and the one definition of health. Both halves are read by partial indexes, so the
 * automations that are well cost nothing.
 */
export const PROBLEMS = `(
  SELECT automation_id, fingerprint, health, since FROM key_state WHERE health <> 'OK'
  UNION ALL
  SELECT id, '${OVERDUE_ID}', 'OVERDUE', overdue_at FROM automation WHERE overdue_at <= $1
)`;

/** The one that an automation is known by comes first. */
export const WORST_FIRST = 'health DESC, since, fingerprint';

export interface HealthReport {
  /** Null when all is well. */
  worst: Problem | null;
  problemCount: number;
}

/** Gathers the reads of one tick, so that a page costs the same as a row. */
export function createReportLoader({ db, clock }: Deps): (automationId: string) => Promise<HealthReport> {
  const loader = new DataLoader(
    async (ids: readonly string[]) => {
      const problems = await readProblems(db, [...ids], clock.now(), 1);
      const byId = new Map(problems.map((problem) => [problem.automationId, problem]));
      return ids.map((id) => ({ worst: byId.get(id) ?? null, problemCount: byId.get(id)?.outOf ?? 0 }));
    },
    { cache: false },
  );
  return (id) => loader.load(id);
}

/** The worst few of each automation, with how many it has in all. One that is archived has none. */
export async function readProblems(
  sql: Sql,
  automationIds: string[],
  now: Date,
  most: number,
): Promise<(Problem & { outOf: number })[]> {
  const rows = await sql.query<Problem & { outOf: number; definition: string | null }>(
    `SELECT coalesce(nullif(p.fingerprint, ''), '${KEYLESS_ID}') AS id, p.automation_id AS "automationId", k.key,
       p.health::text, p.since, k.reason, k.run_id AS "runId", coalesce(k.failures, 0) AS failures, out_of AS "outOf",
       CASE WHEN p.health = 'OVERDUE' THEN a.definition END AS definition
     FROM (
       SELECT *, row_number() OVER (PARTITION BY automation_id ORDER BY ${WORST_FIRST}) AS place,
         count(*) OVER (PARTITION BY automation_id)::int AS out_of
       FROM ${PROBLEMS} AS problem WHERE automation_id = ANY($2::text[])
     ) AS p
     JOIN automation a ON a.id = p.automation_id AND a.state <> 'ARCHIVED'
     LEFT JOIN key_state k ON k.automation_id = p.automation_id AND k.fingerprint = p.fingerprint
     WHERE place <= $3 ORDER BY p.automation_id, place`,
    [now, automationIds, most],
  );
  return rows.map(({ definition, ...problem }) =>
    definition === null
      ? problem
      : { ...problem, reason: silenceInWords(parseDefinition(definition).expectSuccessWithin ?? '') },
  );
}

export function fingerprintOfProblem(id: string): string {
  return id === KEYLESS_ID ? '' : id;
}

/** The servers that a problem is about, as far as they are known. */
export async function serversOf({ db }: Deps, { automationId, id, health }: Problem): Promise<string[]> {
  const state = await db.prisma.keyState.findUnique({
    where: { automationId_fingerprint: { automationId, fingerprint: fingerprintOfProblem(id) } },
    select: { troubles: true },
  });
  const troubles = JSON.parse(state?.troubles ?? '[]') as Trouble[];
  return [...new Set(troubles.flatMap(({ kind, server }) => (kind === health && server) || []))].sort();
}
