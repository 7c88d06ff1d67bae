import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Actor } from '../access/actor.ts';
import type { RateLimit } from './rate-limit.ts';
import type { Services } from './services.ts';

export interface RouteRequest {
  services: Services;
  request: IncomingMessage;
  response: ServerResponse;
  /** Already percent-decoded. */
  params: Record<string, string | undefined>;
  url: URL;
  /** The caller's IP address. */
  address: string;
  /** The person behind the token or cookie, who is charged the route's `cost`. Throws `unauthenticated` or `rate_limited`. */
  authenticate(): Promise<Actor>;
  /** For a route that has a way of its own to know its caller. */
  limit: RateLimit;
  /** Throws `request_too_large` past the limit. */
  body(): Promise<Buffer>;
}

/**
 * An endpoint outside GraphQL. An AppError that it throws is sent as JSON, with a status that fits its code,
 * or with `details.status`.
 */
export interface Route {
  /** Any method when left out. */
  method?: 'GET' | 'POST';
  /** A URLPattern path, such as `/hooks/:id`. */
  path: string;
  /** How many operations a call counts as for the rate limit; 1 by default. */
  cost?: number;
  handle(request: RouteRequest): Promise<void>;
}

/** A download may be as large as a whole run's log. */
export const DOWNLOAD_COST = 100;
