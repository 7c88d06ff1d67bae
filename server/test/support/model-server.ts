import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { LLMock } from '@copilotkit/aimock';

export const MODEL_API_KEY = 'sk-test-model-key-0123456789';

/** A reply that calls one tool. For several at once, pass a list of these as the reply. */
export const call = (name, args = {}) => ({ name, arguments: JSON.stringify(args) });

/** A raw chunk, for the `chunks` of a reply. */
export const chunk = (delta, finishReason = null) => ({
  choices: [{ index: 0, delta, finish_reason: finishReason }],
});

function fixtureFor(reply) {
  if (typeof reply === 'string') return { content: reply };
  if (Array.isArray(reply)) return { toolCalls: reply };
  return reply.name ? { toolCalls: [reply] } : reply;
}

/** Real providers refuse a result without its call, and a call without its result. */
function hasWholePairs(messages) {
  let open = new Set();
  for (const message of messages) {
    if (message.role === 'tool') {
      if (!open.delete(message.tool_call_id)) return false;
    } else {
      if (open.size > 0) return false;
      open = new Set(message.tool_calls?.map(({ id }) => id));
    }
  }
  return open.size === 0;
}

/**
 * A scripted OpenAI-compatible server. Each request takes the next reply of the script, which is one of:
 * - text, `call(name, args)`, or a list of calls;
 * - an aimock response, such as `{ content, toolCalls, usage }` or `{ status: 401, error: { message } }`;
 * - `{ chunks }`, raw stream chunks for a provider's quirks. A promise among them is awaited, which holds the stream
 *   open, and `cut: true` drops the connection after the last;
 * - `{ events }`, the same for a request to the Responses API;
 * - `{ status, body, headers }`, an error exactly as a provider words it;
 * - a function from the request to any of these, which may be async.
 */
export async function startModelServer() {
  const mock = await LLMock.create({ port: 0, host: '127.0.0.1' });
  const fixtures = new Map();
  mock.on({ predicate: () => true }, ({ model }) => fixtures.get(model));
  const requests = [];
  const headers = [];
  let script = [];
  let fallback;

  async function nextReply(body) {
    if (!hasWholePairs(body.messages ?? []))
      return { status: 400, error: { message: 'Unpaired tool message.' } };
    const next = script.shift() ?? fallback ?? { status: 400, error: { message: 'The script has run out.' } };
    return fixtureFor(typeof next === 'function' ? await next(body) : next);
  }

  async function streamRaw({ events, chunks = events, cut }, response) {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const pending of chunks) {
      const data = await pending;
      if (data) await new Promise((sent) => response.write(`data: ${JSON.stringify(data)}\n\n`, sent));
    }
    if (cut) response.destroy();
    else response.end('data: [DONE]\n\n');
  }

  async function streamFromMock(reply, body, response) {
    const model = `reply-${fixtures.size}`;
    fixtures.set(model, reply);
    const mocked = await fetch(`${mock.url}/v1/${body.input ? 'responses' : 'chat/completions'}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ ...body, model }),
    });
    response.writeHead(mocked.status, { 'content-type': mocked.headers.get('content-type') });
    for await (const bytes of mocked.body) response.write(bytes);
    response.end();
  }

  // aimock's own record hides keys and cuts long bodies, so this front keeps the requests whole.
  async function handle(request, response) {
    const body = await json(request);
    requests.push(body);
    headers.push({ ...request.headers, ':path': request.url });
    const reply = await nextReply(body);
    if (reply.body) {
      response.writeHead(reply.status, { 'content-type': 'application/json', ...reply.headers });
      return void response.end(JSON.stringify(reply.body));
    }
    await (reply.chunks || reply.events ? streamRaw(reply, response) : streamFromMock(reply, body, response));
  }

  const front = createServer((request, response) => {
    handle(request, response).catch((error) => response.destroy(error));
  });
  await once(front.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${front.address().port}/v1`;

  return {
    url,
    /** The body of every request, oldest first. */
    requests,
    /** The headers of every request, with its `:path`. */
    headers,
    /** Adds replies to the script. */
    reply: (...replies) => void script.push(...replies),
    /** The reply whenever the script is empty. */
    otherwise: (reply) => void (fallback = reply),
    /** Forgets the script and the requests. */
    reset() {
      script = [];
      fallback = undefined;
      requests.length = headers.length = 0;
    },
    /** Saves this server as the caller's own key, or with `shared: true` as a shared one. */
    async saveKey(api, overrides = {}) {
      const input = { name: 'test', model: 'test-model', baseUrl: url, apiKey: MODEL_API_KEY, ...overrides };
      const query = `mutation ($input: ModelKeyInput!) { saveModelKey(input: $input) { id name } }`;
      return (await api.graphql(query, { input })).saveModelKey;
    },
    async close() {
      front.closeAllConnections();
      front.close();
      await mock.stop();
    },
  };
}
