import type { IncomingMessage, ServerResponse } from 'node:http';
import { diskFullError } from '../platform/disk.ts';
import { AppError } from '../platform/errors.ts';
import { callerOf } from './caller.ts';
import { unauthenticated } from './context.ts';
import { publicErrorOf } from './errors.ts';
import { readBody, sendJson } from './http.ts';
import type { RateLimit } from './rate-limit.ts';
import type { Route } from './route.ts';
import type { Services } from './services.ts';

const STATUS_BY_CODE: Record<string, number> = {
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  method_not_allowed: 405,
  identity_conflict: 409,
  revision_conflict: 409,
  automation_busy: 409,
  request_too_large: 413,
  rate_limited: 429,
  queue_full: 503,
  internal_error: 500,
  unavailable: 503,
  disk_full: 507,
  secret_lost: 503,
};

export type Handler = (request: IncomingMessage, response: ServerResponse) => void;

/** Hands a request to the route that matches it, or else to `fallback`. */
export function createRouter(
  services: Services,
  limit: RateLimit,
  routes: Route[],
  fallback: Handler,
): Handler {
  const table = routes.map((route) => ({ route, pattern: new URLPattern({ pathname: route.path }) }));

  async function dispatch(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = URL.parse(`http://${request.headers.host ?? 'localhost'}${request.url}`);
    if (!url) throw new AppError('invalid_request', 'The address of this request is malformed.');
    const path = { pathname: url.pathname };
    const onPath = table.filter(({ pattern }) => pattern.test(path));
    if (onPath.length === 0) return fallback(request, response);
    const method = request.method === 'HEAD' ? 'GET' : request.method;
    const match = onPath.find(({ route }) => (route.method ?? method) === method);
    if (!match) {
      const allowed = onPath.map(({ route }) => route.method).join(', ');
      response.setHeader('allow', allowed);
      throw new AppError('method_not_allowed', `Use ${allowed} here.`);
    }
    if (match.route.method === 'POST' && services.disk.isFull()) throw diskFullError();
    const caller = callerOf(request, services.config);
    await match.route.handle({
      services,
      request,
      response,
      url,
      address: caller.address,
      params: decoded(match.pattern.exec(path)?.pathname.groups ?? {}),
      async authenticate() {
        const actor = await services.access.authenticate(caller);
        if (actor) await limit({ personId: actor.id }, match.route.cost);
        else await limit({ address: caller.address, at: 'route' });
        return actor ?? Promise.reject(unauthenticated());
      },
      limit,
      body: () => readBody(request),
    });
  }

  return (request, response) =>
    void dispatch(request, response).catch((error: unknown) => {
      if (response.destroyed) return;
      const { code, message, details } = publicErrorOf(error, services.log);
      if (response.headersSent) return void response.destroy();
      if (code === 'unauthenticated') response.setHeader('www-authenticate', 'Bearer');
      if (details.retryAfterSeconds) response.setHeader('retry-after', Number(details.retryAfterSeconds));
      const { status = STATUS_BY_CODE[code] ?? 400, ...extra } = details;
      sendJson(response, Number(status), { error: { code, message, ...extra } });
    });
}

function decoded(groups: Record<string, string | undefined>): Record<string, string | undefined> {
  try {
    return Object.fromEntries(
      Object.entries(groups).map(([name, text]) => [name, text && decodeURIComponent(text)]),
    );
  } catch {
    throw new AppError('invalid_request', 'The path has a malformed % escape.');
  }
}
