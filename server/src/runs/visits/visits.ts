// Which runs touched which servers. A *visit* is one run on one server, however many of its nodes ran there.
//
// A node says that it is about to reach a server (`NodeContext.reach`). The first time in a run, that adds the visit's
// row to a commit that the node makes anyway, so the server's page shows a run while it is still in progress. The results
// are written once, as the run ends: only then is it known which failures a retry has made good.
import type { Sql } from '../../platform/database.ts';
import type { Failure } from '../../platform/errors.ts';
import { storableText } from '../../platform/json.ts';
import type { NodeRecord } from '../ledger/node-record.ts';
import { childPath } from '../paths.ts';

/** From best to worst. A visit has the worst of its nodes' results. */
const RESULTS = ['SUCCEEDED', 'CANCELLED', 'FAILED'] as const;
/** The node has the whole message. */
const MAX_MESSAGE_LENGTH = 500;

export interface VisitResult {
  serverId: string;
  status: (typeof RESULTS)[number];
  /** The first node with that result. */
  path: string;
  error?: Failure;
}

/** A result that a re-run kept is no visit: that run left the server alone. */
export function resultsIn(root: NodeRecord): VisitResult[] {
  const worst = new Map<string, VisitResult & { rank: number; seq: number }>();
  function visit(record: NodeRecord, path: string): void {
    const { serverId, keptFrom, error } = record.state;
    const status = RESULTS.find((result) => result === record.state.status);
    if (serverId !== undefined && status && !keptFrom) {
      const [rank, known] = [RESULTS.indexOf(status), worst.get(serverId)];
      if (!known || rank > known.rank || (rank === known.rank && record.seq < known.seq))
        worst.set(serverId, { serverId, status, path, error, rank, seq: record.seq });
    }
    for (const [segment, child] of record.children ?? []) visit(child, childPath(path, segment));
  }
  visit(root, '');
  return [...worst.values()];
}

export async function writeResults(
  tx: Sql,
  runs: { runId: string; results: VisitResult[] }[],
): Promise<void> {
  const rows = runs.flatMap(({ runId, results }) => results.map((result) => ({ runId, ...result })));
  if (rows.length === 0) return;
  // An upsert finds each row by its key, whatever the planner thinks of the table's size.
  await tx.query(
    `INSERT INTO visit (server_id, run_id, server_name, status, path, error_code, error_message)
     SELECT server_id, run_id, '', status, path, code, message
     FROM unnest($1::text[], $2::text[], $3::run_status[], $4::text[], $5::text[], $6::text[])
       AS result(server_id, run_id, status, path, code, message)
     ON CONFLICT (server_id, run_id) DO UPDATE SET status = excluded.status, path = excluded.path,
       error_code = excluded.error_code, error_message = excluded.error_message`,
    [
      rows.map((row) => row.serverId),
      rows.map((row) => row.runId),
      rows.map((row) => row.status),
      rows.map((row) => row.path),
      rows.map((row) => row.error?.code),
      rows.map(
        ({ error }) => error && storableText(error.message.slice(0, MAX_MESSAGE_LENGTH).toWellFormed()),
      ),
    ],
  );
}
