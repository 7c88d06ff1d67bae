import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { ADMIN_TOKEN, apiClient } from '../support/api-client.ts';
import { createAutomation } from '../support/automations.ts';
import { browserClient, codeOf, openEventStream, openSocket } from '../support/browser-client.ts';
import { saveWorkflow, startRun } from '../support/runs.ts';
import { startTestApp } from '../support/test-app.ts';
import { SYSTEM_ACTOR } from '../../src/access/actor.ts';
import { shiftedClock } from '../support/clock.ts';

const PASSWORD = 'correct horse battery';
const CHANGES = 'subscription { changed(topics: ["runs"]) }';
const DAY_MS = 86_400_000;
let app;
/** A second server on the same database, which hears no notifications. */
let other;
let aheadMs = 0;
let addresses = 0;

beforeAll(async () => {
  const clock = shiftedClock(() => aheadMs);
  app = await startTestApp({ clock, trustProxy: true, publicUrl: 'https://watchbill.example.com' });
  other = await startTestApp({ clock, databaseUrl: app.databaseUrl, worker: false, notifications: false });
});
afterAll(async () => {
  await other.close();
  await app.close();
});

function newBrowser({ headers = {}, ...options } = {}) {
  return browserClient(app.url, {
    ...options,
    headers: { 'x-forwarded-for': `192.0.2.${++addresses}`, ...headers },
  });
}

async function signedIn(role) {
  const person = await app.as(role, { password: PASSWORD });
  const browser = newBrowser();
  await browser.signIn(person.email, PASSWORD);
  return { ...person, browser };
}

function accept(browser, path, details = {}) {
  return browser.request(
    `mutation ($token: String!, $name: String!, $email: String, $password: String!) {
      acceptInvitation(token: $token, name: $name, email: $email, password: $password) { id }
    }`,
    { token: path.split('=')[1], name: 'Operator', password: PASSWORD, ...details },
  );
}

const invite = async (email, role = 'OPERATOR') =>
  (
    await app.graphql(
      `mutation { invitePerson(email: "${email}", role: ${role}) { path invitation { id } } }`,
    )
  ).invitePerson;
const viewerOf = async (client) => (await client.graphql('{ viewer { role } }')).viewer;

describe('the first admin', () => {
  test('is made once, however many links are used at the same moment', async () => {
    const links = [await app.access.inviteFirstAdmin(), await other.access.inviteFirstAdmin()];
    const replies = await Promise.all(
      [...links, ...links].map(({ path }, n) =>
        accept(newBrowser(), path, { email: `admin${n}@example.com` }),
      ),
    );
    expect(replies.map(codeOf).filter(Boolean)).toEqual(Array(3).fill('invitation_expired'));
    expect((await app.graphql('{ people { nodes { role } } }')).people.nodes).toEqual([{ role: 'ADMIN' }]);
    expect(await app.access.inviteFirstAdmin()).toBeNull();
  });

  test('cannot be demoted or revoked while there is no other', async () => {
    const [{ id }] = (await app.graphql('{ people { nodes { id } } }')).people.nodes;
    expect(codeOf(await app.request(`mutation { setRole(personId: "${id}", role: VIEWER) { id } }`))).toBe(
      'last_admin',
    );
    expect(codeOf(await app.request(`mutation { revokePerson(personId: "${id}") { id } }`))).toBe(
      'last_admin',
    );
  });
});

describe('an invitation', () => {
  test('signs its holder in with its own email and role, once', async () => {
    const { path } = await invite(' New.Person@Example.com ');
    const browser = newBrowser();
    expect(codeOf(await accept(browser, path, { password: 'short' }))).toBe('invalid_input');
    await accept(browser, path, { email: 'someone.else@example.com' });
    expect(await browser.viewer()).toEqual({
      name: 'Operator',
      email: 'new.person@example.com',
      role: 'OPERATOR',
    });
    expect(codeOf(await accept(newBrowser(), path))).toBe('invitation_expired');
    await expect(invite('new.person@example.com')).rejects.toMatchObject({ code: 'already_exists' });
  });

  test('stops working when replaced, withdrawn or a week old', async () => {
    const [replaced, withdrawn, old] = [
      await invite('a@example.com'),
      await invite('a@example.com'),
      await invite('b@example.com'),
    ];
    expect(codeOf(await accept(newBrowser(), replaced.path))).toBe('invitation_expired');
    await app.graphql(`mutation { withdrawInvitation(id: "${withdrawn.invitation.id}") }`);
    expect(codeOf(await accept(newBrowser(), withdrawn.path))).toBe('invitation_expired');
    aheadMs += 7 * DAY_MS;
    expect(codeOf(await accept(newBrowser(), old.path))).toBe('invitation_expired');
  });

  test('to reset a password ends the old sessions, and keeps the present role', async () => {
    const person = await signedIn('OPERATOR');
    await app.access.setRole(SYSTEM_ACTOR, person.actor.id, 'VIEWER');
    const { path } = await app.access.invitePasswordReset(app.admin, person.email);
    const browser = newBrowser();
    await accept(browser, path, { password: 'another long password' });
    expect(await browser.viewer()).toMatchObject({ role: 'VIEWER' });
    expect(await person.browser.viewer()).toBeNull();
  });

  test('brings a revoked person back without their tokens', async () => {
    const person = await app.as('VIEWER');
    await app.access.revokePerson(SYSTEM_ACTOR, person.actor.id);
    const reply = await accept(newBrowser(), (await invite(person.email)).path);
    expect(reply.data.acceptInvitation.id).toBe(person.actor.id);
    expect(await viewerOf(person)).toBeNull();
  });
});

describe('a session', () => {
  test('has a guarded cookie, works on any server, and lasts 30 days', async () => {
    const { email } = await app.as('VIEWER', { password: 'crème brûlée au café'.normalize('NFC') });
    const browser = newBrowser({ origin: 'https://watchbill.example.com' });
    await browser.signIn(` ${email.toUpperCase()}`, 'crème brûlée au café'.normalize('NFD'));
    expect(browser.setCookie).toMatch(/HttpOnly; Secure; SameSite=Lax/);
    expect(await browserClient(other.url, { cookie: browser.cookie }).viewer()).toMatchObject({ email });
    aheadMs += 30 * DAY_MS;
    expect(await browser.viewer()).toBeNull();
  });

  test('is ended on the server by signing out', async () => {
    const { browser } = await signedIn('VIEWER');
    const copy = newBrowser({ cookie: browser.cookie });
    const socket = await copy.socket();
    await browser.request('mutation { signOut }');
    expect(await copy.viewer()).toBeNull();
    expect(await socket.closed).toBe(4403);
  });

  test('is ended by a change of password in another browser', async () => {
    const { browser, email } = await signedIn('VIEWER');
    const elsewhere = newBrowser();
    await elsewhere.signIn(email, PASSWORD);
    const change = (current) =>
      browser.request(
        `mutation { changePassword(currentPassword: "${current}", newPassword: "a brand new password") { id } }`,
      );
    expect(codeOf(await change('not the password'))).toBe('wrong_password');
    await change(PASSWORD);
    expect([await browser.viewer(), await elsewhere.viewer()]).toMatchObject([{ email }, null]);
    expect(codeOf(await newBrowser().signIn(email, PASSWORD))).toBe('sign_in_failed');
  });

  test('cannot be used or started by another origin', async () => {
    const { browser, email } = await signedIn('VIEWER');
    const { cookie } = browser;
    const own = await browser.socket();
    expect((await own.request('{ viewer { email } }')).data.viewer).toEqual({ email });
    own.socket.close();
    for (const origin of ['https://example.com', 'http://127.0.0.1:1', 'null']) {
      const page = newBrowser({ origin, cookie });
      const socket = await page.socket();
      expect(await page.viewer()).toBeNull();
      expect(codeOf(await socket.request(CHANGES))).toBe('unauthenticated');
      expect(codeOf(await page.signIn(email, PASSWORD))).toBe('forbidden');
      socket.socket.close();
    }
    expect(await newBrowser({ cookie, headers: { 'sec-fetch-site': 'same-site' } }).viewer()).toBeNull();
  });

  test('cannot enter secrets over plain HTTP, except on loopback', async () => {
    const { browser } = await signedIn('ADMIN');
    const from = (origin) =>
      newBrowser({ origin, cookie: browser.cookie, headers: { 'sec-fetch-site': 'same-origin' } });
    const save =
      'mutation { saveCredential(input: { name: "a", username: "root", password: "hunter2-hunter2" }) { id } }';
    expect(codeOf(await from('http://192.0.2.1:4700').request(save))).toBe('insecure_connection');
    expect(
      codeOf(await from('http://192.0.2.1:4700').request('mutation { changeName(name: "A") { id } }')),
    ).toBeUndefined();
    for (const origin of ['http://localhost:4700', 'http://[::1]:4700', 'https://watchbill.example.com']) {
      expect(codeOf(await from(origin).request(save))).not.toBe('insecure_connection');
    }
  });

  test("cannot type a run's password or a channel's address over plain HTTP, but can name a secret", async () => {
    const { cookie } = (await signedIn('ADMIN')).browser;
    const page = newBrowser({
      origin: 'http://192.0.2.1:4700',
      cookie,
      headers: { 'sec-fetch-site': 'same-origin' },
    });
    await app.vault.saveSecret(SYSTEM_ACTOR, { name: 'kept', value: 'a kept value' });
    const workflowId = await saveWorkflow(app, {
      nodes: [
        { id: 'pin', kind: 'input', type: 'password' },
        { id: 'host', kind: 'input' },
      ],
    });
    const runId = await startRun(app, workflowId, { inputs: { pin: 'typed', host: 'db' } });
    const id = await createAutomation(app, { workflowId });
    for (const launch of [
      `runWorkflow(workflowId: "${workflowId}"`,
      `rerun(runId: "${runId}"`,
      `runAutomationNow(id: "${id}"`,
    ]) {
      const codeWith = async (pin) =>
        codeOf(
          await page.request(
            `mutation ($inputs: JSON) { ${launch}, commandId: "${randomUUID()}", inputs: $inputs) { duplicate } }`,
            { inputs: { pin, host: 'db' } },
          ),
        );
      expect([await codeWith('typed'), await codeWith('{{ secrets.kept }}')]).toEqual([
        'insecure_connection',
        undefined,
      ]);
    }
    const saveChannel = async (fields) =>
      codeOf(
        await page.request(
          `mutation { saveChannel(input: { id: "ops", isDefault: false, ${fields} }) { id } }`,
        ),
      );
    expect(await saveChannel('kind: SLACK, url: "https://hooks.example.com/T1"')).toBe('insecure_connection');
    expect(await saveChannel('kind: EMAIL, recipients: ["ops@example.com"]')).toBeUndefined();
  });
});

/** Limits go by the process's clock. */
function endLimitPeriod() {
  vi.setSystemTime(Date.now() + 15 * 60_000);
  onTestFinished(() => void vi.useRealTimers());
}

test('wrong passwords are limited even when sent at once, without locking the person out elsewhere', async () => {
  const { email } = await app.as('VIEWER', { password: PASSWORD });
  const guesser = newBrowser();
  const codes = (await Promise.all(Array.from({ length: 15 }, () => guesser.signIn(email, 'a guess')))).map(
    codeOf,
  );
  expect(codes.filter((code) => code === 'sign_in_failed')).toHaveLength(10);
  expect(codeOf(await guesser.signIn(email, PASSWORD))).toBe('rate_limited');
  expect(codeOf(await newBrowser().signIn(email, PASSWORD))).toBeUndefined();
  endLimitPeriod();
  expect(codeOf(await guesser.signIn(email, PASSWORD))).toBeUndefined();
});

test('guesses at a short admin token are limited, without locking out a script that is known to have it', async () => {
  const lax = await startTestApp({
    databaseUrl: app.databaseUrl,
    worker: false,
    trustProxy: true,
    adminToken: 'short',
    logLevel: 'silent',
  });
  onTestFinished(() => lax.close());
  const works = async (token, address) =>
    (
      await fetch(`${lax.url}/runs/none/log`, {
        headers: { authorization: `Bearer ${token}`, 'x-forwarded-for': address },
      })
    ).status !== 401;
  const guessFrom = (address, guess = (index) => `guess-${index}`) =>
    Promise.all(Array.from({ length: 20 }, (_, index) => works(guess(index), address)));

  await guessFrom('192.0.2.1', () => 'an-old-token');
  expect(await works('short', '192.0.2.1')).toBe(true);
  await guessFrom('192.0.2.2');
  expect([await works('short', '192.0.2.2'), await works('short', '192.0.2.3')]).toEqual([false, true]);
  expect(await works((await app.as('VIEWER')).token, '192.0.2.2')).toBe(true);
  for (let host = 10; host < 19; host++) await guessFrom(`192.0.2.${host}`);
  expect([await works('short', '192.0.2.4'), await works('short', '192.0.2.1')]).toEqual([false, true]);
  endLimitPeriod();
  expect(await works('short', '192.0.2.2')).toBe(true);
});

describe('a token', () => {
  test('acts as its maker until it expires, and records its use', async () => {
    const person = await app.as('OPERATOR');
    const expiresAt = new Date(Date.now() + aheadMs + DAY_MS).toISOString();
    const { createToken } = await person.graphql(
      `mutation { createToken(name: "CI", expiresAt: "${expiresAt}") { secret } }`,
    );
    const script = apiClient(other.url, createToken.secret);
    expect(await viewerOf(script)).toEqual({ role: 'OPERATOR' });
    expect((await person.graphql('{ tokens { nodes { name lastUsedAt } } }')).tokens.nodes).toEqual([
      { name: 'CI', lastUsedAt: expect.any(String) },
      { name: 'Test', lastUsedAt: expect.any(String) },
    ]);
    aheadMs += DAY_MS;
    expect(await viewerOf(script)).toBeNull();
  });

  test.for(['RESEARCH', 'GENERATION'])('in %s mode reads, but cannot make a stronger one', async (mode) => {
    const person = await app.as('ADMIN', { mode });
    expect(await viewerOf(person)).toEqual({ role: 'ADMIN' });
    expect(codeOf(await person.request('mutation { createToken(name: "More") { secret } }'))).toBe(
      'forbidden',
    );
  });

  test("is out of another operator's reach", async () => {
    const [owner, colleague] = [await app.as('OPERATOR'), await app.as('OPERATOR')];
    expect(codeOf(await colleague.request(`mutation { revokeToken(id: "${owner.actor.token.id}") }`))).toBe(
      'not_found',
    );
  });

  test('is looked up once for requests that arrive together', async () => {
    const { token } = await app.as('VIEWER');
    const query = vi.spyOn(other.db, 'query');
    await Promise.all(
      Array.from({ length: 500 }, () => other.access.authenticate({ authorization: `bearer ${token}` })),
    );
    expect(query.mock.calls.filter(([text]) => text.includes('FROM session'))).toHaveLength(1);
    query.mockRestore();
  });
});

test.for([
  ['revoking a token', ({ token }) => `revokeToken(id: "${token.id}")`],
  ['revoking a person', ({ id }) => `revokePerson(personId: "${id}") { id }`],
  ['a change of role', ({ id }) => `setRole(personId: "${id}", role: VIEWER) { id }`],
])('%s ends open subscriptions on every server', async ([, mutation]) => {
  const { token, actor } = await app.as('OPERATOR');
  const bystander = await openSocket(other.url, { token: ADMIN_TOKEN });
  const endings = [];
  for (const { url } of [app, other]) {
    const socket = await openSocket(url, { token });
    expect(await socket.request(CHANGES)).toEqual({ data: { changed: ['runs'] } });
    const stream = await openEventStream(url, token, CHANGES);
    endings.push(
      socket.closed,
      stream.text().catch(() => 'cut'),
    );
  }
  await app.graphql(`mutation { ${mutation(actor)} }`);
  expect(await Promise.all(endings)).toEqual([4403, 'cut', 4403, 'cut']);
  expect(codeOf(await bystander.request(CHANGES))).toBeUndefined();
  bystander.socket.close();
});

describe('the audit log', () => {
  const read = async (search) =>
    (
      await app.graphql(
        'query ($search: String) { auditLog(search: $search) { nodes { personName tokenName address action target errorCode } } }',
        { search },
      )
    ).auditLog.nodes;

  test('says who did what from where, and whether it was refused', async () => {
    const { email } = await app.as('VIEWER', { name: 'Audited', password: PASSWORD });
    const browser = newBrowser({ headers: { 'x-forwarded-for': '198.51.100.1, 203.0.113.9' } });
    await browser.signIn('mistyped-p@ssword', PASSWORD);
    await browser.signIn(email, PASSWORD);
    await browser.request('mutation { setRetention(days: 3) }');
    const common = { tokenName: null, address: '203.0.113.9' };
    expect(await read('203.0.113.9')).toEqual([
      { ...common, personName: 'Audited', action: 'setRetention', target: '3', errorCode: 'forbidden' },
      { ...common, personName: 'Audited', action: 'signIn', target: null, errorCode: null },
      { ...common, personName: null, action: 'signIn', target: null, errorCode: 'sign_in_failed' },
    ]);
    expect(await read('%')).toEqual([]);
  });

  test('ignores X-Forwarded-For unless told to trust it', async () => {
    await browserClient(other.url, { headers: { 'x-forwarded-for': '203.0.113.10' } }).signIn(
      'a@example.com',
      'x',
    );
    expect((await read(null))[0]).toMatchObject({ action: 'signIn', address: '127.0.0.1' });
  });

  test('and the other tables hold no password, token or link', async () => {
    for (const table of ['audit_entry', 'person', 'token', 'session', 'invitation', 'sign_in_attempts']) {
      const rows = JSON.stringify(await app.db.query(`SELECT * FROM ${table}`));
      expect(rows).not.toMatch(/correct horse|hunter2|mistyped|"wb[si]?_[\w-]{43}/);
    }
  });

  test('is pruned once a retention period is set', async () => {
    expect(codeOf(await app.request('mutation { setRetention(days: 0) }'))).toBe('invalid_input');
    aheadMs += 10 * DAY_MS;
    await app.graphql('mutation { setRetention(days: 9) }');
    await expect
      .poll(() => read(null))
      .toMatchObject([{ action: 'setRetention', tokenName: 'WATCHBILL_ADMIN_TOKEN' }]);
  });
});
