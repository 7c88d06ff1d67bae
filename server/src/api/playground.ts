import type { IncomingMessage } from 'node:http';
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import { PLAYGROUND_EXAMPLES } from './playground-examples.ts';
import type { Route } from './route.ts';
import { contentSecurityPolicy } from './web-app.ts';

export function wantsPlayground({ method, headers }: IncomingMessage): boolean {
  return method === 'GET' && headers.accept?.includes('text/html') === true;
}

/** The page holds all 9 MB of GraphiQL so that it works offline. It is loaded on first use, and kept compressed. */
export function playgroundRoute(): Route {
  let compressed: Promise<Buffer> | undefined;

  async function render(): Promise<Buffer> {
    const { renderGraphiQL } = await import('@graphql-yoga/render-graphiql');
    const page = renderGraphiQL({
      title: 'Watchbill API',
      defaultQuery: PLAYGROUND_EXAMPLES[0],
      defaultTabs: PLAYGROUND_EXAMPLES.map((query) => ({ query })),
      subscriptionsProtocol: 'SSE',
      // A token typed into the Headers box must not stay in the browser's storage.
      shouldPersistHeaders: false,
    });
    return promisify(gzip)(page);
  }

  return {
    method: 'GET',
    path: '/graphql',
    async handle({ request, response }) {
      const page = await (compressed ??= render());
      const acceptsGzip = request.headers['accept-encoding']?.includes('gzip');
      response.writeHead(200, {
        'content-type': 'text/html; charset=utf-8',
        // The page is constant, so nothing can be injected into its inline script.
        'content-security-policy': contentSecurityPolicy("'unsafe-inline' blob:"),
        vary: 'accept, accept-encoding',
        ...(acceptsGzip && { 'content-encoding': 'gzip' }),
      });
      response.end(acceptsGzip ? page : await promisify(gunzip)(page));
    },
  };
}
