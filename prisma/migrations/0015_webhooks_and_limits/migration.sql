ALTER TABLE occurrence ADD COLUMN event text, ADD COLUMN headers text;

-- The shape in which rate-limiter-flexible keeps its counts.
ALTER TABLE sign_in_attempts RENAME COLUMN count TO points;
ALTER TABLE sign_in_attempts RENAME COLUMN resets_at TO expire;
ALTER TABLE sign_in_attempts ALTER COLUMN expire TYPE bigint USING extract(epoch FROM expire) * 1000;

-- Versions whose text has a number that a double may have respelt. library/rounded-versions.ts reads them again.
ALTER TABLE workflow_version ADD COLUMN may_be_rounded boolean NOT NULL DEFAULT false;
UPDATE workflow_version SET may_be_rounded = true WHERE document ~ '\.\d|\d[.eE]|\+\d|-0|0[xo]';
CREATE INDEX workflow_version_rounded ON workflow_version (id) WHERE may_be_rounded;
