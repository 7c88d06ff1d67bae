-- Cancels and answers become signals. The text is cut by pattern, because Postgres's JSON operators refuse an escaped NUL.
ALTER TABLE run_inbox ADD COLUMN key text NOT NULL DEFAULT 'stop';
ALTER TABLE run_inbox ALTER COLUMN key DROP DEFAULT;
UPDATE run_inbox
SET key = 'answer ' || substring(message FROM '"waitId":"([^"]+)"'),
    message = substring(message FROM ',"answer":(\{.*\})\}$')
WHERE message LIKE '{"type":"answer"%';

-- A run that is parked now keeps its delayed job, which wakes it as before.
ALTER TABLE run ADD COLUMN wake_at double precision, ADD COLUMN resolved_at timestamptz(3);
CREATE INDEX run_by_wake ON run (wake_at) WHERE wake_at IS NOT NULL;

ALTER TABLE wait
  ADD COLUMN approver_ids text[] NOT NULL DEFAULT '{}',
  ADD COLUMN approver_groups text[] NOT NULL DEFAULT '{}',
  ADD COLUMN not_starter boolean NOT NULL DEFAULT false,
  ADD COLUMN barred_id text,
  ADD COLUMN required integer NOT NULL DEFAULT 1;

CREATE TABLE wait_answer (
  wait_id text COLLATE "C" NOT NULL REFERENCES wait (id) ON DELETE CASCADE,
  number integer NOT NULL,
  person_id text NOT NULL,
  decision wait_decision NOT NULL,
  comment text,
  at timestamptz(3) NOT NULL,
  PRIMARY KEY (wait_id, number),
  UNIQUE (wait_id, person_id)
);
INSERT INTO wait_answer (wait_id, number, person_id, decision, at)
SELECT id, 1, answered_by, decision, closed_at FROM wait
WHERE decision IS NOT NULL AND answered_by IS NOT NULL AND closed_at IS NOT NULL;
