import { once } from 'node:events';
import { createServer } from 'node:http';
import { call, chunk, startModelServer } from '../../server/test/support/model-server.ts';

/** A site that records each POST to `/<key>/<node>` as the scripts do theirs, and a model that has an agent call it once. */
export async function startOutside() {
  const posts = [];
  const site = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
    posts.push(`${request.url.slice(1).replace('/', ' ')} ${Date.now()} 0\n`);
    request.resume();
    setTimeout(() => response.end('ok'), 100);
  });
  await once(site.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${site.address().port}`;

  const model = await startModelServer();
  model.otherwise(({ messages }) => {
    if (messages.at(-1).role === 'tool') return { chunks: [chunk({ content: 'Done.' }, 'stop')] };
    const [key] = /run-\d+/.exec(JSON.stringify(messages.at(-1)));
    const post = call('http_request', { url: `http://${host}/${key}/agent`, method: 'POST' });
    return {
      chunks: [
        chunk({ tool_calls: [{ index: 0, id: 'call', type: 'function', function: post }] }, 'tool_calls'),
      ],
    };
  });

  return {
    host,
    model,
    effects: () => posts.join(''),
    close() {
      site.close().closeAllConnections();
      return model.close();
    },
  };
}
