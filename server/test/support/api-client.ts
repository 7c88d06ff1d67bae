import { createClient } from 'graphql-ws';
import { WebSocket } from 'ws';

export const ADMIN_TOKEN = 'test-admin-token-0123456789abcdef0123456789';
export const SECRET_KEY = 'test-secret-key-0123456789abcdef0123456789';

/** Talks to a server as any script would. Pass `token: null` to send none. */
export function apiClient(url, token = ADMIN_TOKEN) {
  const authorization = token ? { authorization: `Bearer ${token}` } : {};

  async function request(query, variables = {}) {
    const response = await fetch(`${url}/graphql`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...authorization },
      body: JSON.stringify({ query, variables }),
    });
    return response.json();
  }

  function dataOf({ data, errors }) {
    if (errors) throw Object.assign(new Error(errors[0].message), errors[0].extensions);
    return data;
  }

  return {
    url,
    /** The whole reply, errors included. */
    request,
    /** The data, or a throw of the first error with its `code`. */
    graphql: async (query, variables = {}) => dataOf(await request(query, variables)),
    async *subscribe(query, variables = {}) {
      const client = createClient({
        url: `${url.replace('http', 'ws')}/graphql`,
        webSocketImpl: WebSocket,
        connectionParams: authorization,
        retryAttempts: 0,
      });
      try {
        for await (const result of client.iterate({ query, variables })) yield dataOf(result);
      } catch (error) {
        // graphql-ws throws the errors of a failed subscription as a plain list.
        if (Array.isArray(error)) dataOf({ errors: error });
        throw error;
      } finally {
        await client.dispose();
      }
    },
  };
}
