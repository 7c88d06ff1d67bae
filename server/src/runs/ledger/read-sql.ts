import type { Sql } from '../../platform/database.ts';
import type { RunStatus } from '../../platform/generated/prisma/enums.ts';
import type { EventRow, LogStream, NodeRow } from './events.ts';

const AT = `(extract(epoch FROM at) * 1000)::float8 AS at`;
const COLUMNS = `seq, ${AT}, type, path, data`;
/** An output that is too long to send unasked comes as null, and `selectOutputs` has it. */
const SHORT_OUTPUT =
  'CASE WHEN octet_length(output) <= 8192 THEN output END AS output, octet_length(output) AS "outputBytes"';
const PAGE_ROWS = 1000;
const PAGE_BYTES = 1024 * 1024;

/** Selects the node at `$2` and all inside it, or with an empty path the whole run. */
const UNDER_PATH = `($2 = '' OR path = $2 OR starts_with(path, $2 || '/') OR starts_with(path, $2 || '['))`;

/** Rows of about a megabyte in all, so that a reader's memory stays bounded whatever the ledger holds. */
const firstMegabyte = (select: string, order: string, columns = COLUMNS) => `
  SELECT ${columns} FROM (
    SELECT *, sum(octet_length(data)) OVER (ORDER BY ${order}) - octet_length(data) AS bytes_before
    FROM (${select} ORDER BY ${order} LIMIT ${PAGE_ROWS}) AS rows
  ) AS page WHERE bytes_before < ${PAGE_BYTES}`;

/** No row means no such run. The status and the events come from one snapshot. */
export async function selectEventPage(
  sql: Sql,
  runId: string,
  after: number,
  withLogs: boolean,
): Promise<{ status: RunStatus; rows: EventRow[]; isFull: boolean } | undefined> {
  // Left-out logs still come as empty rows, so that the reader's position moves past them.
  const events = `
    SELECT seq, at, type, path, CASE WHEN $3 OR type NOT IN ('stdout', 'stderr') THEN data ELSE '' END AS data
    FROM run_event WHERE run_id = $1 AND seq > $2`;
  const rows = await sql.query<(EventRow | { seq: null }) & { status: RunStatus }>(
    `SELECT run.status::text, event.* FROM run LEFT JOIN (${firstMegabyte(events, 'seq')}) AS event ON true
     WHERE run.id = $1 ORDER BY seq`,
    [runId, after, withLogs],
  );
  const found = rows.filter((row) => row.seq !== null);
  return rows[0] && { status: rows[0].status, rows: found, isFull: isFull(found) };
}

function isFull(rows: EventRow[]): boolean {
  return (
    rows.length === PAGE_ROWS ||
    rows.reduce((sum, { data }) => sum + Buffer.byteLength(data), 0) >= PAGE_BYTES
  );
}

export function selectLogPage(
  sql: Sql,
  runId: string,
  {
    path = '',
    stream,
    after = 0,
    before,
  }: { path?: string; stream?: LogStream; after?: number; before?: number },
): Promise<EventRow[]> {
  const logs = `
    SELECT * FROM run_event
    WHERE run_id = $1 AND ${UNDER_PATH} AND type IN ('stdout', 'stderr') AND type = coalesce($3, type)
      AND seq > $4 AND seq < $5`;
  return sql.query(`${firstMegabyte(logs, before === undefined ? 'seq' : 'seq DESC')} ORDER BY seq`, [
    runId,
    path,
    stream ?? null,
    after,
    before ?? 2 ** 31 - 1,
  ]);
}

/** The next node and cancel events. */
export async function selectProgressPage(
  sql: Sql,
  runId: string,
  after: number,
): Promise<{ rows: NodeRow[]; isFull: boolean }> {
  const events = `SELECT * FROM run_event WHERE run_id = $1 AND seq > $2 AND type IN ('node', 'cancel')`;
  const rows = await sql.query<NodeRow>(
    `${firstMegabyte(events, 'seq', `${COLUMNS}, ${SHORT_OUTPUT}`)} ORDER BY seq`,
    [runId, after],
  );
  return { rows, isFull: isFull(rows) };
}

export function selectNodeEvents(sql: Sql, runId: string, paths: string[]): Promise<NodeRow[]> {
  return sql.query(
    `SELECT ${COLUMNS}, ${SHORT_OUTPUT} FROM run_event
     WHERE run_id = $1 AND type = 'node' AND path IN (SELECT unnest($2::text[])) ORDER BY seq`,
    [runId, paths],
  );
}

/** `data` comes only with an event that has nothing in its own column. */
export function selectOutputs(
  sql: Sql,
  runId: string,
  seqs: number[],
): Promise<{ seq: number; output: string; data: string }[]> {
  return sql.query(
    `SELECT seq, output, CASE WHEN output = '' THEN data ELSE '' END AS data FROM run_event
     WHERE run_id = $1 AND seq = ANY($2::int[])`,
    [runId, seqs],
  );
}

export async function selectEventData(sql: Sql, runId: string, seq: number): Promise<string | undefined> {
  const [row] = await sql.query<{ data: string }>(
    'SELECT data FROM run_event WHERE run_id = $1 AND seq = $2',
    [runId, seq],
  );
  return row?.data;
}

/** All that one node printed between two seqs. */
export async function selectStdout(
  sql: Sql,
  runId: string,
  { path, after }: { path: string; after: number },
  before: number,
): Promise<string> {
  const rows = await sql.query<{ data: string }>(
    `SELECT data FROM run_event
     WHERE run_id = $1 AND path = $2 AND type = 'stdout' AND seq > $3 AND seq < $4 ORDER BY seq`,
    [runId, path, after, before],
  );
  return rows.map(({ data }) => data).join('');
}

/** By seq, those that have not been erased. */
export async function selectSealedOutputs(
  sql: Sql,
  runId: string,
  seqs: number[],
): Promise<Map<number, string>> {
  if (seqs.length === 0) return new Map();
  const rows = await sql.query<{ seq: number; sealed: string }>(
    'SELECT seq, sealed FROM run_secret WHERE run_id = $1 AND seq = ANY($2::int[])',
    [runId, seqs],
  );
  return new Map(rows.map(({ seq, sealed }) => [seq, sealed]));
}

/** The paths of a map's items or a script's servers: numbers in their order, then names in theirs. */
export async function selectKeyedPaths(
  sql: Sql,
  runId: string,
  parent: string,
  offset: number,
  limit: number,
): Promise<string[]> {
  const rows = await sql.query<{ path: string }>(
    `SELECT path FROM run_event
     WHERE run_id = $1 AND type = 'node' AND starts_with(path, $2 || '[')
       AND strpos(substr(path, length($2) + 1), ']') = length(path) - length($2)
     GROUP BY path
     ORDER BY CASE WHEN path ~ '\\[[0-9]+\\]$' THEN length(path) END, path OFFSET $3 LIMIT $4`,
    [runId, parent, offset, limit],
  );
  return rows.map((row) => row.path);
}

export async function selectLastSeq(sql: Sql, runId: string): Promise<number> {
  const [row] = await sql.query<{ seq: number | null }>(
    'SELECT max(seq) AS seq FROM run_event WHERE run_id = $1',
    [runId],
  );
  return row?.seq ?? 0;
}

/** The run's own, and those of the attempts that started at these seqs. */
export function selectCheckpoints(
  sql: Sql,
  runId: string,
  startSeqs: number[],
): Promise<{ key: string; value: string }[]> {
  return sql.query(
    `SELECT key, value FROM run_checkpoint
     WHERE run_id = $1 AND (key !~ '^[0-9]' OR substring(key FROM '^[0-9]+')::int IN (SELECT unnest($2::int[])))`,
    [runId, startSeqs],
  );
}
