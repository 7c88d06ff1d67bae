// Finds where a run's output asks for people to be told.

import { parseAnswer } from '../../agents/structured-answer.ts';
import type { Sql } from '../../platform/database.ts';
import { asText, isJsonObject, type Json, storableText } from '../../platform/json.ts';
import { shortened } from '../text.ts';
import { MAX_BODY_LENGTH } from './post.ts';

export interface NoticeRequest {
  /** Empty for the automation's own title. */
  title: string;
  body: string;
  /** It was only `notify: true`. */
  plain: boolean;
}

interface Found extends NoticeRequest {
  /** The key that it was under, which counts only if it names a server. */
  server?: string;
}

/** Past this many, they become one notice, so that a large map cannot flood a channel. */
const MAX_SEPARATE = 10;
/** Two lists for each level of subgraphs: its sinks, and a map among them. */
const MAX_DEPTH = 20;

/**
 * Looks in each sink's output, in each item of a map, and under each server of a tagged script. Other objects are not
 * entered, because data such as an API's reply may have a `notify` field of its own. All the servers share one notice.
 */
export async function readNoticeRequests(
  sql: Sql,
  outputs: Json[] | AsyncIterable<Json>,
): Promise<NoticeRequest[]> {
  const found: Found[] = [];
  for await (const output of outputs) {
    for (const request of requestsIn(output, 0))
      found.push({ ...request, body: shortened(request.body, MAX_BODY_LENGTH) });
  }
  const servers = await serversAmong(
    sql,
    found.flatMap(({ server }) => server ?? []),
  );
  const ofServers = found.filter(({ server }) => server !== undefined && servers.has(server));
  const requests = found.filter(({ server }) => server === undefined);
  if (ofServers.length > 0) requests.push(merged(ofServers));
  return requests.length > MAX_SEPARATE ? [merged(requests)] : requests;
}

function requestsIn(output: Json, depth: number, server?: string): Found[] {
  if (depth > MAX_DEPTH) return [];
  if (Array.isArray(output)) return output.flatMap((item) => requestsIn(item, depth + 1, server));
  // Agents and scripts give their JSON as text.
  const value = typeof output === 'string' ? parsedOrNull(output) : output;
  if (!isJsonObject(value)) return [];
  const { notify, ...rest } = value;
  if (isJsonObject(notify))
    return [{ title: asText(notify.title), body: asText(notify.body), plain: false, server }];
  if (notify === true) {
    const others = Object.values(rest);
    return [{ title: '', body: asText(others.length > 1 ? rest : others[0]), plain: true, server }];
  }
  if (server !== undefined) return [];
  return Object.entries(value).flatMap(([key, inner]) => requestsIn(inner, depth + 1, key));
}

function merged(requests: Found[]): NoticeRequest {
  const [title = '', another] = new Set(requests.map((request) => request.title));
  const agreed = another === undefined;
  const lines = requests.map((request) =>
    [request.server, !agreed && request.title, request.body].filter(Boolean).join(': '),
  );
  return { title: agreed ? title : '', body: lines.join('\n'), plain: requests.every(({ plain }) => plain) };
}

async function serversAmong(sql: Sql, keys: string[]): Promise<Set<string>> {
  if (keys.length === 0) return new Set();
  const rows = await sql.query<{ key: string }>(
    `SELECT key FROM unnest($1::text[]) AS key
     WHERE key IN (SELECT name FROM server UNION ALL SELECT vault || '/' || name FROM server)`,
    [keys.map(storableText)],
  );
  return new Set(rows.map(({ key }) => key));
}

function parsedOrNull(text: string): Json {
  try {
    return text.includes('notify') ? parseAnswer(text) : null;
  } catch {
    return null;
  }
}
