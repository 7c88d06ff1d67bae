import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { useServer } from 'graphql-ws/use/ws';
import { createYoga } from 'graphql-yoga';
import { WebSocketServer } from 'ws';
import { callerOf } from './caller.ts';
import { type Context, contextFor } from './context.ts';
import { graphqlErrorOf } from './errors.ts';
import { createRouter } from './router.ts';
import { automationRoutes } from './routes/automations.ts';
import { healthRoute } from './routes/health.ts';
import { mcpRoutes } from './routes/mcp.ts';
import { runRoutes } from './routes/runs.ts';
import { schema } from './schema.ts';
import type { Services } from './services.ts';
import { createWebApp } from './web-app.ts';

export interface ApiServer {
  url: string;
  close(): Promise<void>;
}

export async function startApiServer(services: Services): Promise<ApiServer> {
  const { config, log } = services;
  const yoga = createYoga<Context>({
    schema,
    cors: false,
    logging: false,
    maskedErrors: { maskError: (error) => graphqlErrorOf(error, log) },
  });
  const routes = [healthRoute, ...runRoutes, ...automationRoutes, ...mcpRoutes];
  const router = createRouter(services, routes, createWebApp());
  const server = createServer((request, response) => {
    if (!request.url?.startsWith('/graphql')) return router(request, response);
    void contextFor(services, callerOf(request, config), response).then(
      (context) => yoga(request, response, context),
      () => response.writeHead(503).end(),
    );
  });
  const masked = (errors: readonly unknown[]) => errors.map((error) => graphqlErrorOf(error, log).toJSON());
  const sockets = useServer(
    {
      schema,
      context: ({ connectionParams, extra }) =>
        contextFor(services, {
          ...callerOf(extra.request, config),
          authorization: connectionParams?.authorization as string,
        }),
      onError: (_context, _id, _payload, errors) => masked(errors),
      onNext: (_context, _id, _payload, _args, { data, errors }) =>
        errors && { data, errors: masked(errors) },
    },
    new WebSocketServer({ server, path: '/graphql' }),
  );
  await once(server.listen(config.port, config.host), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      await sockets.dispose();
      server.closeAllConnections();
      server.close();
    },
  };
}
