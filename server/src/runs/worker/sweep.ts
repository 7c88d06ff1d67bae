import { type Background, createLoop } from '../../platform/background.ts';
import type { Queue } from '../../platform/jobs.ts';
import type { Platform } from '../../platform/platform.ts';

const SWEEP_INTERVAL_MS = 60_000;

/** Gives a new job to any unfinished run whose own was deleted or failed for good. */
export function createSweep({ db, log, queue }: Platform & { queue: Queue<{ runId: string }> }): Background {
  const pass = () =>
    db.sqlTransaction(async (tx) => {
      // Matching on job_id again leaves alone a run that moved on after the snapshot was taken.
      const revived = await tx.query<{ runId: string; jobId: string }>(
        `WITH orphan AS MATERIALIZED (
           SELECT id, job_id FROM run
           WHERE status IN ('QUEUED', 'RUNNING', 'WAITING') AND job_id IS NOT NULL AND NOT EXISTS (
             SELECT 1 FROM pgboss.job WHERE name = $1 AND job.id = run.job_id AND state <= 'active'
           )
         )
         UPDATE run SET job_id = gen_random_uuid() FROM orphan WHERE run.id = orphan.id AND run.job_id = orphan.job_id
         RETURNING run.id AS "runId", run.job_id AS "jobId"`,
        [queue.name],
      );
      if (revived.length > 0) log.warn({ count: revived.length }, 'queued runs that had lost their jobs');
      await queue.add(
        tx,
        revived.map(({ runId, jobId }) => ({ id: jobId, data: { runId } })),
      );
    });
  return createLoop({ name: 'sweeping for runs with no job', log, intervalMs: SWEEP_INTERVAL_MS, pass });
}
