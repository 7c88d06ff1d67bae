import { createBatcher } from '../../platform/batcher.ts';
import type { Sql } from '../../platform/database.ts';
import type { Failure } from '../../platform/errors.ts';
import { byName } from '../../vault/names.ts';
import type { VisitResult } from './visits.ts';

export interface Visit {
  runId: string;
  serverId: string;
  /** As it was written when the run reached it. */
  name: string;
  /** Null until the run ends, and where no node had the server as its target, as with the source of a copy. */
  status: VisitResult['status'] | null;
  path: string | null;
  error: Failure | null;
}

export type FailedServer = Visit & { path: string; error: Failure };

const SELECT_VISITS = `
  SELECT run_id AS "runId", server_id AS "serverId", server_name AS name, status::text, path,
    CASE WHEN error_code IS NOT NULL THEN json_build_object('code', error_code, 'message', error_message) END AS error
  FROM visit`;

/** By run and in order of name, the servers on which a node failed, whether or not that failed the run. */
export async function failedServersOf(sql: Sql, runIds: string[]): Promise<Map<string, FailedServer[]>> {
  const rows = await sql.query<FailedServer>(
    `${SELECT_VISITS} WHERE run_id = ANY($1::text[]) AND status = 'FAILED'`,
    [runIds],
  );
  return Map.groupBy(
    rows.sort((a, b) => byName(a.name, b.name)),
    ({ runId }) => runId,
  );
}

/** Each takes one query for a whole page of runs. */
export interface VisitReader {
  failedServers(runId: string): Promise<FailedServer[]>;
  visit(key: Pick<Visit, 'runId' | 'serverId'>): Promise<Visit | undefined>;
}

export function createVisitReader(sql: Sql): VisitReader {
  return {
    failedServers: createBatcher(async (runIds: string[]) => {
      const failed = await failedServersOf(sql, runIds);
      return runIds.map((runId) => failed.get(runId) ?? []);
    }),
    visit: createBatcher(async (keys) => {
      const rows = await sql.query<Visit>(
        `${SELECT_VISITS} WHERE (server_id, run_id) IN (SELECT * FROM unnest($1::text[], $2::text[]))`,
        [keys.map((key) => key.serverId), keys.map((key) => key.runId)],
      );
      const found = new Map(rows.map((row) => [row.serverId + row.runId, row]));
      return keys.map((key) => found.get(key.serverId + key.runId));
    }),
  };
}
