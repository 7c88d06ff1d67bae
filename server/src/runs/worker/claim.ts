import type { Sql } from '../../platform/database.ts';
import type { Job } from '../../platform/jobs.ts';
import type { Hold } from '../ledger/ledger.ts';

export interface ClaimedRun {
  id: string;
  jobId: string;
  epoch: number;
  planId: string;
  ownerId: string;
  filedUnder: string | null;
  inputs: string;
  sealedPasswords: string | null;
  trigger: string;
  setting: string;
  automationId: string | null;
  occurrenceId: string | null;
  threadId: string | null;
  /** False for a run whose ledger is known to be empty. */
  hasHistory: boolean;
  hasSignals: boolean;
  /** Its last holder never let go of it. */
  wasAbandoned: boolean;
}

/** Raising the epoch shuts out any earlier holder. A job that is not its run's current one claims nothing. */
export function claimRuns(sql: Sql, jobs: Job<{ runId: string }>[]): Promise<ClaimedRun[]> {
  return sql.query(
    `UPDATE run SET epoch = epoch + 1, status = 'RUNNING', wake_at = NULL, started_at = coalesce(started_at, now())
     WHERE id = ANY(ARRAY(
       SELECT id FROM run WHERE id = ANY($1::text[]) AND job_id = ANY($2::uuid[]) ORDER BY id FOR NO KEY UPDATE
     ))
     RETURNING id, job_id AS "jobId", epoch, plan_id AS "planId", owner_id AS "ownerId", inputs,
       filed_under AS "filedUnder", sealed_passwords AS "sealedPasswords", trigger, setting,
       automation_id AS "automationId", occurrence_id AS "occurrenceId", thread_id AS "threadId",
       epoch > 1 OR rerun_of IS NOT NULL AS "hasHistory",
       epoch > 1 AND (SELECT status FROM run AS unclaimed WHERE unclaimed.id = run.id) = 'RUNNING' AS "wasAbandoned",
       EXISTS (SELECT 1 FROM run_inbox WHERE run_id = run.id) AS "hasSignals"`,
    [jobs.map((job) => job.data.runId), jobs.map((job) => job.id)],
  );
}

export function holdOf(run: ClaimedRun, job: Job<{ runId: string }>): Hold {
  const { id: runId, epoch, automationId, occurrenceId, threadId } = run;
  return { runId, epoch, job, automationId, occurrenceId, threadId };
}
