import { afterAll, afterEach, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { createAutomation, QUICK } from '../support/automations.ts';
import { startTestApp } from '../support/test-app.ts';

// Two a second is an allowance of 10 in each period of five seconds.
const ALLOWANCE = 10;
const webhookSecret = 'webhook-secret-0123456789';

let app;
let limited;
beforeAll(async () => {
  app = await startTestApp({ worker: false });
  limited = await startTestApp({ databaseUrl: app.databaseUrl, worker: false, rateLimit: 2 });
});
afterAll(async () => {
  await limited.close();
  await app.close();
});
// Periods end by the process's own clock and timers, so both stand still.
beforeEach(() => void vi.useFakeTimers({ toFake: ['Date', 'setTimeout', 'clearTimeout'] }));
afterEach(() => void vi.useRealTimers());

async function send(path, token, body?) {
  const headers = {
    authorization: `Bearer ${token}`,
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
  };
  const response = await fetch(
    limited.url + path,
    body ? { method: 'POST', headers, body: JSON.stringify(body) } : { headers },
  );
  await response.arrayBuffer();
  return response;
}

async function statusesOf(count, request) {
  const statuses = [];
  while (statuses.length < count) statuses.push((await request()).status);
  return statuses;
}

const graphql = (token) => send('/graphql', token, { query: '{ __typename }' });
const mcp = (token) => send('/mcp', token, { jsonrpc: '2.0', id: 1, method: 'tools/list' });
const allowed = (status) => Array(ALLOWANCE).fill(status);

test.each([
  ['GraphQL', graphql],
  ['MCP', mcp],
])('each person has an allowance for %s, which is renewed', async (_name, request) => {
  const [{ token }, other] = [await app.as('VIEWER'), await app.as('VIEWER')];
  expect(await statusesOf(ALLOWANCE + 1, () => request(token))).toEqual([...allowed(200), 429]);
  expect([(await graphql(token)).status, (await mcp(token)).status]).toEqual([429, 429]);
  expect((await request(other.token)).status).toBe(200);
  vi.setSystemTime(Date.now() + 5000);
  expect((await request(token)).status).toBe(200);
});

test.each(['/runs/none/log', '/automations/none/file?path=a'])(
  '%s costs more, and may overdraw',
  async (path) => {
    const { token } = await app.as('VIEWER');
    expect((await send(path, token)).status).toBe(404);
    const refusal = await send(path, token);
    expect([refusal.status, refusal.headers.get('retry-after')]).toEqual([429, '5']);
  },
);

test("a flood without the secret locks nobody out, and a hook's own limit asks its sender to try again", async () => {
  const hook = () => createAutomation(app, { workflow: QUICK, trigger: { webhook: {} }, webhookSecret });
  const [id, other] = [await hook(), await hook()];
  const call = (secret, to = id) => send(`/hooks/${to}`, secret, {});
  expect(await statusesOf(ALLOWANCE + 2, () => call('wrong'))).toEqual([...allowed(401), 429, 429]);
  expect((await graphql('')).status).toBe(200);
  expect(await statusesOf(ALLOWANCE + 1, () => call(webhookSecret))).toEqual([...allowed(202), 503]);
  expect((await call(webhookSecret, other)).status).toBe(202);
  vi.setSystemTime(Date.now() + 5000);
  expect((await call(webhookSecret)).status).toBe(202);
});
