import { once } from 'node:events';
import { WebSocket } from 'ws';

/** Sends what a page at `origin` would, and keeps the cookie that it is given. */
export function browserClient(url, { origin = url, cookie = '', headers = {} } = {}) {
  const browser = {
    cookie,
    setCookie: '',
    async request(query, variables = {}) {
      const response = await fetch(`${url}/graphql`, {
        method: 'POST',
        headers: { 'content-type': 'application/json', origin, cookie: browser.cookie, ...headers },
        body: JSON.stringify({ query, variables }),
      });
      browser.setCookie = response.headers.get('set-cookie') ?? '';
      if (browser.setCookie) browser.cookie = browser.setCookie.split(';')[0];
      return response.json();
    },
    signIn: (email, password) =>
      browser.request(
        `mutation ($email: String!, $password: String!) { signIn(email: $email, password: $password) { id } }`,
        { email, password },
      ),
    viewer: async () => (await browser.request('{ viewer { name email role } }')).data.viewer,
    socket: () => openSocket(url, { headers: { origin, cookie: browser.cookie } }),
  };
  return browser;
}

/** The graphql-ws protocol by hand, for tests that need the socket itself. */
export async function openSocket(url, { token = '', headers = {} } = {}) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/graphql`, 'graphql-transport-ws', { headers });
  const closed = new Promise((resolve) => socket.on('close', resolve).on('error', () => {}));
  await once(socket, 'open');
  socket.send(
    JSON.stringify({ type: 'connection_init', payload: token ? { authorization: `Bearer ${token}` } : {} }),
  );
  await once(socket, 'message');
  let lastId = 0;

  return {
    socket,
    /** Resolves with the close code. */
    closed,
    /** The operation's first result, shaped like an HTTP reply. */
    request(query, variables = {}) {
      const id = String(++lastId);
      socket.send(JSON.stringify({ id, type: 'subscribe', payload: { query, variables } }));
      return new Promise((resolve) => {
        socket.on('message', function listen(text) {
          const message = JSON.parse(text);
          if (message.id !== id) return;
          socket.off('message', listen);
          resolve(message.type === 'error' ? { errors: message.payload } : message.payload);
        });
      });
    },
  };
}

export function openEventStream(url, token, query, signal) {
  return fetch(`${url}/graphql`, {
    method: 'POST',
    headers: {
      'content-type': 'application/json',
      accept: 'text/event-stream',
      authorization: `Bearer ${token}`,
    },
    body: JSON.stringify({ query }),
    signal,
  });
}

export const codeOf = (reply) => reply.errors?.[0].extensions.code;
