import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { createParser } from 'eventsource-parser';
import { reasonOf } from '../../agents/outgoing/causes.ts';
import { AppError, type Failure } from '../../platform/errors.ts';
import { parseJson } from '../../platform/json.ts';
import type { Address } from './address.ts';
import { err } from './terminal.ts';
import type { DataOf, RowOf } from './documents.ts';

type Variables = Record<string, unknown>;

interface Reply<Data> {
  data?: Data;
  /** How the server refuses a request before GraphQL sees it. */
  error?: Failure;
  errors?: { message: string; extensions?: { code?: string } }[];
}

interface Page<Node> {
  nodes: Node[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

export interface Api {
  url: string;
  request<const Query extends string>(query: Query, variables?: Variables): Promise<DataOf<Query>>;
  /** Sets `$commandId`. The server applies a command at most once, so one whose answer was lost is sent again. */
  command<const Query extends string>(query: Query, variables: Variables): Promise<DataOf<Query>>;
  /** Reads a connection that the query calls `page`, setting `$first` and `$after`. */
  list<const Query extends string>(
    query: Query,
    variables?: Variables,
    limit?: number,
  ): Promise<RowOf<Query>[]>;
  /** Rides out a server's restart. `variables` is called at each connection, so that it can say where to resume. */
  subscribe<const Query extends string>(
    query: Query,
    variables: () => Variables,
    signal?: AbortSignal,
  ): AsyncGenerator<DataOf<Query>>;
}

export const PAGE_INFO = 'pageInfo { hasNextPage endCursor }';
const PAGE_SIZE = 200;
export const RETRY_DELAY_MS = 500;
const COMMAND_ATTEMPTS = 3;
const RECONNECT_ATTEMPTS = 120;
/** The server pings a quiet stream far more often than this. */
const SILENCE_LIMIT_MS = 130_000;

export function createApi({ url, token }: Address): Api {
  const unreachable = (reason: string) =>
    new AppError('unreachable', `Cannot reach Watchbill at ${url}: ${reason}`);
  const isOutage = (error: unknown) => error instanceof AppError && error.code === 'unreachable';

  // node:http starts faster than fetch, follows no redirect with the token, and pauses a stream for a slow reader.
  async function post(
    accept: string,
    query: string,
    variables: Variables,
    signal?: AbortSignal,
  ): Promise<IncomingMessage> {
    const { request } = url.startsWith('https:') ? await import('node:https') : await import('node:http');
    const headers = { accept, 'content-type': 'application/json', authorization: `Bearer ${token}` };
    const outgoing = request(`${url}/graphql`, {
      method: 'POST',
      headers,
      signal,
      timeout: SILENCE_LIMIT_MS,
    });
    outgoing.on('timeout', () => outgoing.destroy(new Error('it stopped answering'))).on('error', () => {});
    outgoing.end(JSON.stringify({ query, variables }));
    const [response] = (await once(outgoing, 'response').catch(failAsOutage)) as [IncomingMessage];
    return response;
  }

  function failAsOutage(error: unknown): never {
    if (error instanceof AppError) throw error;
    throw unreachable(reasonOf(error));
  }

  async function readReply<Data>(response: IncomingMessage): Promise<Data> {
    const body = await text(response).catch(failAsOutage);
    if (response.headers['content-type']?.includes('json')) return dataOf(parseJson<Reply<Data>>(body));
    const { statusCode, headers } = response;
    throw unreachable(
      `it answered ${statusCode}${headers.location ? `, pointing to ${headers.location}` : ''}.`,
    );
  }

  const request = async <Data>(query: string, variables: Variables = {}) =>
    readReply<Data>(await post('application/json', query, variables));

  async function* stream<Data>(
    query: string,
    variables: Variables,
    signal?: AbortSignal,
  ): AsyncGenerator<Data> {
    const response = await post('text/event-stream, application/json', query, variables, signal);
    if (!response.headers['content-type']?.includes('event-stream'))
      return yield await readReply<Data>(response);
    const events: { event?: string; data: string }[] = [];
    const parser = createParser({ onEvent: (event) => events.push(event) });
    try {
      for await (const chunk of response.setEncoding('utf8')) {
        parser.feed(chunk as string);
        for (const { event, data } of events.splice(0)) {
          if (event === 'complete') return;
          yield dataOf(parseJson<Reply<Data>>(data));
        }
      }
    } catch (error) {
      failAsOutage(error);
    }
    throw unreachable('it closed the connection.');
  }

  return {
    url,
    request,
    async command<Data>(query: string, variables: Variables) {
      const commandId = randomUUID();
      for (let attempt = 1; ; attempt++) {
        try {
          return await request<Data>(query, { ...variables, commandId });
        } catch (error) {
          if (!isOutage(error) || attempt === COMMAND_ATTEMPTS) throw error;
          await sleep(RETRY_DELAY_MS);
        }
      }
    },
    async list<Node>(query: string, variables = {}, limit = Infinity) {
      const nodes: Node[] = [];
      for (let after: string | null = null; nodes.length < limit;) {
        const first = Math.min(PAGE_SIZE, limit - nodes.length);
        const { page }: { page: Page<Node> } = await request(query, { ...variables, first, after });
        nodes.push(...page.nodes);
        if (!page.pageInfo.hasNextPage) break;
        after = page.pageInfo.endCursor;
      }
      return nodes;
    },
    async *subscribe<Data>(
      query: string,
      variables: () => Variables,
      signal?: AbortSignal,
    ): AsyncGenerator<Data> {
      for (let failures = 0; ;) {
        try {
          for await (const data of stream<Data>(query, variables(), signal)) {
            failures = 0;
            yield data;
          }
          return;
        } catch (error) {
          if (!isOutage(error) || signal?.aborted || ++failures > RECONNECT_ATTEMPTS) throw error;
          if (failures === 1) err.line(err.paint('dim', 'Lost the connection. Reconnecting…'));
          await sleep(RETRY_DELAY_MS);
        }
      }
    },
  };
}

function dataOf<Data>({ data, error: refusal, errors: [error] = [] }: Reply<Data>): Data {
  if (refusal?.code) throw new AppError(refusal.code, refusal.message);
  if (!error && data) return data;
  const { code = 'request_failed', ...details } = error?.extensions ?? {};
  throw new AppError(code, error?.message ?? 'That address answered, but it is not Watchbill.', details);
}

export function isReplyTooLarge(error: unknown): boolean {
  return error instanceof AppError && error.code === 'reply_too_large';
}
