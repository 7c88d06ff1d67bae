// Runs from version 0.2 recorded no visits. This reads them out of their ledgers, newest run first, after the upgrade.
import ms from 'ms';
import type { Plan } from '../../library/plan.ts';
import { isTemplate } from '../../library/templates.ts';
import { type Background, createLoop } from '../../platform/background.ts';
import type { Sql } from '../../platform/database.ts';
import { type Json, isJsonObject, parseJson, storableText } from '../../platform/json.ts';
import type { Platform } from '../../platform/platform.ts';
import { referenceParts } from '../../vault/names.ts';
import type { NodeState } from '../ledger/events.ts';
import type { NodeRecord } from '../ledger/node-record.ts';
import { selectEventData } from '../ledger/read-sql.ts';
import { loadRecords } from '../ledger/records.ts';
import { childPath, isKey, segmentsOf } from '../paths.ts';
import { nodeAt } from '../plan-tree.ts';
import type { Plans } from '../plans.ts';
import { resultsIn, writeResults } from './visits.ts';

const BATCH_SIZE = 200;

interface OldRun {
  id: string;
  planId: string;
  hasEnded: boolean;
}

export function createVisitBacklog({ db, log, plans }: Platform & { plans: Plans }): Background {
  /** Workers share the work by locking their batches. A run that has not ended stays, and is read again later. */
  const readBatchBefore = (runId: string) =>
    db.sqlTransaction(async (tx) => {
      const runs = await tx.query<OldRun>(
        `SELECT run.id, plan_id AS "planId", finished_at IS NOT NULL AS "hasEnded"
         FROM visit_backlog JOIN run ON run.id = run_id WHERE run_id < $1
         ORDER BY run_id DESC LIMIT ${BATCH_SIZE} FOR UPDATE OF visit_backlog SKIP LOCKED`,
        [runId],
      );
      const serverIds = new Map<string, string>();
      for (const run of runs) await recordVisits(tx, run, await plans.load(run.planId), serverIds);
      await tx.query('DELETE FROM visit_backlog WHERE run_id = ANY($1::text[])', [
        runs.flatMap(({ id, hasEnded }) => (hasEnded ? id : [])),
      ]);
      return runs.at(-1)?.id;
    });

  return createLoop({
    name: "finding old runs' servers",
    log,
    intervalMs: ms('5m'),
    async pass(stopping) {
      // The tilde sorts after every id.
      for (let before: string | undefined = '~'; before && !stopping.aborted;)
        before = await readBatchBefore(before);
    },
  });
}

async function recordVisits(tx: Sql, run: OldRun, plan: Plan, serverIds: Map<string, string>): Promise<void> {
  const { root } = await loadRecords(tx, run.id);
  const names = new Map<string, string>();
  async function visit(record: NodeRecord, path: string): Promise<void> {
    for (const [segment, child] of record.children ?? []) await visit(child, childPath(path, segment));
    const { serverId, keptFrom } = record.state;
    if (serverId || keptFrom || record.children || record.attempt === 0) return;
    const name = await serverNameOf(tx, plan, path, record.state);
    if (name === undefined) return;
    const id = serverIds.get(name) ?? (await serverIdOf(tx, name));
    serverIds.set(name, id);
    names.set(id, name);
    record.state = { ...record.state, serverId: id };
  }
  await visit(root, '');
  if (names.size === 0) return;
  await tx.query(
    `INSERT INTO visit (run_id, server_id, server_name) SELECT $1, * FROM unnest($2::text[], $3::text[])
     ON CONFLICT DO NOTHING`,
    [run.id, [...names.keys()], [...names.values()]],
  );
  if (run.hasEnded) await writeResults(tx, [{ runId: run.id, results: resultsIn(root) }]);
}

/** A script, then the only kind with a target, gave its server as the first of its inputs. */
async function serverNameOf(
  sql: Sql,
  plan: Plan,
  path: string,
  state: NodeState,
): Promise<string | undefined> {
  const node = nodeAt(plan, path);
  if (node?.kind !== 'script') return undefined;
  const stored = state.inputsAt && (await selectEventData(sql, state.inputsAt.runId, state.inputsAt.seq));
  const name = serverIn(stored ? parseJson<NodeState>(stored).inputs : state.inputs);
  if (name !== undefined || state.error?.code !== 'outcome_unknown') return name;
  // Its worker died before it recorded any inputs, so only the workflow and the path can tell.
  const written = 'server' in node ? String(node.server) : undefined;
  if (written !== undefined && !isTemplate(written)) return written;
  const key = segmentsOf(path).at(-1) ?? '';
  return isKey(key) && !/^\[\d+\]$/.test(key) ? key.slice(1, -1) : undefined;
}

/** Long inputs were cut, and kept as text. */
function serverIn(inputs: Json | undefined): string | undefined {
  if (typeof inputs === 'string') return /^\{"server":"([^"]+)"/.exec(inputs)?.[1];
  return isJsonObject(inputs) && typeof inputs.server === 'string' ? storableText(inputs.server) : undefined;
}

/** A bare name was unique then, so it meant the oldest server that has it. One that is gone has its name for an id. */
async function serverIdOf(sql: Sql, reference: string): Promise<string> {
  const [server] = await sql.query<{ id: string }>(
    `SELECT id FROM server WHERE (name = $1 OR aliases @> ARRAY[lower($1)]) AND vault = coalesce($2, vault)
     ORDER BY id LIMIT 1`,
    referenceParts(reference),
  );
  return server?.id ?? reference;
}
