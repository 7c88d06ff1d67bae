import type { Client } from '@modelcontextprotocol/client';
import { createParser } from 'eventsource-parser';
import { AppError } from '../../platform/errors.ts';
import { isJsonObject, type JsonObject, parseJson } from '../../platform/json.ts';
import { Masker } from '../../vault/masker.ts';
import { reasonOf } from '../outgoing/causes.ts';
import type { Fetch } from '../outgoing/http.ts';

export interface McpEndpoint {
  name: string;
  url: string;
  token: string | null;
  fetch: Fetch;
}

export interface McpSession {
  client: Client;
  /** Knows the token. */
  masker: Masker;
  /** Also aborts when a reply's stream ends for good without the reply, which the SDK itself would wait out. */
  signal: AbortSignal;
  /** The newest result as it was sent. The SDK's own reading rounds long numbers. */
  exactResult(): JsonObject | undefined;
  /** A failure's cause, in words that are safe to show. */
  reasonOf(error: unknown): string;
}

const MAX_REASON_CHARS = 1000;
const MAX_REPLY_CHARS = 16 * 1024 * 1024;
const GOODBYE_TIMEOUT_MS = 2000;

/** Each use has a session of its own, so runs share no state and any worker can make any call. */
export async function inSession<T>(
  { name, url, token, fetch }: McpEndpoint,
  outerSignal: AbortSignal,
  work: (session: McpSession) => Promise<T>,
): Promise<T> {
  const sdk = await import('@modelcontextprotocol/client');
  const masker = new Masker();
  masker.add(token ?? '');
  const safeReasonOf = (error: unknown) => masker.text(reasonOf(error)).slice(0, MAX_REASON_CHARS);
  const replies = recordingReplies(fetch);
  const client = new sdk.Client(
    { name: 'watchbill', version: '1' },
    { versionNegotiation: { mode: 'auto' } },
  );
  const transport = new sdk.StreamableHTTPClientTransport(new URL(url), {
    fetch: replies.fetch,
    requestInit: { headers: token ? { authorization: `Bearer ${token}` } : {} },
  });

  const brokenOff = new AbortController();
  const send = transport.send.bind(transport);
  transport.send = (message, options) =>
    send(message, {
      ...options,
      onRequestStreamEnd() {
        options?.onRequestStreamEnd?.();
        if (sdk.isJSONRPCRequest(message) && !replies.to(message.id))
          brokenOff.abort(new Error('It closed the connection before it had replied.'));
      },
    });
  const signal = AbortSignal.any([outerSignal, brokenOff.signal]);

  try {
    await client.connect(transport, { signal });
    return await work({ client, masker, signal, exactResult: replies.newestResult, reasonOf: safeReasonOf });
  } catch (error) {
    if (error instanceof AppError) throw error;
    const status = error instanceof sdk.SdkHttpError ? error.status : 0;
    const isDenied = status === 401 || status === 403 || error instanceof sdk.UnauthorizedError;
    const advice = isDenied ? ' Check its token in Settings → MCP servers.' : '';
    throw new AppError('mcp_failed', `The MCP server "${name}" failed.${advice} ${safeReasonOf(error)}`);
  } finally {
    // Closing aborts a goodbye that hangs. The call's result stands either way.
    const giveUp = setTimeout(() => void client.close(), GOODBYE_TIMEOUT_MS);
    await transport.terminateSession().catch(() => {});
    clearTimeout(giveUp);
    await client.close();
  }
}

/** Reads along with the SDK, and keeps each JSON-RPC reply by its id. */
function recordingReplies(fetch: Fetch): {
  fetch: Fetch;
  to(id: string | number): JsonObject | undefined;
  newestResult(): JsonObject | undefined;
} {
  const replies = new Map<unknown, JsonObject>();

  function record(text: string): void {
    try {
      const message = parseJson(text);
      if (isJsonObject(message) && !('method' in message)) replies.set(message.id, message);
    } catch {
      // The SDK reports what is malformed.
    }
  }

  function reader(isEventStream: boolean): TransformStream<string, string> {
    const events = createParser({ onEvent: ({ data }) => record(data) });
    let whole = '';
    let chars = 0;
    return new TransformStream({
      transform(text, next) {
        if ((chars += text.length) > MAX_REPLY_CHARS) throw new Error('Its reply is larger than 16 MB.');
        if (isEventStream) events.feed(text);
        else whole += text;
        next.enqueue(text);
      },
      flush: () => record(whole),
    });
  }

  return {
    async fetch(target, init) {
      const response = await fetch(target, init);
      if (!response.body || response.status !== 200) return response;
      const isEventStream = response.headers.get('content-type')?.includes('text/event-stream') === true;
      const text = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(reader(isEventStream));
      return new Response(text.pipeThrough(new TextEncoderStream()), { headers: [...response.headers] });
    },
    to: (id) => replies.get(id),
    newestResult: () => [...replies.values()].map(({ result }) => result).findLast(isJsonObject),
  };
}
