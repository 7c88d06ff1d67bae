import type { Readable } from 'node:stream';
import { AppError } from '../../platform/errors.ts';
import { Patience } from '../../platform/patience.ts';
import type { Platform } from '../../platform/platform.ts';
import type { AllowList } from './allow-list.ts';
import { causesOf, reasonOf } from './causes.ts';
import { createRoutes, type Route } from './routes.ts';
import { followRedirect, type Hop, type RedirectPolicy } from './redirects.ts';

export type Fetch = (url: string | URL | Request, init?: RequestInit) => Promise<Response>;

interface HttpPolicy extends RedirectPolicy {
  /** An admin saved this endpoint, so it may be private. Where it redirects to may not. */
  trusted?: boolean;
}

interface HttpRequest extends HttpPolicy {
  url: string;
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
  /** For the whole exchange, but for `beforeSending`; 30 seconds by default. */
  timeoutMs?: number;
  /** Awaited once connected. Until it resolves, the other side has been sent nothing. */
  beforeSending?: () => Promise<void>;
}

export interface HttpResponse {
  status: number;
  headers: Record<string, string>;
  body: string;
}

/** All outgoing HTTP goes through here, and so past the address guard. */
export interface OutgoingHttp {
  /** Resolves for any status. Its errors name the host but never the path, which may be a secret. */
  request(request: HttpRequest): Promise<HttpResponse>;
  /** A guarded `fetch`, for client libraries that stream. */
  fetcher(policy: HttpPolicy): Fetch;
  close(): Promise<void>;
}

const DEFAULT_TIMEOUT_MS = 30_000;
const DEFAULT_HEADERS = { accept: '*/*', 'user-agent': 'Watchbill' };
const MAX_REDIRECTS = 5;
const MAX_RESPONSE_BYTES = 4 * 1024 * 1024;

interface Reply<Result> {
  status: number;
  location: string | null | undefined;
  result: Result;
  discard?(): Promise<void> | undefined;
}

export function createOutgoingHttp({ config, allowList }: Platform & { allowList: AllowList }): OutgoingHttp {
  const routes = createRoutes(config.allowHosts, allowList);

  /** A redirect may leave a trusted origin. Otherwise `firstRoute` serves, so no later hop needs the database. */
  async function follow<Result>(
    first: Hop,
    firstRoute: Route,
    policy: HttpPolicy,
    send: (hop: Hop, route: Route) => Promise<Reply<Result>>,
  ): Promise<Result> {
    for (let hop = first, redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      if (!/^https?:$/.test(hop.url.protocol)) {
        throw new AppError('invalid_url', 'Only http:// and https:// addresses can be requested.');
      }
      const losesTrust = policy.trusted && hop.url.origin !== first.url.origin;
      const route = losesTrust ? await routes.get(false) : firstRoute;
      const { status, location, result, discard } = await send(hop, route);
      if (!location || ![301, 302, 303, 307, 308].includes(status)) return result;
      await discard?.();
      hop = followRedirect(hop, status, location, policy);
    }
    throw new AppError('http_failed', `${first.url.host} redirected more than ${MAX_REDIRECTS} times.`);
  }

  return {
    fetcher:
      (policy) =>
      async (target, { method = 'GET', headers, body, signal } = {}) => {
        const url = new URL(target instanceof Request ? target.url : target);
        const first = { url, method, headers: [...new Headers(headers)], body: body as string | undefined };
        const route = await routes.get(policy.trusted === true);
        return follow(first, route, policy, async (hop, { undici, shared }) => {
          const init = { ...hop, signal, dispatcher: shared, redirect: 'manual' as const };
          const result = (await undici.fetch(hop.url, init)) as unknown as Response;
          const location = result.headers.get('location');
          return { status: result.status, location, result, discard: () => result.body?.cancel() };
        });
      },
    async request({
      url,
      method = 'GET',
      headers,
      body,
      signal,
      beforeSending,
      timeoutMs = DEFAULT_TIMEOUT_MS,
      ...policy
    }) {
      const target = URL.parse(url);
      if (!target) throw new AppError('invalid_url', 'Write a full http:// or https:// address.');
      if (target.username || target.password) {
        throw new AppError(
          'invalid_url',
          'Send the user name and password in an Authorization header instead.',
        );
      }
      // Outside the `try`: the database's trouble is not the host's, and a node waits it out.
      const firstRoute = await routes.get(policy.trusted === true);
      const timeout = new AbortController();
      const stop = () => timeout.abort();
      const patience = new Patience(timeoutMs, stop);
      const mark = beforeSending && (() => patience.pausedDuring(beforeSending));
      signal?.addEventListener('abort', stop);
      try {
        signal?.throwIfAborted();
        const first = { url: target, method, headers: headersToSend(headers, body), body };
        return await follow(first, firstRoute, policy, (hop, route) =>
          exchange(hop, route, timeout.signal, mark),
        );
      } catch (error) {
        signal?.throwIfAborted();
        if (timeout.signal.aborted) {
          throw new AppError('http_timeout', `${target.host} did not answer within ${timeoutMs / 1000} s.`);
        }
        throw (
          causesOf(error).find((cause) => cause instanceof AppError) ??
          new AppError('http_failed', `The request to ${target.host} failed: ${reasonOf(error)}`)
        );
      } finally {
        patience.stop();
        signal?.removeEventListener('abort', stop);
      }
    },
    close: routes.close,
  };
}

function headersToSend(given: Record<string, string> = {}, body: string | undefined): Hop['headers'] {
  const headers: Record<string, string> = { ...DEFAULT_HEADERS };
  if (body !== undefined) headers['content-type'] = 'text/plain;charset=UTF-8';
  for (const [name, value] of Object.entries(given)) headers[name.toLowerCase()] = value.trim();
  // The address alone says which host is asked.
  return Object.entries(headers).filter(([name]) => name !== 'host');
}

/** One request and its whole response. `fetch` and its web streams would cost more than the request does. */
async function exchange(
  { url, method, headers, body }: Hop,
  { shared, recent, decompress }: Route,
  signal: AbortSignal,
  beforeSending: HttpRequest['beforeSending'],
): Promise<Reply<HttpResponse>> {
  const borrowed = beforeSending && (await recent.borrow(url.origin, beforeSending));
  try {
    const response = await (borrowed?.dispatcher ?? shared).compose(decompress).request({
      origin: url.origin,
      path: url.pathname + url.search,
      method,
      headers: headers.flat(),
      body,
      signal,
    });
    const result = {
      status: response.statusCode,
      headers: Object.fromEntries(
        Object.entries(response.headers).map(([name, value]) => [name, [value].flat().join(', ')]),
      ),
      body: await boundedText(response.body, url.host),
    };
    return { status: result.status, location: result.headers.location, result };
  } finally {
    borrowed?.giveBack();
  }
}

const decoder = new TextDecoder();

async function boundedText(body: Readable, host: string): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of body as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > MAX_RESPONSE_BYTES) {
      throw new AppError('response_too_large', `The response from ${host} is larger than 4 MB.`);
    }
    chunks.push(chunk);
  }
  return decoder.decode(Buffer.concat(chunks));
}
