CREATE TYPE run_status AS ENUM ('QUEUED', 'RUNNING', 'WAITING', 'SUCCEEDED', 'FAILED', 'CANCELLED');
CREATE TYPE run_source AS ENUM ('MANUAL', 'API', 'SCHEDULE', 'EVENT', 'SKILL', 'WEBHOOK', 'COPILOT');
CREATE TYPE wait_kind AS ENUM ('INTERRUPT', 'QUESTION', 'TOOL_APPROVAL');
CREATE TYPE wait_decision AS ENUM ('RESUME', 'SKIP', 'REJECT');

CREATE TABLE run_plan (
  id text PRIMARY KEY,
  body text NOT NULL
);

CREATE TABLE run (
  id text COLLATE "C" PRIMARY KEY,
  name text NOT NULL,
  workflow_id text,
  script_id text,
  plan_id text NOT NULL,
  status run_status NOT NULL DEFAULT 'QUEUED',
  source run_source NOT NULL,
  owner_id text NOT NULL,
  inputs text NOT NULL,
  sealed_passwords text,
  trigger text NOT NULL,
  setting text NOT NULL,
  automation_id text,
  occurrence_id text,
  thread_id text,
  rerun_of text,
  epoch integer NOT NULL DEFAULT 0,
  job_id uuid,
  output text,
  response text,
  error_code text,
  error_message text,
  failed_path text,
  repeatable boolean NOT NULL DEFAULT false,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  started_at timestamptz(3),
  finished_at timestamptz(3)
);
CREATE INDEX run_by_workflow ON run (workflow_id, id) WHERE workflow_id IS NOT NULL;
CREATE INDEX run_by_script ON run (script_id, id) WHERE script_id IS NOT NULL;
CREATE INDEX run_by_automation ON run (automation_id, id) WHERE automation_id IS NOT NULL;
CREATE INDEX run_by_occurrence ON run (occurrence_id) WHERE occurrence_id IS NOT NULL;
CREATE INDEX run_by_thread ON run (thread_id) WHERE thread_id IS NOT NULL;
CREATE INDEX run_by_status ON run (status, id);

-- The next three tables have no foreign key to run: checking one would lock the run's row for every event.
CREATE TABLE run_event (
  run_id text COLLATE "C" NOT NULL,
  seq integer NOT NULL,
  at timestamptz(3) NOT NULL,
  type text NOT NULL,
  path text COLLATE "C" NOT NULL,
  data text NOT NULL,
  PRIMARY KEY (run_id, seq)
);
CREATE INDEX run_event_log ON run_event (run_id, path, seq) WHERE type IN ('stdout', 'stderr');

CREATE TABLE run_checkpoint (
  run_id text COLLATE "C" NOT NULL,
  key text COLLATE "C" NOT NULL,
  value text NOT NULL,
  PRIMARY KEY (run_id, key)
);

CREATE TABLE run_inbox (
  run_id text COLLATE "C" NOT NULL,
  id text COLLATE "C" NOT NULL,
  message text NOT NULL,
  PRIMARY KEY (run_id, id)
);

CREATE TABLE wait (
  id text COLLATE "C" PRIMARY KEY,
  run_id text COLLATE "C" NOT NULL REFERENCES run (id) ON DELETE CASCADE,
  kind wait_kind NOT NULL,
  path text NOT NULL,
  message text NOT NULL,
  payload text NOT NULL,
  approval boolean NOT NULL,
  decision wait_decision,
  answered_by text,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  closed_at timestamptz(3)
);
CREATE INDEX wait_by_run ON wait (run_id);
CREATE INDEX wait_open ON wait (created_at) WHERE closed_at IS NULL;
