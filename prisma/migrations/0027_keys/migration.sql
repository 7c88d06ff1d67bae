ALTER TABLE occurrence ADD COLUMN key text COLLATE "C", ADD COLUMN resolved_at timestamptz(3);
CREATE INDEX occurrence_by_key ON occurrence (automation_id, key, number) WHERE key IS NOT NULL;
