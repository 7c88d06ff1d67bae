import type { Sql } from '../../platform/database.ts';
import type { Failure } from '../../platform/errors.ts';
import { type Hold, Ledger, type LedgerDeps } from '../ledger/ledger.ts';
import { selectLastSeq, selectUnfinishedPaths } from '../ledger/read-sql.ts';

/** Fails a run that cannot be interpreted, without loading it. No cleanup node runs. */
export async function giveUp(deps: LedgerDeps & { db: Sql }, hold: Hold, error: Failure): Promise<void> {
  const { db } = deps;
  const paths = await selectUnfinishedPaths(db, hold.runId);
  const waits = await db.query<{ id: string; path: string }>(
    'SELECT id, path FROM wait WHERE run_id = $1 AND closed_at IS NULL',
    [hold.runId],
  );
  const ledger = new Ledger(hold, await selectLastSeq(db, hold.runId), deps);
  for (const { id, path } of waits) {
    ledger.batch.withdrawnWaitIds.push(id);
    ledger.append('withdrawn', path, { waitId: id });
  }
  for (const path of paths) ledger.append('node', path, { status: 'CANCELLED' });
  await ledger.release({ status: 'FAILED', error });
}
