import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { Alarm } from '../platform/background.ts';
import type { Config } from '../platform/config.ts';
import { AppError, messageOf } from '../platform/errors.ts';
import { createGraphqlOverHttp } from './graphql-http.ts';
import { createGraphqlOverWebSocket } from './graphql-ws.ts';
import { createMetrics } from './metrics.ts';
import { createPipeline } from './pipeline.ts';
import { playgroundRoute, wantsPlayground } from './playground.ts';
import { createRateLimit } from './rate-limit.ts';
import { createRevocations } from './revocations.ts';
import { createRouter, type Handler } from './router.ts';
import { automationRoutes } from './routes/automations.ts';
import { healthRoute } from './routes/health.ts';
import { resourceSchemaRoutes, workflowSchemaRoute } from './routes/library.ts';
import { mcpRoutes } from './routes/mcp.ts';
import { runRoutes } from './routes/runs.ts';
import { signOnRoutes } from './routes/sign-on.ts';
import type { Services } from './services.ts';
import { compress, createWebApp } from './web-app.ts';
import { auditRoute } from './routes/audit.ts';

export interface ApiServer {
  /** Where this machine reaches it. */
  url: string;
  /** Takes no more connections, sends subscribers elsewhere, and lets the requests in hand finish. */
  close(): Promise<void>;
}

const GRAPHQL_PATH = /^\/graphql(\?|$)/;
const CLOSE_GRACE_MS = 5000;
/** Longer than proxies keep an idle connection, so that none sends a request just as it is closed. */
const KEEP_ALIVE_MS = 75_000;
/** A script that opens thousands of connections at once would otherwise wait on TCP's retries. */
const LISTEN_BACKLOG = 4096;

const COMMON_HEADERS = new Map([
  ['cache-control', 'no-store'],
  ['x-content-type-options', 'nosniff'],
  ['cross-origin-resource-policy', 'same-origin'],
  ['referrer-policy', 'same-origin'],
]);

export async function startApiServer(services: Services): Promise<ApiServer> {
  const metrics = createMetrics(services);
  const limit = createRateLimit(services.config);
  const pipeline = createPipeline(services, metrics, limit);
  const revocations = createRevocations(services);
  const overHttp = createGraphqlOverHttp(services, pipeline, revocations);
  const overWebSocket = createGraphqlOverWebSocket(services, overHttp, pipeline, revocations);
  const routes = [
    healthRoute,
    metrics.route,
    playgroundRoute(),
    workflowSchemaRoute,
    ...resourceSchemaRoutes,
    ...runRoutes,
    ...automationRoutes,
    ...mcpRoutes,
    ...signOnRoutes,
    auditRoute,
  ];
  const router = createRouter(services, limit, routes, createWebApp());

  const handle: Handler = (request, response) => {
    response.setHeaders(COMMON_HEADERS);
    if (!GRAPHQL_PATH.test(request.url ?? '') || wantsPlayground(request)) return router(request, response);
    const graphql = () => void overHttp.yoga(request, response);
    // Pages read large replies, often from far away. Scripts mostly send many small requests.
    if (request.headers.authorization) graphql();
    else compress(request, response, graphql);
  };

  const idle = new Alarm();
  let unanswered = 0;
  let closing = false;
  function answered(): void {
    if (--unanswered === 0 && closing) idle.ring();
  }

  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    unanswered++;
    response.on('close', answered);
    if (closing) response.setHeader('connection', 'close');
    handle(request, response);
  });
  server.on('upgrade', overWebSocket.upgrade);
  const url = await listen(server, services.config);
  revocations.start();

  return {
    url,
    async close() {
      closing = true;
      server.close();
      overWebSocket.hangUp();
      overHttp.hangUp();
      if (unanswered > 0) await idle.sleep(CLOSE_GRACE_MS);
      server.closeAllConnections();
      await revocations.stop();
    },
  };
}

async function listen(server: Server, { host, port }: Config): Promise<string> {
  try {
    await once(server.listen({ host, port, backlog: LISTEN_BACKLOG }), 'listening');
  } catch (error) {
    throw new AppError(
      'cannot_listen',
      `${messageOf(error)}. Choose another address with WATCHBILL_HOST or WATCHBILL_PORT.`,
    );
  }
  const bound = server.address() as AddressInfo;
  const address = ['0.0.0.0', '::'].includes(bound.address) ? '127.0.0.1' : bound.address;
  return `http://${isIPv6(address) ? `[${address}]` : address}:${bound.port}`;
}
