import { buffer } from 'node:stream/consumers';
import type { Agent } from 'undici';
import { AppError } from '../../platform/errors.ts';
import type { Platform } from '../../platform/platform.ts';
import type { AllowList } from './allow-list.ts';
import { causesOf, reasonOf } from './causes.ts';
import { guardedConnector, pausingConnector } from './guarded-connector.ts';
import { followRedirect, type Hop, type RedirectPolicy } from './redirects.ts';

export type Fetch = (url: string | URL | Request, init?: RequestInit) => Promise<Response>;

interface HttpPolicy extends RedirectPolicy {
  /** An admin saved this endpoint, so it may be private. Where it redirects to may not. */
  trusted?: boolean;
  /** Awaited once connected. Until it resolves, the other side has been sent nothing. */
  beforeSending?: () => Promise<void>;
}

interface HttpRequest extends HttpPolicy {
  url: string;
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
  /** For the whole exchange; 30 seconds by default. */
  timeoutMs?: number;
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
/** Callers have deadlines of their own. undici's five minutes would cut a slow local model short. */
const PATIENCE = { headersTimeout: 0, bodyTimeout: 60 * 60_000 };
const MAX_REDIRECTS = 5;
const MAX_RESPONSE_BYTES = 4 * 1024 * 1024;

export function createOutgoingHttp({ config, allowList }: Platform & { allowList: AllowList }): OutgoingHttp {
  let open: Agent | undefined;
  let guarded: { allowed: string; agent: Agent } | undefined;

  async function send(
    { url, ...init }: Hop,
    { trusted, beforeSending }: HttpPolicy,
    signal?: AbortSignal | null,
  ): Promise<Response> {
    const undici = await import('undici');
    const hosts = trusted ? undefined : [...config.allowHosts, ...(await allowList.read())];
    const connector = () =>
      hosts ? guardedConnector(undici.buildConnector, hosts) : undici.buildConnector({});
    const through = (dispatcher: Agent) =>
      undici.fetch(url, { ...init, signal, dispatcher, redirect: 'manual' }) as unknown as Promise<Response>;

    if (beforeSending) {
      // A pooled connection may be dead already, and nobody could then tell whether the request had arrived.
      const own = new undici.Agent({ ...PATIENCE, connect: pausingConnector(connector(), beforeSending) });
      return through(own).finally(() => void own.close().catch(() => {}));
    }
    if (!hosts) return through((open ??= new undici.Agent(PATIENCE)));
    // A connection that was opened under another list must not be used again.
    if (guarded?.allowed !== hosts.join()) {
      guarded?.agent.close().catch(() => {});
      guarded = { allowed: hosts.join(), agent: new undici.Agent({ ...PATIENCE, connect: connector() }) };
    }
    return through(guarded.agent);
  }

  function fetcher({ trusted = false, beforeSending, ...redirectPolicy }: HttpPolicy): Fetch {
    return async (target, { method = 'GET', headers, body, signal } = {}) => {
      const url = new URL(target instanceof Request ? target.url : target);
      let hop: Hop = { url, method, headers: [...new Headers(headers)], body: body as string | undefined };
      for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
        if (!/^https?:$/.test(hop.url.protocol)) {
          throw new AppError('invalid_url', 'Only http:// and https:// addresses can be requested.');
        }
        const response = await send(
          hop,
          { trusted: trusted && hop.url.origin === url.origin, beforeSending },
          signal,
        );
        const location = response.headers.get('location');
        if (!location || ![301, 302, 303, 307, 308].includes(response.status)) return response;
        await response.body?.cancel();
        hop = followRedirect(hop, response.status, location, redirectPolicy);
      }
      throw new AppError('http_failed', `${url.host} redirected more than ${MAX_REDIRECTS} times.`);
    };
  }

  return {
    fetcher,
    async request({ url, method, headers, body, signal, timeoutMs = DEFAULT_TIMEOUT_MS, ...policy }) {
      const target = URL.parse(url);
      if (!target) throw new AppError('invalid_url', 'Write a full http:// or https:// address.');
      if (target.username || target.password) {
        throw new AppError(
          'invalid_url',
          'Send the user name and password in an Authorization header instead.',
        );
      }
      // AbortSignal.timeout would keep each finished request in memory until its time was up.
      const timeout = new AbortController();
      const stop = () => timeout.abort();
      const timer = setTimeout(stop, timeoutMs);
      signal?.addEventListener('abort', stop);
      try {
        signal?.throwIfAborted();
        const response = await fetcher(policy)(target, { method, headers, body, signal: timeout.signal });
        const text = new TextDecoder().decode(await buffer(bounded(response, target.host)));
        return { status: response.status, headers: Object.fromEntries(response.headers), body: text };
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
        clearTimeout(timer);
        signal?.removeEventListener('abort', stop);
      }
    },
    async close() {
      await Promise.all([open?.destroy(), guarded?.agent.destroy()]);
    },
  };
}

async function* bounded(response: Response, host: string): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    bytes += chunk.length;
    if (bytes > MAX_RESPONSE_BYTES) {
      throw new AppError('response_too_large', `The response from ${host} is larger than 4 MB.`);
    }
    yield chunk;
  }
}
