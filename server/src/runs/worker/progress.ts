import type { Database, Sql } from '../../platform/database.ts';
import { parseJson } from '../../platform/json.ts';
import { outputBytes, type Progress } from '../interpreter/execution.ts';
import { type Cancel, hasEnded } from '../ledger/events.ts';
import { NodeRecord } from '../ledger/node-record.ts';
import { selectCheckpoints, selectOutput, selectProgress } from '../ledger/read-sql.ts';
import { MAX_OUTPUT_BYTES } from '../node-kind.ts';
import { isKey } from '../paths.ts';

export function noProgress(): Progress {
  return {
    root: new NodeRecord(),
    checkpoints: new Map(),
    startedNodes: 0,
    firstCancelSeq: 0,
    lastCancelSeq: 0,
  };
}

/** What a run's earlier holders did. */
export async function loadProgress(sql: Sql, runId: string): Promise<Progress> {
  const rows = await selectProgress(sql, runId, 'short');
  const cancels = rows.filter((row) => row.type === 'cancel');
  const withLongOutput = new Set(rows.flatMap(({ seq, output }) => (output === null ? [seq] : [])));

  // A fleet's outputs can add up to gigabytes, so only those that a node can still read are fetched.
  async function fetchOutputsInside(parent: NodeRecord): Promise<void> {
    let bytes = 0;
    for (const [segment, child] of parent.children ?? []) {
      const { state, seq } = child;
      if (!hasEnded(state.status)) await fetchOutputsInside(child);
      if (!withLongOutput.has(seq)) continue;
      // A kept item may yet move or leave, if its list was edited.
      const isSummed = isKey(segment) && state.keptFrom === undefined;
      if (isSummed && bytes > MAX_OUTPUT_BYTES) state.outputDropped = 'too_large';
      else state.output = await selectOutput(sql, runId, seq);
      if (isSummed) bytes += outputBytes(state.output);
    }
  }

  const root = NodeRecord.of(rows);
  await fetchOutputsInside(root);
  return {
    root,
    checkpoints: await selectCheckpoints(sql, runId),
    startedNodes: new Set(rows.flatMap(({ type, path }) => (type === 'node' ? [path] : []))).size,
    firstCancelSeq: cancels[0]?.seq ?? 0,
    lastCancelSeq: cancels.at(-1)?.seq ?? 0,
    withoutCleanup: cancels.some(({ data }) => (JSON.parse(data) as Cancel).withoutCleanup),
  };
}

/** What templates see as `previous`. */
export async function loadPrevious(db: Database, runId: string): Promise<NodeRecord | undefined> {
  const run = await db.prisma.run.findUnique({ where: { id: runId }, select: { output: true } });
  if (!run) return undefined;
  const root = NodeRecord.of(await selectProgress(db, runId, 'all'));
  root.state = { status: 'SUCCEEDED', output: parseJson(run.output ?? 'null') };
  return root;
}
