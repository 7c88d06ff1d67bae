import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Actor } from '../access/actor.ts';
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
  /** The person behind the token or cookie. Throws `unauthenticated`. */
  authenticate(): Promise<Actor>;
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
  handle(request: RouteRequest): Promise<void>;
}
