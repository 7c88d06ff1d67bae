-- Gives a row a new etag when an update changes it. The arguments name columns that are no part of an edit.
CREATE FUNCTION renew_etag() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  ignored text[] := coalesce(TG_ARGV, '{}');
BEGIN
  IF to_jsonb(NEW) - ignored <> to_jsonb(OLD) - ignored THEN
    NEW.etag := gen_random_uuid();
  END IF;
  RETURN NEW;
END $$;

ALTER TABLE agent ADD COLUMN etag text NOT NULL DEFAULT gen_random_uuid();
ALTER TABLE skill ADD COLUMN etag text NOT NULL DEFAULT gen_random_uuid();
ALTER TABLE server ADD COLUMN etag text NOT NULL DEFAULT gen_random_uuid();
ALTER TABLE credential ADD COLUMN etag text NOT NULL DEFAULT gen_random_uuid();
ALTER TABLE secret ADD COLUMN etag text NOT NULL DEFAULT gen_random_uuid();
ALTER TABLE model_key ADD COLUMN etag text NOT NULL DEFAULT gen_random_uuid();
ALTER TABLE mcp_server ADD COLUMN etag text NOT NULL DEFAULT gen_random_uuid();
ALTER TABLE channel ADD COLUMN etag text NOT NULL DEFAULT gen_random_uuid();
ALTER TABLE automation ADD COLUMN etag text NOT NULL DEFAULT gen_random_uuid();

CREATE TRIGGER renew_etag BEFORE UPDATE ON agent FOR EACH ROW EXECUTE FUNCTION renew_etag();
CREATE TRIGGER renew_etag BEFORE UPDATE ON skill FOR EACH ROW EXECUTE FUNCTION renew_etag();
CREATE TRIGGER renew_etag BEFORE UPDATE ON server FOR EACH ROW EXECUTE FUNCTION renew_etag('updated_at', 'host_key_type');
CREATE TRIGGER renew_etag BEFORE UPDATE ON credential FOR EACH ROW EXECUTE FUNCTION renew_etag('updated_at');
CREATE TRIGGER renew_etag BEFORE UPDATE ON secret FOR EACH ROW EXECUTE FUNCTION renew_etag('updated_at');
CREATE TRIGGER renew_etag BEFORE UPDATE ON model_key FOR EACH ROW EXECUTE FUNCTION renew_etag();
CREATE TRIGGER renew_etag BEFORE UPDATE ON mcp_server FOR EACH ROW EXECUTE FUNCTION renew_etag('refreshed_at');

-- These two are also written at every delivery and every tick, which must not pay for the comparison.
CREATE TRIGGER renew_etag BEFORE UPDATE OF kind, is_default, sealed_settings ON channel
  FOR EACH ROW EXECUTE FUNCTION renew_etag();
CREATE TRIGGER renew_etag BEFORE UPDATE OF revision, folder ON automation
  FOR EACH ROW EXECUTE FUNCTION renew_etag();

CREATE TABLE seen_version (
  reader text NOT NULL,
  kind text NOT NULL,
  subject_id text NOT NULL,
  version_id text NOT NULL,
  thread_id text REFERENCES thread ON DELETE CASCADE ON UPDATE CASCADE,
  PRIMARY KEY (reader, kind, subject_id)
);
CREATE INDEX seen_version_thread_id_idx ON seen_version (thread_id);
