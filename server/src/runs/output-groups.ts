// Sorts the servers of one node into groups with the same result, so that the odd ones among a thousand stand out.
//
// Two results are the same when their status, exit code, output and error are. What a command printed counts too, since
// a failed one has no output and some programs answer on stderr. Results are compared by digest, a few megabytes at a
// time, and a result that has ended never changes, so a page that keeps asking reads each only once.
import { hash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Sql } from '../platform/database.ts';
import { AppError, type Failure, notFound } from '../platform/errors.ts';
import { canonicalJson, type Json } from '../platform/json.ts';
import type { History, NodeRun } from './history.ts';
import { hasEnded, type LogStream, type NodeStatus } from './ledger/events.ts';
import { bytesOf, outputBytes } from './ledger/outputs.ts';
import { queryLedger } from './ledger/packing.ts';
import { hasServers, sharedPartOf } from './plan-tree.ts';

export interface OutputGroup extends Record<LogStream, string> {
  servers: string[];
  /** The path of its first server's node. */
  path: string;
  status: NodeStatus;
  exitCode: number | null;
  error: Failure | null;
  outputBytes: number;
  readOutput(): Promise<Json>;
}

/** Without a path, the run's only node on several servers. Servers that have not ended are in no group. */
export type OutputGroups = (runId: string, path?: string) => Promise<OutputGroup[]>;

/** One server's result in brief, with the end of each stream that counts. */
interface Result extends Record<LogStream, string> {
  digest: string;
  outputBytes: number;
}

interface Printed {
  path: string;
  stream: LogStream;
  digest: string;
  tail: string;
}

const TAIL_CHARACTERS = 2000;
const BYTES_AT_ONCE = 8 * 1024 * 1024;
const CACHE_CHARACTERS = 16_000_000;

const byName = new Intl.Collator('en', { numeric: true });

export function createOutputGroups(db: Sql, history: History): OutputGroups {
  const known = new LRUCache<string, Result>({
    maxSize: CACHE_CHARACTERS,
    sizeCalculation: ({ stdout, stderr }) => 200 + stdout.length + stderr.length,
  });

  async function parentAt(runId: string, path: string | undefined): Promise<string> {
    if (path !== undefined) {
      const parent = await history.node(runId, path);
      if (!parent) throw notFound('node in this run at', path);
      if (hasServers(parent.node)) return path;
      throw new AppError('invalid_input', `"${path}" does not run on several servers.`);
    }
    const paths = (await history.nodes(runId)).flatMap((each) => (hasServers(each.node) ? each.path : []));
    if (paths[0] !== undefined && paths.length === 1) return paths[0];
    const choices =
      paths.length > 0 ? `, such as ${paths.join(' or ')}` : '. The top level of this run has none';
    throw new AppError(
      'invalid_input',
      `Give the \`path\` of a node that runs on several servers${choices}.`,
    );
  }

  async function resultsOf(runId: string, servers: NodeRun[]): Promise<Map<NodeRun, Result>> {
    const keyOf = ({ record }: NodeRun) => `${runId} ${record.seq}`;
    const results = new Map<NodeRun, Result>();
    for (const server of servers) {
      const result = known.get(keyOf(server));
      if (result) results.set(server, result);
    }
    const unread = servers.filter((server) => !results.has(server));
    // A kept result's log is in the run that made it.
    for (const [origin, ofOrigin] of Map.groupBy(unread, ({ record }) => record.state.keptFrom ?? runId)) {
      const logPathOf = ({ record, path }: NodeRun) => record.state.keptFromPath ?? path;
      const commands = ofOrigin.filter(({ exitCode }) => exitCode !== null);
      const printed = Map.groupBy(
        await selectPrinted(db, origin, commands.map(logPathOf)),
        ({ path }) => path,
      );
      for (const few of fewAtOnce(ofOrigin)) {
        await Promise.all(
          few.map(async (server) => {
            const result = await resultOf(server, printed.get(logPathOf(server)) ?? []);
            results.set(server, result);
            known.set(keyOf(server), result);
          }),
        );
      }
    }
    return results;
  }

  return async (runId, path) => {
    const servers = (await history.nodes(runId, await parentAt(runId, path)))
      .filter(({ status }) => hasEnded(status))
      .sort((a, b) => byName.compare(a.nodeId, b.nodeId));
    const results = await resultsOf(runId, servers);
    const groups = [...Map.groupBy(servers, (server) => results.get(server)?.digest).values()];
    return (groups as [NodeRun, ...NodeRun[]][])
      .sort((a, b) => b.length - a.length)
      .map((members) => {
        const [first] = members;
        const { digest: _digest, ...result } = results.get(first) as Result;
        return {
          ...result,
          servers: members.map(({ nodeId }) => nodeId),
          path: first.path,
          status: first.status,
          exitCode: first.exitCode,
          error: members.length > 1 ? namelessErrorOf(first) : first.error,
          readOutput: () => outputOf(first),
        };
      });
  };
}

async function outputOf(server: NodeRun): Promise<Json> {
  const output = await server.readOutput();
  return output === null ? null : sharedPartOf(server.node, output);
}

async function resultOf(server: NodeRun, printed: Printed[]): Promise<Result> {
  const { status, exitCode, record } = server;
  const output = await outputOf(server);
  const hasOutput = status === 'SUCCEEDED' && !record.state.outputDropped;
  const stdout = hasOutput ? undefined : printed.find(({ stream }) => stream === 'stdout');
  const stderr = printed.find(({ stream }) => stream === 'stderr');
  const whole = [status, exitCode, namelessErrorOf(server), output, stdout?.digest, stderr?.digest];
  return {
    digest: hash('sha256', canonicalJson(whole), 'base64'),
    outputBytes: outputBytes(output),
    stdout: stdout?.tail ?? '',
    stderr: stderr?.tail ?? '',
  };
}

/** A message names its server, and perhaps its address, which would put every failure in a group of its own. */
function namelessErrorOf({ error, nodeId }: NodeRun): Failure | null {
  if (!error) return null;
  const mention = new RegExp(String.raw`(?<![\w./-])${RegExp.escape(nodeId)}(?![\w-])( \(\S+ port \d+\))?`);
  return {
    code: error.code,
    message: error.message.replace(mention, (_name, _address, at) => (at ? 'the server' : 'The server')),
  };
}

function* fewAtOnce(servers: NodeRun[]): Generator<NodeRun[]> {
  let [few, bytes] = [[] as NodeRun[], 0];
  for (const server of servers) {
    few.push(server);
    bytes += bytesOf(server.record.state);
    if (bytes < BYTES_AT_ONCE) continue;
    yield few;
    [few, bytes] = [[], 0];
  }
  yield few;
}

/** What each node printed in its last attempt. The text itself stays in the database. */
async function selectPrinted(sql: Sql, runId: string, paths: string[]): Promise<Printed[]> {
  if (paths.length === 0) return [];
  return queryLedger<Printed>(
    sql,
    `SELECT attempt.path, log.stream, encode(sha256(convert_to(log.text, 'UTF8')), 'hex') AS digest,
       CASE WHEN length(log.text) > $3 THEN '…' ELSE '' END || right(log.text, $3) AS tail
     FROM (
       SELECT path, max(seq) AS seq FROM run_event
       WHERE run_id = $1 AND type = 'node' AND path IN (SELECT unnest($2::text[]))
         AND starts_with(data, '{"status":"RUNNING","attempt":')
       GROUP BY path
     ) AS attempt, LATERAL (
       SELECT type AS stream, string_agg(data, '' ORDER BY seq) AS text FROM run_event
       WHERE run_id = $1 AND path = attempt.path AND type IN ('stdout', 'stderr') AND seq > attempt.seq
       GROUP BY type
     ) AS log`,
    [runId, paths, TAIL_CHARACTERS],
  );
}
