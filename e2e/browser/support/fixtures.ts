import { test as base, expect } from '@playwright/test';
import { startServerProcess } from '../../../server/test/support/server-process.ts';

export const ADMIN = { name: 'Admin', email: 'admin@example.com', password: 'a long test password' };

/** Uses the link that first boot printed, and returns the admin's cookies for a browser context. */
export async function createAdmin(server) {
  await expect.poll(server.output).toMatch(/token=\S+/);
  const response = await fetch(`${server.url}/graphql`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', origin: server.url },
    body: JSON.stringify({
      query: `mutation ($token: String!, $name: String!, $email: String, $password: String!) {
        acceptInvitation(token: $token, name: $name, email: $email, password: $password) { id }
      }`,
      variables: { token: /token=(\S+)/.exec(server.output())[1], ...ADMIN },
    }),
  });
  expect((await response.json()).errors).toBeUndefined();
  return response.headers.getSetCookie().map((header) => {
    const [, name, value] = /^([^=]+)=([^;]*)/.exec(header);
    return { name, value, url: server.url };
  });
}

export const test = base.extend({
  /** Options for `startServerProcess`. Set them with `test.use`. */
  serverOptions: [{}, { option: true }],
  /** False leaves the first admin's link unused, and the page signed out. */
  signedIn: [true, { option: true }],

  /** A real server on a new database, for this test alone. It is also an API client with the admin token. */
  async server({ serverOptions }, use) {
    const server = await startServerProcess(serverOptions);
    await use(server);
    await server.close();
  },

  baseURL: ({ server }, use) => use(server.url),

  /** Fails the test if any page throws, or asks anything of another origin. */
  async context({ context, server, signedIn }, use) {
    const faults = [];
    context.on('weberror', (error) => faults.push(`Page error: ${error.error().stack}`));
    await context.route(
      (url) => url.origin !== server.url,
      (route) => {
        faults.push(`Request to another origin: ${route.request().url()}`);
        return route.abort();
      },
    );
    if (signedIn) await context.addCookies(await createAdmin(server));
    await use(context);
    expect(faults).toEqual([]);
  },
});

export { expect };
