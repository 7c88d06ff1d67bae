import DataLoader from 'dataloader';
import type { Sql } from '../platform/database.ts';
import type { Language } from '../ssh/languages.ts';
import { libraryIdSchema } from './document.ts';

interface Version {
  id: string;
  version: number;
  /** Unlike the number, it is not used again when something is deleted and made anew. */
  versionId: string;
}

export interface StoredWorkflow extends Version {
  /** The parsed document, as JSON. */
  graph: string;
  granteeId: string | null;
}

interface StoredScript extends Version {
  language: Language;
  source: string;
}

export interface VersionReader {
  workflow(id: string): Promise<StoredWorkflow | undefined>;
  script(id: string): Promise<StoredScript | undefined>;
}

/** Reads current versions, with one query for the calls of each tick. It remembers nothing. */
export function currentVersions(sql: Sql): VersionReader {
  function readerOf<Row extends Version>(statement: string): (id: string) => Promise<Row | undefined> {
    const loader = new DataLoader<string, Row | undefined>(
      async (ids) => {
        const rows = new Map((await sql.query<Row>(statement, [ids])).map((row) => [row.id, row]));
        return ids.map((id) => rows.get(id));
      },
      { cache: false, maxBatchSize: 500 },
    );
    return async (id) => (libraryIdSchema.safeParse(id).success ? loader.load(id) : undefined);
  }

  return {
    workflow: readerOf(`SELECT w.id, w.version, v.id AS "versionId", v.graph, v.grantee_id AS "granteeId"
      FROM workflow w JOIN workflow_version v ON v.id = w.version_id WHERE w.id = ANY($1::text[])`),
    script: readerOf(`SELECT s.id, s.version, v.id AS "versionId", v.language, v.source
      FROM script s JOIN script_version v ON v.id = s.version_id WHERE s.id = ANY($1::text[])`),
  };
}

/** Which of these versions are still the current one of their workflow or script. A variable's version is its etag. */
export async function stillCurrent(sql: Sql, versionIds: string[]): Promise<Set<string>> {
  const rows = await sql.query<{ id: string }>(
    `SELECT version_id AS id FROM workflow WHERE version_id = ANY($1::text[])
     UNION ALL SELECT version_id FROM script WHERE version_id = ANY($1::text[])
     UNION ALL SELECT etag FROM variable WHERE etag = ANY($1::text[])`,
    [versionIds],
  );
  return new Set(rows.map(({ id }) => id));
}
