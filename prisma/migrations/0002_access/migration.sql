CREATE TYPE role AS ENUM ('VIEWER', 'OPERATOR', 'ADMIN');
CREATE TYPE token_mode AS ENUM ('RESEARCH', 'GENERATION', 'EXECUTION');

CREATE TABLE person (
  id text PRIMARY KEY,
  name text NOT NULL,
  email text NOT NULL UNIQUE,
  role role NOT NULL,
  password_hash text,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  revoked_at timestamptz(3)
);

CREATE TABLE token (
  id text PRIMARY KEY,
  secret_hash text NOT NULL UNIQUE,
  person_id text NOT NULL REFERENCES person,
  name text NOT NULL,
  mode token_mode NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  expires_at timestamptz(3),
  last_used_at timestamptz(3)
);
CREATE INDEX token_person ON token (person_id);

CREATE TABLE session (
  secret_hash text PRIMARY KEY,
  person_id text NOT NULL REFERENCES person,
  expires_at timestamptz(3) NOT NULL
);
CREATE INDEX session_person ON session (person_id);

CREATE TABLE invitation (
  id text PRIMARY KEY,
  secret_hash text NOT NULL UNIQUE,
  email text UNIQUE,
  role role NOT NULL,
  expires_at timestamptz(3) NOT NULL
);

CREATE TABLE sign_in_attempts (
  key text PRIMARY KEY,
  count integer NOT NULL,
  resets_at timestamptz(3) NOT NULL
);

-- Ids are UUID v7, so the one index also orders the log by time.
CREATE TABLE audit_entry (
  id uuid PRIMARY KEY,
  at timestamptz(3) NOT NULL,
  person_id text,
  person_name text,
  token_name text,
  address text NOT NULL,
  action text NOT NULL,
  target text,
  error_code text
);
