import { NO_RULES } from '../../access/answering.ts';
import type { Sql } from '../../platform/database.ts';
import { storableText } from '../../platform/json.ts';
import { textArray } from '../../platform/text-array.ts';
import { type EventRow, type NodeState, storedFormOf } from './events.ts';
import type { Batch, Hold, Release } from './ledger.ts';
import { MAX_PACKED_EVENTS, takeSmallLedgers } from './packing.ts';

/** What is written in the same statement as events, by its list in a batch. Each row is its run's id and two texts. */
const RIDERS = [
  ['checkpoints', 'run_checkpoint (run_id, key, value)'],
  ['visits', 'visit (run_id, server_id, server_name)'],
] as const;
const EVENT_PARAMETERS = 9;

function insertRider(table: string, index: number): string {
  const columns = [1, 2, 3].map((column) => `$${EVENT_PARAMETERS + 3 * index + column}::text[]`);
  return `, rider_${index} AS (
    INSERT INTO ${table} SELECT * FROM unnest(${columns.join()}) AS rider(run_id, first, second)
    WHERE (run_id IN (SELECT id FROM held)) IS TRUE ON CONFLICT DO NOTHING
  )`;
}

// The lock makes a claim wait for this commit, so the next holder reads a ledger that is complete.
const fencedAppend = (isRepeat: boolean, riderTables: string[]) => `
  WITH held AS MATERIALIZED (
    SELECT id FROM run WHERE id = ANY($1::text[]) AND epoch = ($2::jsonb ->> id)::int ORDER BY id FOR SHARE
  ), events AS (
    INSERT INTO run_event (run_id, seq, at, type, path, data, output)
    SELECT * FROM (
      SELECT unnest($3::text[]) AS run_id, unnest($4::int[]), to_timestamp(unnest($5::bigint[]) / 1000::float8),
        unnest($6::text[]), unnest($7::text[]), unnest($8::text[]), unnest($9::text[])
    ) AS event
    WHERE (run_id IN (SELECT id FROM held)) IS TRUE ${isRepeat ? 'ON CONFLICT DO NOTHING' : ''}
  )${riderTables.map(insertRider).join('')}
  SELECT hold.id FROM unnest($1::text[]) AS hold(id) WHERE hold.id NOT IN (SELECT id FROM held)`;

/** Returns the batches whose runs are still held, and writes nothing of the others. */
export async function appendFenced(sql: Sql, batches: Batch[], isRepeat: boolean): Promise<Batch[]> {
  const events: EventRow[] = [];
  const eventRunIds: string[] = [];
  for (const batch of batches) {
    const { runId } = batch.ledger.hold;
    for (const event of batch.events) {
      events.push(event);
      eventRunIds.push(runId);
    }
  }
  const riders = RIDERS.map(([list, table]) => ({
    table,
    rows: batches.flatMap((batch) => batch[list].map((row) => [batch.ledger.hold.runId, ...row] as const)),
  })).filter(({ rows }) => rows.length > 0);
  const statement = fencedAppend(
    isRepeat,
    riders.map(({ table }) => table),
  );
  const rows = await sql.query<{ id: string }>(statement, [
    textArray(batches.map(({ ledger }) => ledger.hold.runId)),
    `{${batches.map(({ ledger: { hold } }) => `"${hold.runId}":${hold.epoch}`).join()}}`,
    textArray(eventRunIds),
    `{${events.map((event) => event.seq).join()}}`,
    `{${events.map((event) => event.at).join()}}`,
    ...(['type', 'path', 'data', 'output'] as const).map((column) =>
      textArray(events.map((event) => event[column] ?? '')),
    ),
    ...riders.flatMap(({ rows }) =>
      ([0, 1, 2] as const).map((column) => textArray(rows.map((row) => row[column]))),
    ),
  ]);
  const lost = new Set(rows.map(({ id }) => id));
  return batches.filter(({ ledger }) => !lost.has(ledger.hold.runId));
}

export async function insertSealedOutputs(tx: Sql, batches: Batch[]): Promise<void> {
  const rows = batches.flatMap(({ ledger, sealedOutputs }) =>
    sealedOutputs.map((row) => ({ ...row, runId: ledger.hold.runId })),
  );
  await tx.query(
    `INSERT INTO run_secret (run_id, seq, sealed, erased_with)
     SELECT * FROM unnest($1::text[], $2::int[], $3::text[], $4::text[]) ON CONFLICT DO NOTHING`,
    [
      rows.map((row) => row.runId),
      rows.map((row) => row.seq),
      textArray(rows.map((row) => row.sealed)),
      rows.map((row) => row.erasedWith),
    ],
  );
}

/** Erases the true values that hold a password typed for one of these runs or occurrences, which have ended. */
export const eraseTypedOutputs = (ids: string): string => `DELETE FROM run_secret WHERE erased_with = ${ids}`;

/** For a re-run that is being created, and so has no holder yet. Stored outputs stay with the run that it repeats. */
export async function insertKeptNodes(
  sql: Sql,
  { runId, rerunOf }: { runId: string; rerunOf: string },
  kept: { path: string; state: NodeState }[],
): Promise<void> {
  if (kept.some(({ state }) => state.stored ?? state.inputsAt))
    await sql.query('INSERT INTO run_loan (run_id, lender_id) VALUES ($1, $2)', [runId, rerunOf]);
  const rows = kept.map(({ path, state }) => ({ path, ...storedFormOf(state) }));
  await sql.query(
    `INSERT INTO run_event (run_id, seq, at, type, path, data, output)
     SELECT $1, seq, now(), 'node', path, data, output
     FROM unnest($2::text[], $3::text[], $4::text[]) WITH ORDINALITY AS kept(path, data, output, seq)`,
    [
      runId,
      ...(['path', 'data', 'output'] as const).map((column) =>
        textArray(rows.map((row) => row[column] ?? '')),
      ),
    ],
  );
}

/** Locks the run until the transaction ends. */
export async function isStillHeld(tx: Sql, { runId, epoch }: Hold): Promise<boolean> {
  return (
    (await tx.query('SELECT 1 FROM run WHERE id = $1 AND epoch = $2 FOR SHARE', [runId, epoch])).length > 0
  );
}

export async function updateWaitsAndSignals(tx: Sql, batches: Batch[]): Promise<void> {
  const opened = batches.flatMap(({ ledger, openedWaits }) =>
    openedWaits.map(({ id, kind, path, message, payload = null, approval = false, rules = NO_RULES }) => ({
      id,
      run_id: ledger.hold.runId,
      kind,
      path,
      message: storableText(message).toWellFormed(),
      payload: JSON.stringify(payload),
      approval,
      approver_ids: rules.approverIds,
      approver_groups: rules.approverGroups,
      not_starter: rules.notStarter,
      barred_id: rules.barredId,
      required: rules.required,
    })),
  );
  if (opened[0]) {
    const columns = Object.keys(opened[0]).join();
    await tx.query(
      `INSERT INTO wait (${columns})
       SELECT ${columns} FROM json_populate_recordset(NULL::wait, $1::json) ON CONFLICT DO NOTHING`,
      [JSON.stringify(opened)],
    );
  }
  for (const { waitId, number, comment } of batches.flatMap((batch) => batch.comments)) {
    await tx.query('UPDATE wait_answer SET comment = $3 WHERE wait_id = $1 AND number = $2', [
      waitId,
      number,
      storableText(comment),
    ]);
  }
  await tx.query(
    `WITH withdrawn AS (UPDATE wait SET closed_at = now() WHERE id = ANY($1::text[]) AND closed_at IS NULL)
     DELETE FROM run_inbox WHERE run_id = ANY($2::text[]) AND id = ANY($3::text[])`,
    [
      batches.flatMap((batch) => batch.withdrawnWaitIds),
      batches.map((batch) => batch.ledger.hold.runId),
      batches.flatMap((batch) => batch.readSignalIds),
    ],
  );
}

export interface Released {
  hold: Hold;
  release: Release;
  lastSeq: number;
}

/** The subquery hides the list's length from the planner, which would otherwise plan each call for its own. */
const ANY_ENDED = 'ANY((SELECT $1::text[])::text[])';

export async function endRuns(tx: Sql, runs: Released[]): Promise<void> {
  const text = (value: string | undefined) => value && storableText(value);
  const packed = await takeSmallLedgers(
    tx,
    runs.flatMap(({ hold, lastSeq }) =>
      hold.automationId && lastSeq <= MAX_PACKED_EVENTS ? hold.runId : [],
    ),
  );
  await tx.query(
    `WITH checkpoints AS (DELETE FROM run_checkpoint WHERE run_id = ${ANY_ENDED}),
          messages AS (DELETE FROM run_inbox WHERE run_id = ${ANY_ENDED}),
          secrets AS (${eraseTypedOutputs(ANY_ENDED)})
     UPDATE run SET status = ended.status, output = ended.output, response = ended.response, sinks = ended.sinks,
       packed_ledger = ended.packed,
       error_code = ended.code, error_message = ended.message, failed_path = ended.path,
       repeatable = ended.repeatable AND resolved_at IS NULL,
       tolerated_failures = ended.tolerated, tolerated_out_of = ended.out_of, failed_cleanups = ended.cleanups,
       finished_at = now(), epoch = epoch + 1, job_id = NULL, sealed_passwords = NULL
     FROM unnest($1::text[], $2::run_status[], $3::text[], $4::text[], $5::text[], $6::text[], $7::text[], $8::bool[],
       $9::int[], $10::int[], $11::text[], $12::text[], $13::bytea[])
       AS ended(id, status, output, response, code, message, path, repeatable, tolerated, out_of, cleanups, sinks, packed)
     WHERE run.id = ended.id AND run.id = ${ANY_ENDED}`,
    [
      runs.map(({ hold }) => hold.runId),
      runs.map(({ release }) => release.status),
      runs.map(({ release }) => release.output),
      runs.map(({ release }) => text(release.response)),
      runs.map(({ release }) => release.error?.code),
      runs.map(({ release }) => text(release.error?.message)),
      runs.map(({ release }) => release.failedPath),
      runs.map(({ release }) => release.repeatable ?? false),
      runs.map(({ release }) => release.shortfalls?.tolerated?.failures ?? 0),
      runs.map(({ release }) => release.shortfalls?.tolerated?.outOf),
      runs.map(({ release: { shortfalls } }) =>
        shortfalls?.failedCleanups.length ? JSON.stringify(shortfalls.failedCleanups) : null,
      ),
      runs.map(({ release }) => release.sinks),
      runs.map(({ hold }) => packed.get(hold.runId)),
    ],
  );
}

/**
 * Returns the jobs to queue. Senders need the lock that this transaction already has, so a signal is either seen
 * here and gets a job at once, or its sender finds the run parked and queues one.
 */
export async function parkRuns(
  tx: Sql,
  runs: Released[],
): Promise<{ id: string; data: { runId: string } }[]> {
  const parked = await tx.query<{ runId: string; jobId: string | null }>(
    `WITH parked AS (
       SELECT *, status = 'QUEUED' OR EXISTS (SELECT 1 FROM run_inbox WHERE run_id = given.id) AS has_work
       FROM unnest($1::text[], $2::run_status[], $3::float8[]) AS given(id, status, wake_at)
     )
     UPDATE run SET epoch = epoch + 1,
       status = CASE WHEN has_work THEN 'QUEUED' ELSE parked.status END,
       job_id = CASE WHEN has_work THEN gen_random_uuid() END,
       wake_at = CASE WHEN NOT has_work THEN parked.wake_at END
     FROM parked WHERE run.id = parked.id AND run.id = ANY($1::text[])
     RETURNING run.id AS "runId", run.job_id AS "jobId"`,
    [
      runs.map(({ hold }) => hold.runId),
      runs.map(({ release }) => release.status),
      runs.map(({ release }) => release.wakeAt),
    ],
  );
  return parked.flatMap(({ runId, jobId }) => (jobId ? { id: jobId, data: { runId } } : []));
}
