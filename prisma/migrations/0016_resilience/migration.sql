-- A link lasts only while the admin who made it is one. The audit log says who made the open ones.
ALTER TABLE invitation ADD COLUMN issued_by text;
UPDATE invitation SET issued_by = (
  SELECT person_id FROM audit_entry
  WHERE action IN ('invitePerson', 'invitePasswordReset') AND error_code IS NULL
    AND split_part(lower(trim(target)), ' ', 1) = invitation.email
  ORDER BY id DESC LIMIT 1
);
DELETE FROM invitation WHERE issued_by IN (SELECT id FROM person WHERE role <> 'ADMIN' OR revoked_at IS NOT NULL);

CREATE TABLE clock (
  id boolean PRIMARY KEY DEFAULT true CHECK (id),
  seen_at timestamptz(3) NOT NULL,
  stepped_ms double precision NOT NULL DEFAULT 0,
  stepped_forward_at timestamptz(3)
);

CREATE TABLE worker (
  id text PRIMARY KEY,
  seen_at timestamptz(3) NOT NULL
);

CREATE TABLE alarm (
  code text PRIMARY KEY,
  raised_at timestamptz(3) NOT NULL,
  confirmed_at timestamptz(3) NOT NULL
);

CREATE TABLE database_size (
  at timestamptz(3) PRIMARY KEY,
  bytes double precision NOT NULL
);

ALTER TABLE run_plan ADD COLUMN used_at timestamptz(3) NOT NULL DEFAULT now();
