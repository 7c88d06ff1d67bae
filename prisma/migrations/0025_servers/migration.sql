ALTER TABLE server
  ADD COLUMN aliases text[] NOT NULL DEFAULT '{}',
  ADD COLUMN vars text NOT NULL DEFAULT '{}',
  ADD COLUMN imported text,
  ADD COLUMN facts text,
  ADD COLUMN last_contact_at timestamptz(3);
-- Every script looks its server up here, and must not have to read a list of pending entries first.
CREATE INDEX server_aliases ON server USING gin (aliases) WITH (fastupdate = off);

-- What is observed is no edit, so a probe or a run never conflicts with an open form.
CREATE OR REPLACE TRIGGER renew_etag BEFORE UPDATE ON server
  FOR EACH ROW EXECUTE FUNCTION renew_etag('updated_at', 'host_key_type', 'imported', 'facts', 'last_contact_at');

CREATE TABLE variable (
  id text PRIMARY KEY,
  etag text NOT NULL DEFAULT gen_random_uuid(),
  vault text NOT NULL REFERENCES vault,
  name text NOT NULL,
  value text NOT NULL,
  updated_at timestamptz(3) NOT NULL,
  UNIQUE (name, vault)
);
-- A launch asks by etag whether the values in its cached plan are still current.
CREATE INDEX variable_by_etag ON variable (etag);
CREATE TRIGGER renew_etag BEFORE UPDATE ON variable FOR EACH ROW EXECUTE FUNCTION renew_etag('updated_at');

-- No foreign key to server: history outlives a server, and the check would lock its row for every run.
CREATE TABLE visit (
  server_id text COLLATE "C" NOT NULL,
  run_id text COLLATE "C" NOT NULL REFERENCES run (id) ON DELETE CASCADE,
  server_name text NOT NULL,
  status run_status,
  path text,
  error_code text,
  error_message text,
  PRIMARY KEY (server_id, run_id)
);
CREATE INDEX visit_by_run ON visit (run_id);

-- SQL cannot read a packed ledger, so a worker finds the visits of these runs after the upgrade.
CREATE TABLE visit_backlog (
  run_id text COLLATE "C" PRIMARY KEY REFERENCES run (id) ON DELETE CASCADE
);
INSERT INTO visit_backlog (run_id)
SELECT id FROM run WHERE plan_id IN (SELECT id FROM run_plan WHERE strpos(body, '"kind":"script"') > 0);
