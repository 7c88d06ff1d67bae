ALTER TABLE model_key ADD COLUMN context_size integer;
