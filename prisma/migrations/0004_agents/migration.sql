CREATE TABLE agent (
  id text PRIMARY KEY,
  name text NOT NULL,
  system_prompt text NOT NULL,
  model_key text,
  model text,
  tools text[],
  skills text[],
  scripts text[],
  servers text[]
);

INSERT INTO agent (id, name, system_prompt, tools, skills, scripts, servers) VALUES (
  'default',
  'Default',
  'You help people who look after servers. Be brief and exact, and say so when you do not know. '
    || 'Notify people only when something needs their attention.',
  '{host_stats,notify,ask_user,read_file,write_file,list_files}', '{}', '{}', '{}'
);

CREATE TABLE skill (
  id text PRIMARY KEY,
  name text NOT NULL,
  instructions text NOT NULL,
  emits text[]
);

CREATE TABLE model_key (
  id text PRIMARY KEY,
  owner text NOT NULL,
  name text NOT NULL,
  base_url text NOT NULL,
  model text NOT NULL,
  sealed_api_key text,
  is_default boolean NOT NULL,
  saved_by_admin boolean NOT NULL,
  created_at timestamptz(3) NOT NULL DEFAULT now(),
  UNIQUE (owner, name)
);

CREATE TABLE mcp_server (
  name text PRIMARY KEY,
  url text NOT NULL,
  sealed_token text,
  refreshed_at timestamptz(3) NOT NULL
);

CREATE TABLE mcp_tool (
  name text PRIMARY KEY,
  server_name text NOT NULL REFERENCES mcp_server (name) ON DELETE CASCADE ON UPDATE CASCADE,
  remote_name text NOT NULL,
  description text NOT NULL,
  input_schema text NOT NULL,
  trusted boolean NOT NULL DEFAULT false
);
