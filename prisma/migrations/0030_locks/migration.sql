CREATE TABLE run_lock (
  run_id text COLLATE "C" NOT NULL REFERENCES run (id) ON DELETE CASCADE,
  path text NOT NULL,
  name text NOT NULL,
  place bigserial NOT NULL,
  signal_key text,
  asked_at timestamptz(3) NOT NULL DEFAULT now(),
  held_at timestamptz(3),
  PRIMARY KEY (run_id, path)
);
CREATE INDEX run_lock_by_name ON run_lock (name, place);
