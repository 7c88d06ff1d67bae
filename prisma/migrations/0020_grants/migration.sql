-- A value that ALTER TYPE adds cannot be used in the same transaction, and a restore is one transaction.
ALTER TYPE role RENAME TO role_without_member;
CREATE TYPE role AS ENUM ('MEMBER', 'VIEWER', 'OPERATOR', 'ADMIN');
ALTER TABLE person ALTER COLUMN role TYPE role USING role::text::role;
ALTER TABLE invitation ALTER COLUMN role TYPE role USING role::text::role;
DROP TYPE role_without_member;

ALTER TABLE folder ADD COLUMN id text NOT NULL UNIQUE DEFAULT gen_random_uuid();

CREATE TABLE person_group (
  name text PRIMARY KEY,
  etag text NOT NULL DEFAULT gen_random_uuid()
);
CREATE UNIQUE INDEX person_group_name_idx ON person_group (lower(name));

CREATE TABLE membership (
  group_name text NOT NULL REFERENCES person_group ON DELETE CASCADE ON UPDATE CASCADE,
  person_id text NOT NULL REFERENCES person ON UPDATE CASCADE,
  from_provider boolean NOT NULL DEFAULT false,
  PRIMARY KEY (group_name, person_id)
);
CREATE INDEX membership_person_id_idx ON membership (person_id);

CREATE TYPE access AS ENUM ('VIEW', 'RUN', 'EDIT', 'USE');
CREATE TABLE access_grant (
  id text PRIMARY KEY,
  person_id text REFERENCES person ON UPDATE CASCADE,
  group_name text REFERENCES person_group ON DELETE CASCADE ON UPDATE CASCADE,
  folder_id text REFERENCES folder (id),
  vault text REFERENCES vault ON DELETE CASCADE ON UPDATE CASCADE,
  access access NOT NULL,
  CHECK (num_nonnulls(person_id, group_name) = 1),
  CHECK (num_nonnulls(folder_id, vault) = 1),
  CHECK ((vault IS NULL) = (access <> 'USE')),
  UNIQUE NULLS NOT DISTINCT (person_id, group_name, folder_id, vault)
);
CREATE INDEX access_grant_group_name_idx ON access_grant (group_name);
CREATE INDEX access_grant_folder_id_idx ON access_grant (folder_id);

ALTER TABLE script ADD COLUMN folder text;
ALTER TABLE agent ADD COLUMN folder text, ADD COLUMN grantee_id text;
ALTER TABLE skill ADD COLUMN folder text, ADD COLUMN grantee_id text;
ALTER TABLE automation ADD COLUMN grantee_id text;
ALTER TABLE workflow_version ADD COLUMN grantee_id text;
CREATE INDEX script_folder_idx ON script (folder);
CREATE INDEX automation_by_folder ON automation (folder);

ALTER TABLE run ADD COLUMN filed_under text;
UPDATE run SET filed_under = folder.id
  FROM automation JOIN folder ON folder.path = automation.folder WHERE automation.id = run.automation_id;
UPDATE run SET filed_under = folder.id
  FROM workflow JOIN folder ON folder.path = workflow.folder
  WHERE workflow.id = run.workflow_id AND run.automation_id IS NULL;
UPDATE run SET filed_under = owner_id WHERE script_id IS NOT NULL;
CREATE INDEX run_by_folder ON run (filed_under, id) WHERE filed_under IS NOT NULL;

-- Whatever picks servers by tag reaches every vault. A pinned version's uses are its automation's.
INSERT INTO usage (user_kind, user_id, used_kind, used_id)
SELECT 'workflow', workflow.id, 'vault', '*'
  FROM workflow JOIN workflow_version ON workflow_version.id = version_id WHERE graph ~ '"(tag|withinTag)":'
UNION ALL
SELECT 'automation', automation.id, 'vault', '*'
  FROM automation JOIN workflow_version USING (workflow_id)
  WHERE definition ~ ('"workflowVersion":' || version || '[,}]') AND graph ~ '"(tag|withinTag)":';
