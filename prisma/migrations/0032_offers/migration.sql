-- A value that ALTER TYPE adds cannot be used in the same transaction, and a restore is one transaction.
ALTER TYPE entry_kind RENAME TO entry_kind_without_offer;
CREATE TYPE entry_kind AS ENUM ('PERSON', 'COPILOT', 'TOOL', 'NOTE', 'PREVIEW', 'PROPOSAL', 'RUN', 'HISTORY', 'OFFER');
ALTER TABLE thread_entry ALTER COLUMN kind TYPE entry_kind USING kind::text::entry_kind;
DROP TYPE entry_kind_without_offer;

CREATE TYPE offer_status AS ENUM ('PENDING', 'ACCEPTED', 'DECLINED', 'WITHDRAWN');
CREATE TABLE offer (
  id text PRIMARY KEY,
  thread_id text NOT NULL REFERENCES thread (id) ON DELETE CASCADE,
  status offer_status NOT NULL DEFAULT 'PENDING',
  action text NOT NULL,
  card text NOT NULL,
  expires_at timestamptz(3) NOT NULL
);
CREATE INDEX offer_by_thread ON offer (thread_id);

ALTER TABLE thread ADD COLUMN time_zone text;
ALTER TABLE thread_launch ADD COLUMN hears_result boolean NOT NULL DEFAULT false;
