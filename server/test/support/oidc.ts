import { once } from 'node:events';
import { createServer } from 'node:http';
import Provider from 'oidc-provider';

/** A real OpenID Connect provider. `accounts` maps a login to its claims, and may be changed at any time. */
export async function startProvider(appUrl, accounts) {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const issuer = `http://127.0.0.1:${server.address().port}`;
  const client = { clientId: 'watchbill', clientSecret: 'the client secret' };
  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: client.clientId,
        client_secret: client.clientSecret,
        redirect_uris: [`${appUrl}/sign-on/callback`],
        grant_types: ['authorization_code', 'refresh_token'],
      },
    ],
    pkce: { required: () => true },
    cookies: { keys: ['a test key'] },
    claims: { email: ['email', 'email_verified'], profile: ['name'], groups: ['groups'] },
    features: { devInteractions: { enabled: false } },
    ttl: { Interaction: 600, Session: 600, Grant: 600, AccessToken: 600, IdToken: 600, RefreshToken: 600 },
    findAccount: (_context, id) =>
      accounts[id] && { accountId: id, claims: () => ({ sub: id, email_verified: true, ...accounts[id] }) },
  });
  const handle = provider.callback();
  const state = { isDown: false };

  async function interact(request, response) {
    const { params, session } = await provider.interactionDetails(request, response);
    const accountId = new URL(request.url, issuer).searchParams.get('login') ?? session?.accountId;
    if (!accountId)
      return response
        .setHeader('content-type', 'text/html')
        .end('<form><input name="login" aria-label="Login"><button>Continue</button></form>');
    const grant = new provider.Grant({ accountId, clientId: params.client_id });
    grant.addOIDCScope(params.scope);
    return provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    });
  }
  server.on('request', (request, response) => {
    if (state.isDown) response.writeHead(503).end();
    else void (request.url.startsWith('/interaction/') ? interact : handle)(request, response);
  });

  return {
    issuer,
    state,
    saveSettings: (api, mappings) =>
      api.graphql('mutation ($input: SignOnInput!) { saveSignOn(input: $input) { name } }', {
        input: { name: 'Example', issuer, ...client, mappings },
      }),
    /** Goes through the redirects as a browser would. Gives where it ended, and its cookies. */
    async signIn(login, next = '/') {
      const cookies = new Map();
      const header = () => [...cookies].map((pair) => pair.join('=')).join('; ');
      for (let url = new URL(`${appUrl}/sign-on/start?${new URLSearchParams({ next })}`); ;) {
        if (url.origin === appUrl && !url.pathname.startsWith('/sign-on/')) return { url, cookie: header() };
        if (url.pathname.startsWith('/interaction/')) url.searchParams.set('login', login);
        const response = await fetch(url, { redirect: 'manual', headers: { cookie: header() } });
        for (const line of response.headers.getSetCookie())
          cookies.set(.../^([^=]+)=([^;]*)/.exec(line).slice(1));
        if (!response.headers.has('location')) throw new Error(`${url.href}: ${await response.text()}`);
        url = new URL(response.headers.get('location'), url);
      }
    },
    async close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
