CREATE TYPE thread_mode AS ENUM ('RESEARCH', 'GENERATION', 'EXECUTION');
CREATE TYPE entry_kind AS ENUM ('PERSON', 'COPILOT', 'TOOL', 'NOTE', 'PREVIEW', 'PROPOSAL', 'RUN', 'HISTORY');
CREATE TYPE proposal_status AS ENUM ('PENDING', 'APPLIED', 'DISCARDED', 'SUPERSEDED');

CREATE TABLE thread (
  id text PRIMARY KEY,
  owner_id text NOT NULL,
  title text,
  mode thread_mode NOT NULL,
  revision integer NOT NULL DEFAULT 0,
  active_turn_id text,
  epoch integer NOT NULL DEFAULT 0,
  failed_run_id text,
  automation_id text,
  through_number integer,
  mcp_token_name text,
  created_at timestamptz(3) NOT NULL,
  updated_at timestamptz(3) NOT NULL
);
CREATE UNIQUE INDEX thread_owner ON thread (owner_id, updated_at, id);
CREATE INDEX thread_age ON thread (updated_at);

CREATE TABLE turn (
  id text PRIMARY KEY,
  thread_id text NOT NULL REFERENCES thread ON DELETE CASCADE,
  position integer NOT NULL,
  diagnosed_run_id text,
  attempts integer NOT NULL DEFAULT 0,
  ended boolean NOT NULL DEFAULT false,
  messages text NOT NULL
);
CREATE INDEX turn_thread ON turn (thread_id, position);

CREATE TABLE thread_entry (
  id text PRIMARY KEY,
  thread_id text NOT NULL REFERENCES thread ON DELETE CASCADE,
  position integer NOT NULL,
  revision integer NOT NULL,
  kind entry_kind NOT NULL,
  text text NOT NULL DEFAULT '',
  open boolean NOT NULL DEFAULT false,
  subject_id text,
  data text NOT NULL DEFAULT '{}',
  at timestamptz(3) NOT NULL
);
CREATE UNIQUE INDEX thread_entry_position ON thread_entry (thread_id, position, id);
CREATE INDEX thread_entry_revision ON thread_entry (thread_id, revision);

CREATE TABLE proposal (
  id text PRIMARY KEY,
  thread_id text NOT NULL REFERENCES thread ON DELETE CASCADE,
  turn_id text NOT NULL UNIQUE,
  status proposal_status NOT NULL DEFAULT 'PENDING',
  changes text NOT NULL,
  fixes_run_id text,
  rerun_due boolean NOT NULL DEFAULT false
);
CREATE INDEX proposal_thread ON proposal (thread_id);

CREATE TABLE run_intent (
  id text PRIMARY KEY,
  thread_id text NOT NULL REFERENCES thread ON DELETE CASCADE,
  launch text NOT NULL,
  form text NOT NULL,
  expires_at timestamptz(3) NOT NULL,
  closed boolean NOT NULL DEFAULT false
);
CREATE INDEX run_intent_thread ON run_intent (thread_id);

CREATE TABLE thread_launch (
  run_id text PRIMARY KEY,
  thread_id text NOT NULL REFERENCES thread ON DELETE CASCADE,
  rerun_key text UNIQUE,
  tries_fix boolean NOT NULL,
  settled boolean NOT NULL DEFAULT false
);
CREATE INDEX thread_launch_thread ON thread_launch (thread_id);

CREATE TABLE quota_use (
  person_id text NOT NULL,
  day text NOT NULL,
  quota text NOT NULL,
  used integer NOT NULL,
  PRIMARY KEY (person_id, day, quota)
);
