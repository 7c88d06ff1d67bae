-- Earlier rows keep these empty, so the table is not rewritten.
ALTER TABLE audit_entry
  ADD COLUMN person_email text,
  ADD COLUMN thread_id text,
  ADD COLUMN target_name text,
  ADD COLUMN sentence text;

CREATE TYPE suspension AS ENUM ('REFUSED', 'UNMAPPED', 'UNCONFIRMED');
ALTER TABLE person ADD COLUMN suspension suspension;

-- A spare link for the first admin must not work again if the provider suspends every admin.
DELETE FROM invitation WHERE email IS NULL AND EXISTS (SELECT FROM person WHERE password_hash IS NOT NULL);

CREATE TABLE identity (
  person_id text PRIMARY KEY REFERENCES person (id),
  issuer text NOT NULL,
  client_id text NOT NULL,
  subject text NOT NULL,
  provider_groups text[] NOT NULL,
  sealed_refresh_token text,
  confirmed_at timestamptz(3) NOT NULL,
  valid_until timestamptz(3),
  check_at timestamptz(3),
  failure text,
  UNIQUE (issuer, subject)
);
CREATE INDEX identity_due ON identity (check_at);
