ALTER TABLE server
  ADD COLUMN aliases text[] NOT NULL DEFAULT '{}',
  ADD COLUMN vars text NOT NULL DEFAULT '{}',
  ADD COLUMN facts text;
-- Every script looks its server up here, and must not have to read a list of pending entries first.
CREATE INDEX server_aliases ON server USING gin (aliases) WITH (fastupdate = off);

-- Facts are observed, not edited, so gathering them never conflicts with an open form.
CREATE OR REPLACE TRIGGER renew_etag BEFORE UPDATE ON server
  FOR EACH ROW EXECUTE FUNCTION renew_etag('updated_at', 'host_key_type', 'facts');
