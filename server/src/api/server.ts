import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { GraphQLError } from 'graphql';
import { useServer } from 'graphql-ws/use/ws';
import { createYoga } from 'graphql-yoga';
import { WebSocketServer } from 'ws';
import { AppError } from '../platform/errors.ts';
import type { Context } from './context.ts';
import { schema } from './schema.ts';
import type { Services } from './services.ts';

export interface ApiServer {
  url: string;
  close(): Promise<void>;
}

export async function startApiServer(services: Services): Promise<ApiServer> {
  async function contextFor(authorization: unknown): Promise<Context> {
    const viewer = await services.access.authenticate({ authorization: String(authorization) });
    return {
      services,
      viewer,
      get actor() {
        return viewer as NonNullable<typeof viewer>;
      },
    };
  }
  const yoga = createYoga({
    schema,
    cors: false,
    logging: false,
    context: ({ request }) => contextFor(request.headers.get('authorization')),
    maskedErrors: {
      maskError(error) {
        const cause = error instanceof GraphQLError ? error.originalError : error;
        if (!(cause instanceof AppError)) return error as Error;
        return new GraphQLError(cause.message, { extensions: { code: cause.code, ...cause.details } });
      },
    },
  });
  const server = createServer((request, response) => void yoga(request, response));
  const sockets = useServer(
    { schema, context: ({ connectionParams }) => contextFor(connectionParams?.authorization) },
    new WebSocketServer({ server, path: '/graphql' }),
  );
  await once(server.listen(services.config.port, services.config.host), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      await sockets.dispose();
      server.closeAllConnections();
      server.close();
    },
  };
}
