ALTER TABLE occurrence ADD COLUMN key text COLLATE "C", ADD COLUMN resolved_at timestamptz(3);
CREATE INDEX occurrence_by_key ON occurrence (automation_id, key, number) WHERE key IS NOT NULL;

ALTER TABLE automation ADD COLUMN slots jsonb NOT NULL DEFAULT '[]';
UPDATE automation SET slots = jsonb_build_array(jsonb_build_object(
  'occurrenceId', occurrence_id,
  'runId', run_id,
  'key', NULL,
  'retryAt', (extract(epoch FROM retry_at) * 1000)::bigint,
  'stopping', stopping
)) WHERE run_id IS NOT NULL;
ALTER TABLE automation DROP COLUMN occurrence_id, DROP COLUMN run_id, DROP COLUMN retry_at, DROP COLUMN stopping;
