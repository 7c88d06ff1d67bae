import { test as base, expect } from '@playwright/test';
import { startModelServer } from '../../../server/test/support/model-server.ts';
import { startServerProcess } from '../../../server/test/support/server-process.ts';
import { addSshServer } from '../../../server/test/support/sshd.ts';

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

/** Makes a person, and signs the page in as them. */
export async function become(server, me, role, name) {
  const { invitePerson } = await server.graphql(
    `mutation { invitePerson(email: "${name.toLowerCase()}@example.com", role: ${role}) { path } }`,
  );
  await me.graphql(
    'mutation ($token: String!, $name: String!, $password: String!) { acceptInvitation(token: $token, name: $name, password: $password) { id } }',
    { token: /token=(\S+)/.exec(invitePerson.path)[1], name, password: ADMIN.password },
  );
}

export const becomeViewer = (server, me) => become(server, me, 'VIEWER', 'Viewer');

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

  /** A test adds those that its pages may be sent to. */
  otherOrigins: ({ server: _started }, use) => use([]),

  /** Fails the test if any page throws, or asks anything of another origin. */
  async context({ context, server, signedIn, otherOrigins }, use) {
    const faults = [];
    context.on('weberror', (error) => faults.push(`Page error: ${error.error().stack}`));
    context.on('request', (request) => {
      const { protocol, origin } = new URL(request.url());
      if (protocol !== 'data:' && ![server.url, ...otherOrigins].includes(origin))
        faults.push(`Request to another origin: ${request.url()}`);
    });
    if (signedIn) await context.addCookies(await createAdmin(server));
    await use(context);
    expect(faults).toEqual([]);
  },

  /** An API client for the person whom the page is signed in as. */
  me: ({ page, server }, use) =>
    use({
      async graphql(query, variables) {
        const options = { data: { query, variables }, headers: { origin: server.url } };
        const { data, errors } = await (await page.request.post('/graphql', options)).json();
        expect(errors).toBeUndefined();
        return data;
      },
    }),

  /** A scripted model server. */
  async model({ server: _started }, use) {
    const model = await startModelServer();
    await use(model);
    await model.close();
  },

  /** A real OpenSSH server, in the vault as `web-1` with the tag `web`. */
  async sshd({ server }, use) {
    const sshd = await addSshServer(server, { name: 'web-1', tags: ['web'] });
    await use(sshd);
    await sshd.close();
  },
});

export { expect };
