ALTER TABLE run
  ADD COLUMN tolerated_failures integer NOT NULL DEFAULT 0,
  ADD COLUMN tolerated_out_of integer,
  ADD COLUMN failed_cleanups text,
  ADD COLUMN cancelled_at timestamptz(3),
  ADD COLUMN cancelled_by text;

ALTER TABLE wait
  ADD COLUMN covers text,
  ADD COLUMN kept_from text;

CREATE INDEX run_reruns ON run (rerun_of) WHERE rerun_of IS NOT NULL;

-- A run that is cleaning up now must know that the next cancel is its second.
UPDATE run SET cancelled_at = (SELECT min(at) FROM run_event WHERE run_id = run.id AND type = 'cancel')
WHERE finished_at IS NULL;

-- Only the ledgers of runs whose plan can tolerate a failure are read. A failure inside another counts once.
WITH failed AS MATERIALIZED (
  SELECT run.id, node.path
  FROM run, LATERAL (
    SELECT DISTINCT ON (path) path, data FROM run_event WHERE run_id = run.id AND type = 'node' ORDER BY path, seq DESC
  ) AS node
  WHERE run.status = 'SUCCEEDED' AND starts_with(node.data, '{"status":"FAILED"')
    AND run.plan_id IN (SELECT id FROM run_plan WHERE body ~ '"onError":"continue"|"maxFailures":[1-9]')
), outermost AS (
  SELECT id, path FROM failed
  EXCEPT
  SELECT id, path FROM failed, generate_series(2, length(path)) AS cut
  WHERE substr(path, cut, 1) IN ('/', '[') AND (id, left(path, cut - 1)) IN (SELECT id, path FROM failed)
)
UPDATE run SET tolerated_failures = counted.failures
FROM (SELECT id, count(*) AS failures FROM outermost GROUP BY id) AS counted WHERE run.id = counted.id;
