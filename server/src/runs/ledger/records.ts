import type { Sql } from '../../platform/database.ts';
import { type EventRow, hasEnded, MAX_INLINE_LENGTH, nodeStateIn, withoutInputs } from './events.ts';
import { NodeRecord } from './node-record.ts';
import { mayNotify, outputBytes } from './outputs.ts';
import { selectProgressPage } from './read-sql.ts';

/** Past this much of them, even short outputs and inputs are left in the database. */
const MAX_INLINE_TOTAL = 8 * 1024 * 1024;
/** A reference takes about this much memory itself. */
const REFERENCE_LENGTH = 100;

/** Folds a run's ledger into its tree of records, a page at a time and without its long outputs. */
export async function loadRecords(
  sql: Sql,
  runId: string,
): Promise<{ root: NodeRecord; cancels: EventRow[] }> {
  const root = new NodeRecord();
  const cancels: EventRow[] = [];
  let inlineTotal = 0;
  for (let after: number | undefined = 0; after !== undefined;) {
    const page = await selectProgressPage(sql, runId, after);
    for (const row of page.rows) {
      const { type, path, seq, at, data, output } = row;
      if (type === 'cancel') {
        cancels.push(row);
        continue;
      }
      let state = nodeStateIn(runId, row);
      if (hasEnded(state.status)) inlineTotal += data.length + (output?.length ?? 0);
      const isFull = inlineTotal > MAX_INLINE_TOTAL;
      if (isFull || data.length > MAX_INLINE_LENGTH) state = withoutInputs(state, { runId, seq });
      if (isFull && output && output.length > REFERENCE_LENGTH && !state.stored) {
        const stored = {
          runId,
          seq,
          bytes: outputBytes(state.output),
          mayNotify: mayNotify(output) || undefined,
        };
        state = { ...state, output: undefined, stored };
      }
      root.descend(path).apply(state, seq, at);
    }
    after = page.isFull ? page.rows.at(-1)?.seq : undefined;
  }
  return { root, cancels };
}
