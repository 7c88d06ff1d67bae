-- One row: the data key, encrypted with the master key.
CREATE TABLE keyring (
  id integer PRIMARY KEY CHECK (id = 1),
  wrapped_key text NOT NULL
);

CREATE TABLE vault (
  name text PRIMARY KEY
);
INSERT INTO vault (name) VALUES ('default');

CREATE TABLE credential (
  id text PRIMARY KEY,
  vault text NOT NULL REFERENCES vault,
  name text NOT NULL,
  username text NOT NULL,
  sealed text NOT NULL,
  has_password boolean NOT NULL,
  has_sudo_password boolean NOT NULL,
  public_key text,
  updated_at timestamptz(3) NOT NULL,
  UNIQUE (name, vault)
);

CREATE TABLE server (
  id text PRIMARY KEY,
  vault text NOT NULL REFERENCES vault,
  name text NOT NULL,
  host text NOT NULL,
  port integer NOT NULL,
  tags text[] NOT NULL,
  credential_id text REFERENCES credential,
  jump_host_id text REFERENCES server,
  host_key text,
  host_key_type text,
  updated_at timestamptz(3) NOT NULL,
  UNIQUE (name, vault)
);
CREATE INDEX server_tags ON server USING gin (tags);

CREATE TABLE secret (
  id text PRIMARY KEY,
  vault text NOT NULL REFERENCES vault,
  name text NOT NULL,
  sealed text NOT NULL,
  updated_at timestamptz(3) NOT NULL,
  UNIQUE (name, vault)
);
