-- The true value of an output that holds a secret. Its event has the masked one.
CREATE TABLE run_secret (
  run_id text COLLATE "C" NOT NULL REFERENCES run (id) ON DELETE CASCADE,
  seq integer NOT NULL,
  sealed text NOT NULL,
  erased_with text COLLATE "C",
  PRIMARY KEY (run_id, seq)
);
CREATE INDEX run_secret_to_erase ON run_secret (erased_with) WHERE erased_with IS NOT NULL;

-- A re-run reads the long outputs that it kept from the run that it repeats, which must last as long as it does.
-- The check is deferred so that one statement can delete both.
CREATE TABLE run_loan (
  run_id text COLLATE "C" PRIMARY KEY REFERENCES run (id) ON DELETE CASCADE,
  lender_id text COLLATE "C" NOT NULL REFERENCES run (id) DEFERRABLE INITIALLY DEFERRED
);
CREATE INDEX run_loan_by_lender ON run_loan (lender_id);

ALTER TABLE run ADD COLUMN sinks text;
ALTER TABLE run ADD COLUMN packed_ledger bytea;
