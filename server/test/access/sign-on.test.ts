import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { tmpdir } from 'node:os';
import { promisify } from 'node:util';
import ms from 'ms';
import { afterAll, expect, test } from 'vitest';
import { apiClient } from '../support/api-client.ts';
import { browserClient } from '../support/browser-client.ts';
import { shiftedClock } from '../support/clock.ts';
import { startProvider } from '../support/oidc.ts';
import { CLI_PATH, cleanEnvironment } from '../support/server-process.ts';
import { mutate, outcomeOf } from '../support/teams.ts';
import { startTestApp } from '../support/test-app.ts';

const PASSWORD = 'a long test password';
let aheadMs = 0;
const app = await startTestApp({ worker: false, logLevel: 'silent', clock: shiftedClock(() => aheadMs) });
const accounts = {};
const provider = await startProvider(app.url, accounts);
afterAll(() => Promise.all([app.close(), provider.close()]));
await app.as('ADMIN', { password: PASSWORD });
await provider.saveSettings(app, [
  { providerGroup: 'it-admins', role: 'ADMIN' },
  { providerGroup: 'ops', role: 'OPERATOR' },
  { providerGroup: 'desk', group: 'Helpdesk' },
]);

async function signIn(claims, login = randomUUID(), next) {
  accounts[login] = { name: 'Someone', email: `${login}@example.com`, ...claims };
  const { url, cookie } = await provider.signIn(login, next);
  const ask = async (query) =>
    (
      await (
        await fetch(`${app.url}/graphql`, {
          method: 'POST',
          headers: { cookie, origin: app.url, 'content-type': 'application/json' },
          body: JSON.stringify({ query }),
        })
      ).json()
    ).data;
  return {
    login,
    url,
    ask,
    error: url.searchParams.get('error'),
    viewer: async () => (await ask('{ viewer { id role } }')).viewer,
  };
}

async function later(duration) {
  aheadMs += ms(duration);
  while (await app.signOn.confirmDue());
}

test('groups give a role and groups, at each sign-in, and no mapping gives no access', async () => {
  const person = await signIn({ groups: ['desk', 'ops'] }, 'mover', '/runs?a=1');
  expect([person.url.pathname + person.url.search, (await person.viewer()).role]).toEqual([
    '/runs?a=1',
    'OPERATOR',
  ]);
  const again = await signIn({ groups: ['desk'] }, 'mover', '//example.com/');
  expect([again.url.href, await again.ask('{ viewer { role } groups { nodes { name } } }')]).toEqual([
    `${app.url}/`,
    { viewer: { role: 'MEMBER' }, groups: { nodes: [{ name: 'Helpdesk' }] } },
  ]);
  const stranger = await signIn({ groups: ['OPS'] });
  expect([stranger.error, await stranger.viewer()]).toEqual(['not_mapped', null]);
  expect((await signIn({ groups: [] }, 'mover')).error).toBe('not_mapped');
  expect(await person.viewer()).toBeNull();
});

test('an account is linked only by a verified address, and only once', async () => {
  const { email, actor } = await app.as('VIEWER', { password: PASSWORD });
  expect((await signIn({ email, email_verified: false, groups: ['ops'] })).error).toBe('address_unverified');
  expect(await (await signIn({ email: email.toUpperCase(), groups: ['ops'] })).viewer()).toEqual({
    id: actor.id,
    role: 'OPERATOR',
  });
  expect((await signIn({ email, groups: ['ops'] })).error).toBe('address_taken');
});

test('an answer that this browser did not ask for signs nobody in', async () => {
  const response = await fetch(`${app.url}/sign-on/callback?code=x&state=y`, { redirect: 'manual' });
  expect([response.headers.get('location'), response.headers.getSetCookie()]).toEqual([
    '/sign-in?error=sign_on_expired&next=%2F',
    [],
  ]);
});

test('sessions and tokens end within minutes of leaving the provider', async () => {
  const [leaver, stayer] = [await signIn({ groups: ['ops'] }), await signIn({ groups: ['ops'] })];
  const { createToken } = await leaver.ask('mutation { createToken(name: "script") { secret } }');
  delete accounts[leaver.login];
  accounts[stayer.login].groups = ['desk'];
  await later('11m');
  expect([await leaver.viewer(), (await stayer.viewer()).role]).toEqual([null, 'MEMBER']);
  expect(await outcomeOf(apiClient(app.url, createToken.secret).graphql('{ tokens { nodes { id } } }'))).toBe(
    'unauthenticated',
  );
});

test('while the provider is down access lasts for the grace period, even with no worker, and then comes back', async () => {
  const person = await signIn({ groups: ['ops'] });
  provider.state.isDown = true;
  await later('23h');
  expect(await person.viewer()).not.toBeNull();
  aheadMs += ms('2h');
  expect(await person.viewer()).toBeNull();
  provider.state.isDown = false;
  await later('5m');
  expect(await person.viewer()).not.toBeNull();
});

test("with passwords off, the server's command line lets in an admin whom the provider has dropped", async () => {
  const admin = await signIn({ groups: ['it-admins'] });
  const { email } = accounts[admin.login];
  await admin.ask('mutation { setPasswordSignIn(enabled: false) }');
  accounts[admin.login].groups = [];
  await later('11m');
  expect(await admin.viewer()).toBeNull();

  const env = { ...cleanEnvironment(), DATABASE_URL: app.databaseUrl, WATCHBILL_DATA_DIR: tmpdir() };
  const { stdout } = await promisify(execFile)(process.execPath, [CLI_PATH, 'reset-password', email], {
    env,
  });
  const browser = browserClient(app.url);
  await browser.request(
    `mutation { acceptInvitation(token: "${/token=(\S+)/.exec(stdout)[1]}", name: "Admin", password: "${PASSWORD}") { id } }`,
  );
  expect(await browser.viewer()).toMatchObject({ email, role: 'ADMIN' });
  await browser.request('mutation { setPasswordSignIn(enabled: true) }');
  expect((await browser.signIn(email, PASSWORD)).errors).toBeUndefined();
});

test('passwords can be turned off once an admin has come in through the provider', async () => {
  const { email } = await app.as('OPERATOR', { password: PASSWORD });
  const withPassword = () =>
    outcomeOf(mutate(apiClient(app.url, null), `signIn(email: "${email}", password: "${PASSWORD}") { id }`));
  expect(await outcomeOf(mutate(app, 'setPasswordSignIn(enabled: false)'))).toBe('sign_on_untried');
  const admin = await signIn({ groups: ['it-admins'] });
  expect(await admin.ask('mutation { setPasswordSignIn(enabled: false) }')).toEqual({
    setPasswordSignIn: false,
  });
  expect(await withPassword()).toBe('passwords_off');
  await mutate(app, 'deleteSignOn');
  expect([await withPassword(), await admin.viewer()]).toEqual(['ok', null]);
});
