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
