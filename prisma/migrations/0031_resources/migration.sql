CREATE TABLE managed_resource (
  kind text COLLATE "C" NOT NULL,
  id text COLLATE "C" NOT NULL,
  source text NOT NULL,
  path text NOT NULL,
  commit text,
  etag text NOT NULL,
  birth text,
  PRIMARY KEY (kind, id)
);
CREATE INDEX managed_by_source ON managed_resource (source);
