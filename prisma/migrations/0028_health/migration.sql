CREATE TYPE health AS ENUM ('OK', 'DEGRADED', 'FAILING', 'OVERDUE', 'CANNOT_START');

-- A value that ALTER TYPE adds cannot be used in the same transaction, and a restore is one transaction.
ALTER TYPE notice_kind RENAME TO notice_kind_without_overdue;
CREATE TYPE notice_kind AS ENUM ('MESSAGE', 'FAILURE', 'RECOVERY', 'WAIT', 'OVERDUE');
ALTER TABLE notice ALTER COLUMN kind TYPE notice_kind USING kind::text::notice_kind;
DROP TYPE notice_kind_without_overdue;

ALTER TABLE automation
  ALTER COLUMN workflow_id DROP NOT NULL,
  ADD COLUMN last_success_at timestamptz(3),
  ADD COLUMN expecting_since timestamptz(3),
  ADD COLUMN overdue_at timestamptz(3),
  ADD COLUMN overdue_noted boolean NOT NULL DEFAULT false,
  ADD COLUMN muted_until timestamptz(3),
  ADD COLUMN muted_reason text,
  ADD COLUMN muted_by text;
CREATE INDEX automation_overdue ON automation (overdue_at) WHERE overdue_at IS NOT NULL;
CREATE INDEX automation_next ON automation (next_run_at) WHERE next_run_at IS NOT NULL;
CREATE INDEX automation_last ON automation (last_finished_at) WHERE last_finished_at IS NOT NULL;
CREATE INDEX run_finished_alone ON run (finished_at) WHERE automation_id IS NULL AND finished_at IS NOT NULL;

CREATE TABLE key_state (
  automation_id text COLLATE "C" NOT NULL REFERENCES automation (id) ON DELETE CASCADE,
  fingerprint text COLLATE "C" NOT NULL,
  key text,
  troubles text NOT NULL,
  failures integer NOT NULL,
  health health NOT NULL,
  since timestamptz(3),
  reason text,
  run_id text COLLATE "C",
  told text,
  tell_at timestamptz(3),
  PRIMARY KEY (automation_id, fingerprint)
);
CREATE INDEX key_state_unhealthy ON key_state (automation_id, health, since) WHERE health <> 'OK';
CREATE INDEX key_state_to_tell ON key_state (tell_at) WHERE tell_at IS NOT NULL;

UPDATE automation SET last_success_at = coalesce(
  (SELECT finished_at FROM occurrence WHERE automation_id = automation.id AND status = 'SUCCEEDED'
   ORDER BY number DESC LIMIT 1),
  (SELECT finished_at FROM run WHERE id = previous_run_id));

-- Each key's state is worked out from its history. Only a key's fingerprint was stored, so it has no name yet.
WITH RECURSIVE mended_run AS (
  SELECT rerun_of AS id FROM run WHERE rerun_of IS NOT NULL AND status = 'SUCCEEDED'
  UNION
  SELECT run.rerun_of FROM mended_run JOIN run USING (id) WHERE run.rerun_of IS NOT NULL
), result AS NOT MATERIALIZED (
  SELECT automation_id, coalesce(dedupe_key, '') AS fingerprint, number, finished_at,
    status = 'SUCCEEDED' OR coalesce(run_id IN (SELECT id FROM mended_run), false) AS succeeded
  FROM occurrence WHERE status = 'SUCCEEDED' OR (status = 'FAILED' AND error_code IS DISTINCT FROM 'rejected')
), latest AS (
  SELECT automation_id, fingerprint, max(number) AS number, coalesce(max(number) FILTER (WHERE succeeded), 0) AS success
  FROM result GROUP BY 1, 2
), streak AS (
  SELECT automation_id, fingerprint, count(*) AS failures, min(finished_at) AS since
  FROM result JOIN latest USING (automation_id, fingerprint)
  WHERE NOT succeeded AND result.number > latest.success GROUP BY 1, 2
), unhealthy AS (
  SELECT latest.automation_id, latest.fingerprint, o.id AS occurrence_id, o.run_id, coalesce(failures, 0) AS failures,
    coalesce(streak.since, o.finished_at) AS since,
    CASE WHEN failures IS NULL THEN 'DEGRADED' WHEN o.attempts = 0 THEN 'CANNOT_START' ELSE 'FAILING' END AS health,
    CASE WHEN failures IS NULL THEN 'tolerated' ELSE coalesce(o.error_code, 'failed') END AS code,
    coalesce(substring(run.failed_path FROM '^[\w-]*'), '') AS node,
    CASE WHEN failures IS NOT NULL THEN left(coalesce(o.error_message, 'It failed.'), 2000)
      WHEN run.tolerated_out_of IS NOT NULL
        THEN format('It succeeded, but %s of %s failed.', run.tolerated_failures, run.tolerated_out_of)
      ELSE format('It succeeded, but with %s.',
        CASE run.tolerated_failures WHEN 1 THEN '1 failure' ELSE run.tolerated_failures || ' failures' END)
    END AS reason
  FROM latest
  JOIN occurrence o ON o.automation_id = latest.automation_id AND o.number = latest.number
  LEFT JOIN streak ON streak.automation_id = latest.automation_id AND streak.fingerprint = latest.fingerprint
  LEFT JOIN run ON run.id = o.run_id
  WHERE failures IS NOT NULL OR (o.status = 'SUCCEEDED' AND run.tolerated_failures > 0)
  UNION ALL
  -- Retention may have deleted every result of an automation that people were told is failing.
  SELECT id, '', NULL, NULL, 1, to_timestamp(told.at / 1000), 'FAILING', split_part(told.failure, ' ', 1),
    split_part(told.failure, ' ', 2), 'Its last occurrence failed, and is no longer in the history.'
  FROM automation, LATERAL (
    SELECT key AS failure, value::float8 AS at FROM json_each_text(failures_told::json)
    WHERE key NOT LIKE 'rejected %' ORDER BY 2 DESC LIMIT 1
  ) AS told
  WHERE id NOT IN (SELECT automation_id FROM latest)
)
INSERT INTO key_state (automation_id, fingerprint, failures, health, since, reason, run_id, troubles)
SELECT automation_id, fingerprint, failures, health::health, since, reason, run_id, json_build_array(json_build_object(
  'kind', health, 'code', code, 'node', node, 'server', NULL, 'message', reason,
  'since', round(extract(epoch FROM since) * 1000), 'count', greatest(failures, 1),
  'occurrenceId', occurrence_id, 'runId', run_id))::text
FROM unhealthy WHERE automation_id IN (SELECT id FROM automation WHERE state <> 'ARCHIVED');

-- People have heard of these, so they are not told again, and are told of the recovery.
UPDATE key_state SET told = json_build_object('', json_build_object('flips', '[]'::json, 'known', (
  SELECT json_object_agg(key, json_build_object('at', value, 'incident', 'trouble ' || automation_id || fingerprint))
  FROM json_each(failures_told::json))))::text
FROM automation WHERE id = automation_id AND failures_told <> '{}' AND health <> 'DEGRADED';
ALTER TABLE automation DROP COLUMN failures_told;
CREATE INDEX automation_muted ON automation (muted_until) WHERE muted_until IS NOT NULL;
