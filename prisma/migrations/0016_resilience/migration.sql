-- A link lasts only while the admin who made it is one. The audit log says who made the open ones.
ALTER TABLE invitation ADD COLUMN issued_by text;
UPDATE invitation SET issued_by = (
  SELECT person_id FROM audit_entry
  WHERE action IN ('invitePerson', 'invitePasswordReset') AND error_code IS NULL
    AND split_part(lower(trim(target)), ' ', 1) = invitation.email
  ORDER BY id DESC LIMIT 1
);
DELETE FROM invitation WHERE issued_by IN (SELECT id FROM person WHERE role <> 'ADMIN' OR revoked_at IS NOT NULL);
