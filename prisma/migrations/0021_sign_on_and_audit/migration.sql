-- Earlier rows keep these empty, so the table is not rewritten.
ALTER TABLE audit_entry
  ADD COLUMN person_email text,
  ADD COLUMN thread_id text,
  ADD COLUMN target_name text,
  ADD COLUMN sentence text;
