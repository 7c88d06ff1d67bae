import type { Sql } from '../../platform/database.ts';
import type { RunStatus } from '../../platform/generated/prisma/enums.ts';
import type { EventRow, LogStream, NodeRow } from './events.ts';
import { queryLedger, unpack } from './packing.ts';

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
  const rows = await sql.query<(EventRow | { seq: null }) & { status: RunStatus; packed: Buffer | null }>(
    `SELECT run.status::text, run.packed_ledger AS packed, event.*
     FROM run LEFT JOIN (${firstMegabyte(events, 'seq')}) AS event ON true WHERE run.id = $1 ORDER BY seq`,
    [runId, after, withLogs],
  );
  if (!rows[0]) return undefined;
  const { status, packed } = rows[0];
  if (packed) return { status, rows: unpack(packed).filter(({ seq }) => seq > after), isFull: false };
  const found = rows.filter((row) => row.seq !== null);
  return { status, rows: found, isFull: isFull(found) };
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
  return queryLedger(sql, `${firstMegabyte(logs, before === undefined ? 'seq' : 'seq DESC')} ORDER BY seq`, [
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
  const rows = await queryLedger<NodeRow>(
    sql,
    `${firstMegabyte(events, 'seq', `${COLUMNS}, ${SHORT_OUTPUT}`)} ORDER BY seq`,
    [runId, after],
  );
  return { rows, isFull: isFull(rows) };
}

export function selectNodeEvents(sql: Sql, runId: string, paths: string[]): Promise<NodeRow[]> {
  return queryLedger(
    sql,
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
  return queryLedger(
    sql,
    `SELECT seq, output, CASE WHEN output = '' THEN data ELSE '' END AS data FROM run_event
     WHERE run_id = $1 AND seq = ANY($2::int[])`,
    [runId, seqs],
  );
}

export async function selectEventData(sql: Sql, runId: string, seq: number): Promise<string | undefined> {
  const [row] = await queryLedger<{ data: string }>(
    sql,
    'SELECT data FROM run_event WHERE run_id = $1 AND seq = $2',
    [runId, seq],
  );
  return row?.data;
}

/** By the seq that ended each node, all that it printed since `after`. */
export async function selectStdout(
  sql: Sql,
  runId: string,
  nodes: { path: string; after: number; seq: number }[],
): Promise<Map<number, string>> {
  if (nodes.length === 0) return new Map();
  const rows = await queryLedger<{ seq: number; text: string }>(
    sql,
    `SELECT node.seq, log.text FROM unnest($2::text[], $3::int[], $4::int[]) AS node(path, after, seq), LATERAL (
       SELECT string_agg(data, '' ORDER BY seq) AS text FROM run_event
       WHERE run_id = $1 AND path = node.path AND type = 'stdout' AND seq > node.after AND seq < node.seq
     ) AS log WHERE log.text IS NOT NULL`,
    [runId, nodes.map(({ path }) => path), nodes.map(({ after }) => after), nodes.map(({ seq }) => seq)],
  );
  return new Map(rows.map(({ seq, text }) => [seq, text]));
}

export async function outputContains(sql: Sql, runId: string, seq: number, text: string): Promise<boolean> {
  const [row] = await queryLedger<{ found: boolean }>(
    sql,
    `SELECT strpos(coalesce(nullif(output, ''), data), $3) > 0 AS found FROM run_event WHERE run_id = $1 AND seq = $2`,
    [runId, seq, text],
  );
  return row?.found ?? false;
}

export async function hasSealedOutput(sql: Sql, runId: string, seq: number): Promise<boolean> {
  return (await sql.query('SELECT FROM run_secret WHERE run_id = $1 AND seq = $2', [runId, seq])).length > 0;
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
  const rows = await queryLedger<{ path: string }>(
    sql,
    `SELECT path FROM run_event
     WHERE run_id = $1 AND type = 'node' AND starts_with(path, $2 || '[')
       AND strpos(substr(path, length($2) + 1), ']') = length(path) - length($2)
     GROUP BY path
     ORDER BY CASE WHEN path ~ '\\[[0-9]+\\]$' THEN length(path) END, path OFFSET $3 LIMIT $4`,
    [runId, parent, offset, limit],
  );
  return rows.map((row) => row.path);
}

/** The nodes that have started and not ended. */
export async function selectUnfinishedPaths(sql: Sql, runId: string): Promise<string[]> {
  const rows = await sql.query<{ path: string }>(
    `SELECT path FROM (
       SELECT DISTINCT ON (path) path, data ~ '^\\{"status":"(RUNNING|WAITING)"' AS is_unfinished
       FROM run_event WHERE run_id = $1 AND type = 'node' ORDER BY path, seq DESC
     ) AS newest WHERE is_unfinished`,
    [runId],
  );
  return rows.map((row) => row.path);
}

export async function selectLastSeq(sql: Sql, runId: string): Promise<number> {
  const [row] = await queryLedger<{ seq: number }>(
    sql,
    'SELECT seq FROM run_event WHERE run_id = $1 ORDER BY seq DESC LIMIT 1',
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
