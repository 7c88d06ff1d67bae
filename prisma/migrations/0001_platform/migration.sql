CREATE TABLE command_receipt (
  person_id text COLLATE "C" NOT NULL,
  command_id text COLLATE "C" NOT NULL,
  payload_hash text NOT NULL,
  result text NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  PRIMARY KEY (person_id, command_id)
);

CREATE TABLE setting (
  name text PRIMARY KEY,
  value jsonb NOT NULL
);

CREATE TABLE usage (
  user_kind text NOT NULL,
  user_id text NOT NULL,
  used_kind text NOT NULL,
  used_id text NOT NULL,
  PRIMARY KEY (user_kind, user_id, used_kind, used_id)
);
CREATE INDEX usage_used ON usage (used_kind, used_id);
