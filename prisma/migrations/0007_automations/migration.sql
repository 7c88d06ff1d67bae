CREATE TYPE automation_state AS ENUM ('ACTIVE', 'PAUSED', 'COMPLETED', 'ARCHIVED');
CREATE TYPE suppression_reason AS ENUM ('BUSY', 'COOLDOWN', 'QUEUE_FULL', 'LOOP', 'CHAIN_TOO_LONG', 'FILTER_ERROR');
CREATE TYPE notice_kind AS ENUM ('MESSAGE', 'FAILURE', 'RECOVERY', 'WAIT');
CREATE TYPE channel_kind AS ENUM ('WEBHOOK', 'SLACK', 'EMAIL');

CREATE TABLE automation (
  id text COLLATE "C" PRIMARY KEY,
  title text NOT NULL,
  folder text,
  owner_id text NOT NULL,
  workflow_id text NOT NULL,
  revision integer NOT NULL,
  definition text NOT NULL,
  listens_to text,
  sealed_webhook_secret text,
  state automation_state NOT NULL,
  next_run_at timestamptz(3),
  wake_at timestamptz(3),
  last_number integer NOT NULL DEFAULT 0,
  runs_spent integer NOT NULL DEFAULT 0,
  queued integer NOT NULL DEFAULT 0,
  occurrence_id text,
  run_id text,
  retry_at timestamptz(3),
  stopping boolean NOT NULL DEFAULT false,
  last_occurrence_id text,
  last_finished_at timestamptz(3),
  previous_run_id text,
  failures_told text NOT NULL DEFAULT '{}',
  changes integer NOT NULL DEFAULT 0,
  created_at timestamptz(3) NOT NULL DEFAULT now()
);
CREATE INDEX automation_due ON automation (wake_at) WHERE wake_at IS NOT NULL;
CREATE INDEX automation_listening ON automation (listens_to) WHERE listens_to IS NOT NULL;

CREATE TABLE automation_revision (
  automation_id text COLLATE "C" NOT NULL REFERENCES automation (id) ON DELETE CASCADE,
  revision integer NOT NULL,
  definition text NOT NULL,
  author_id text NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  PRIMARY KEY (automation_id, revision)
);

CREATE TABLE occurrence (
  id text COLLATE "C" PRIMARY KEY,
  automation_id text COLLATE "C" NOT NULL REFERENCES automation (id) ON DELETE CASCADE,
  number integer NOT NULL,
  revision integer NOT NULL,
  status run_status NOT NULL,
  source run_source NOT NULL,
  due_at timestamptz(3),
  missed_ticks integer NOT NULL DEFAULT 0,
  cause text NOT NULL,
  instruction text,
  payload text,
  lineage text,
  dedupe_key text,
  merged integer NOT NULL DEFAULT 0,
  expires_at timestamptz(3),
  sealed_inputs text,
  attempts integer NOT NULL DEFAULT 0,
  run_id text COLLATE "C",
  error_code text,
  error_message text,
  created_at timestamptz(3) NOT NULL,
  started_at timestamptz(3),
  finished_at timestamptz(3),
  UNIQUE (automation_id, number)
);
CREATE INDEX occurrence_queue ON occurrence (automation_id, number) WHERE status = 'QUEUED';
CREATE INDEX occurrence_failures ON occurrence (automation_id, number) WHERE error_code IS NOT NULL;
CREATE INDEX occurrence_dedupe ON occurrence (automation_id, dedupe_key)
  WHERE dedupe_key IS NOT NULL AND finished_at IS NULL;

CREATE TABLE webhook_delivery (
  automation_id text COLLATE "C" NOT NULL,
  key text COLLATE "C" NOT NULL,
  occurrence_id text COLLATE "C" NOT NULL REFERENCES occurrence (id) ON DELETE CASCADE,
  PRIMARY KEY (automation_id, key)
);
CREATE INDEX webhook_delivery_by_occurrence ON webhook_delivery (occurrence_id);

CREATE TABLE suppression (
  id text COLLATE "C" PRIMARY KEY,
  automation_id text COLLATE "C" NOT NULL REFERENCES automation (id) ON DELETE CASCADE,
  reason suppression_reason NOT NULL,
  cause text NOT NULL,
  detail text,
  at timestamptz(3) NOT NULL
);
CREATE INDEX suppression_by_automation ON suppression (automation_id, id);

CREATE TABLE notice (
  id serial PRIMARY KEY,
  key text COLLATE "C" NOT NULL UNIQUE,
  kind notice_kind NOT NULL,
  title text NOT NULL,
  body text NOT NULL,
  automation_id text COLLATE "C",
  occurrence_id text COLLATE "C",
  run_id text COLLATE "C",
  wait_id text COLLATE "C",
  recall_at timestamptz(3),
  created_at timestamptz(3) NOT NULL
);
CREATE INDEX notice_by_automation ON notice (automation_id, id) WHERE automation_id IS NOT NULL;
CREATE INDEX notice_by_occurrence ON notice (occurrence_id) WHERE occurrence_id IS NOT NULL;
CREATE INDEX notice_to_recall ON notice (recall_at) WHERE recall_at IS NOT NULL;

CREATE TABLE notice_seen (
  notice_id integer NOT NULL REFERENCES notice (id) ON DELETE CASCADE,
  person_id text COLLATE "C" NOT NULL,
  PRIMARY KEY (notice_id, person_id)
);

CREATE TABLE inbox_mark (
  person_id text COLLATE "C" NOT NULL,
  automation_id text COLLATE "C" NOT NULL,
  seen_through integer NOT NULL,
  PRIMARY KEY (person_id, automation_id)
);

CREATE TABLE channel (
  id text COLLATE "C" PRIMARY KEY,
  kind channel_kind NOT NULL,
  is_default boolean NOT NULL,
  target text NOT NULL,
  sealed_settings text NOT NULL,
  last_delivered_at timestamptz(3),
  last_error text
);

CREATE TABLE workspace (
  id text COLLATE "C" PRIMARY KEY,
  bytes integer NOT NULL
);

CREATE TABLE workspace_file (
  workspace_id text COLLATE "C" NOT NULL REFERENCES workspace (id) ON DELETE CASCADE,
  path text COLLATE "C" NOT NULL,
  content bytea NOT NULL,
  size integer NOT NULL,
  updated_at timestamptz(3) NOT NULL,
  PRIMARY KEY (workspace_id, path)
);
