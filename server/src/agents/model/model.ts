import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import ms from 'ms';
import { AppError, messageOf } from '../../platform/errors.ts';
import type { ToolDefinition } from '../executor.ts';
import type { Fetch } from '../outgoing/http.ts';
import type { AssistantMessage, Message } from '../transcript.ts';
import { streamChatCompletion } from './chat-completions.ts';
import { explainModelError } from './model-errors.ts';
import { providerAddress } from './provider-address.ts';
import { type Chunk, ReplyAssembler } from './reply-assembler.ts';
import { streamResponse } from './responses.ts';

export interface ModelRequest {
  system: string;
  messages: readonly Message[];
  tools: readonly ToolDefinition[];
  signal: AbortSignal;
  onText?(delta: string): void | Promise<void>;
  /** Told that the request failed, and is sent again after a pause. */
  onRetry?(failure: AppError, pauseMs: number): void | Promise<void>;
}

export interface Model {
  keyName: string;
  shared: boolean;
  /** In tokens, or Infinity when it is left to the provider to refuse. */
  contextSize: number;
  /** Throws an AppError whose code starts with `model_`, or the signal's reason. */
  reply(request: ModelRequest): Promise<AssistantMessage>;
}

interface ModelEndpoint {
  keyName: string;
  shared: boolean;
  baseUrl: string;
  model: string;
  contextSize: number;
  apiKey: string | null;
  fetch: Fetch;
  /** How long the provider may send nothing. */
  silenceLimitMs?: number;
}

/** Time for a local model to read a long request, or for a large one to think. */
const SILENCE_LIMIT_MS = 5 * 60_000;
const RETRY_PAUSES_MS = [500, 1500, 4000];
const LONGEST_RETRY_AFTER_MS = 65_000;

/** Only saves asking again, so each process may learn it for itself. */
const wantsResponses = new LRUCache<string, true>({ max: 1000 });

/** A model behind any OpenAI-compatible endpoint. */
export function connectModel(endpoint: ModelEndpoint): Model {
  const { keyName, shared, contextSize } = endpoint;
  return { keyName, shared, contextSize, reply: (request) => askPatiently(endpoint, request) };
}

/** The one place where a request is repeated. A node's retry would also repeat the tool calls before it. */
async function askPatiently(endpoint: ModelEndpoint, request: ModelRequest): Promise<AssistantMessage> {
  const { signal, onRetry } = request;
  for (let retries = 0; ; retries++) {
    const assembler = new ReplyAssembler();
    try {
      return await ask(endpoint, request, assembler);
    } catch (error) {
      signal.throwIfAborted();
      const failure = explainModelError(error, endpoint);
      const { passing, retryAfterMs = 0 } = failure.details as { passing?: boolean; retryAfterMs?: number };
      const backoffMs = RETRY_PAUSES_MS[retries];
      // Words that were shown cannot be taken back.
      if (!passing || assembler.hasBegun || !backoffMs || retryAfterMs > LONGEST_RETRY_AFTER_MS)
        throw failure;
      // The items of a map are limited together, and should not come back together.
      const pauseMs = retryAfterMs + backoffMs * (0.5 + Math.random() / 2);
      await onRetry?.(failure, pauseMs);
      await sleep(pauseMs, undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  }
}

async function ask(
  endpoint: ModelEndpoint,
  request: ModelRequest,
  assembler: ReplyAssembler,
): Promise<AssistantMessage> {
  const { silenceLimitMs = SILENCE_LIMIT_MS, baseUrl } = endpoint;
  const silence = new AbortController();
  const watchdog = setTimeout(() => {
    const message = `${new URL(baseUrl).host} sent nothing for ${ms(silenceLimitMs, { long: true })}, so the request was given up.`;
    silence.abort(new AppError('model_error', message));
  }, silenceLimitMs);
  const signal = AbortSignal.any([request.signal, silence.signal]);
  try {
    for await (const chunk of await openStream(endpoint, { ...request, signal })) {
      const text = assembler.add(chunk);
      if (text) await request.onText?.(text);
      watchdog.refresh();
    }
    // An aborted stream just ends.
    signal.throwIfAborted();
    return assembler.finish();
  } catch (error) {
    signal.throwIfAborted();
    throw error;
  } finally {
    clearTimeout(watchdog);
  }
}

/** OpenAI's newer models take tools only through its Responses API, and say so when they refuse a chat completion. */
async function openStream(
  { baseUrl, model, apiKey, fetch }: ModelEndpoint,
  request: ModelRequest,
): Promise<AsyncIterable<Chunk>> {
  const address = providerAddress(baseUrl);
  const { OpenAI } = await import('openai');
  // Each null stops the package from sending a value of this process's environment to the provider.
  const client = new OpenAI({
    baseURL: address.baseUrl,
    apiKey: apiKey ?? 'none',
    adminAPIKey: null,
    organization: null,
    project: null,
    // Azure's older paths take a key only in this header.
    defaultHeaders: address.isAzure && apiKey ? { 'api-key': apiKey } : {},
    fetch,
    maxRetries: 0,
    logLevel: 'off',
  });
  const key = `${baseUrl} ${model}`;
  if (!address.wantsResponses && !wantsResponses.has(key)) {
    try {
      return await streamChatCompletion(client, model, request);
    } catch (error) {
      const { status } = error as { status?: number };
      if ((status !== 400 && status !== 404) || !messageOf(error).includes('v1/responses')) throw error;
    }
  }
  const stream = await streamResponse(client, model, request);
  wantsResponses.set(key, true);
  return stream;
}
