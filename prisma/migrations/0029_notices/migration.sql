-- The kinds of channel are listed in code, so that a new one needs no migration.
DROP TRIGGER renew_etag ON channel;
ALTER TABLE channel
  ALTER COLUMN kind TYPE text,
  ADD COLUMN uid uuid NOT NULL DEFAULT gen_random_uuid(),
  ADD COLUMN recipients text[] NOT NULL DEFAULT '{""}',
  ADD COLUMN window_ends_at timestamptz(3),
  ADD COLUMN window_count integer NOT NULL DEFAULT 0,
  ADD COLUMN is_storm boolean NOT NULL DEFAULT false;
DROP TYPE channel_kind;
UPDATE channel SET recipients = string_to_array(target, ', ') WHERE kind = 'EMAIL';
CREATE TRIGGER renew_etag BEFORE UPDATE OF kind, is_default, sealed_settings ON channel
  FOR EACH ROW EXECUTE FUNCTION renew_etag();

ALTER TABLE notice
  ADD COLUMN servers text[] NOT NULL DEFAULT '{}',
  ADD COLUMN incident text COLLATE "C",
  ADD COLUMN muted boolean NOT NULL DEFAULT false;

ALTER TABLE delivery
  ADD COLUMN digest_at timestamptz(3),
  ADD COLUMN is_held boolean NOT NULL DEFAULT false;
CREATE INDEX delivery_held ON delivery (digest_at) WHERE is_held;

CREATE TABLE incident (
  key text COLLATE "C" PRIMARY KEY,
  wait_id text COLLATE "C",
  was_sent boolean NOT NULL
);
CREATE INDEX incident_of_wait ON incident (wait_id) WHERE wait_id IS NOT NULL;

CREATE TABLE page (
  channel_id text COLLATE "C" NOT NULL REFERENCES channel (id) ON DELETE CASCADE,
  alert text COLLATE "C" NOT NULL,
  incident text COLLATE "C" NOT NULL,
  attempts integer NOT NULL DEFAULT 0,
  retry_at timestamptz(3),
  PRIMARY KEY (channel_id, alert, incident)
);
CREATE INDEX page_by_incident ON page (incident);
