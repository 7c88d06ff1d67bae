ALTER TABLE occurrence ADD COLUMN event text, ADD COLUMN headers text;

-- The shape in which rate-limiter-flexible keeps its counts.
ALTER TABLE sign_in_attempts RENAME COLUMN count TO points;
ALTER TABLE sign_in_attempts RENAME COLUMN resets_at TO expire;
ALTER TABLE sign_in_attempts ALTER COLUMN expire TYPE bigint USING extract(epoch FROM expire) * 1000;
