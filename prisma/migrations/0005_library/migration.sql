CREATE TABLE workflow (
  id text PRIMARY KEY,
  name text NOT NULL,
  description text,
  folder text,
  node_count integer NOT NULL,
  version integer NOT NULL,
  version_id text NOT NULL UNIQUE,
  updated_at timestamptz(3) NOT NULL
);
CREATE INDEX workflow_folder_idx ON workflow (folder);

CREATE TABLE workflow_version (
  id text PRIMARY KEY,
  workflow_id text NOT NULL REFERENCES workflow ON DELETE CASCADE ON UPDATE CASCADE,
  version integer NOT NULL,
  document text NOT NULL,
  graph text NOT NULL,
  author_id text NOT NULL,
  created_at timestamptz(3) NOT NULL,
  UNIQUE (workflow_id, version)
);

CREATE TABLE script (
  id text PRIMARY KEY,
  description text,
  language text NOT NULL,
  version integer NOT NULL,
  version_id text NOT NULL UNIQUE,
  updated_at timestamptz(3) NOT NULL
);

CREATE TABLE script_version (
  id text PRIMARY KEY,
  script_id text NOT NULL REFERENCES script ON DELETE CASCADE ON UPDATE CASCADE,
  version integer NOT NULL,
  language text NOT NULL,
  source text NOT NULL,
  author_id text NOT NULL,
  created_at timestamptz(3) NOT NULL,
  UNIQUE (script_id, version)
);

CREATE TABLE folder (path text PRIMARY KEY);
