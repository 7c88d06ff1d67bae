CREATE TYPE role AS ENUM ('VIEWER', 'OPERATOR', 'ADMIN');

CREATE TABLE person (
  id text PRIMARY KEY,
  name text NOT NULL,
  email text NOT NULL UNIQUE,
  role role NOT NULL
);
