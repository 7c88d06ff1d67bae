import { createHmac, randomUUID } from 'node:crypto';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import {
  afterOccurrences,
  automationWhen,
  control,
  createAutomation,
  finish,
  movableClock,
  readAutomation,
  runOnce,
  SLOW,
  tool,
} from '../support/automations.ts';
import { startTestApp } from '../support/test-app.ts';

const clock = movableClock();
let app;
beforeAll(async () => void (app = await startTestApp({ clock })));
afterAll(() => app.close());

const SECRET = 'a-secret:0123456789';
const BEARER = { authorization: `Bearer ${SECRET}` };
const PUSH = '{"ref":"refs/heads/main","id":7301234567890123457}';
const AS_FORM = `payload=${encodeURIComponent(PUSH)}`;
const FORM = { 'content-type': 'application/x-www-form-urlencoded' };

const hmac = (text, algorithm = 'sha256', secret = SECRET) =>
  createHmac(algorithm, secret).update(text).digest('hex');
const basic = (pair) => ({ authorization: `Basic ${Buffer.from(pair).toString('base64')}` });
const echo = (value) => ({ nodes: [tool('echo', 'set', { value })] });
const hook = (workflow, webhook = {}, webhookSecret = SECRET) =>
  createAutomation(app, { workflow, trigger: { webhook }, webhookSecret });

async function post(id, body, headers = BEARER) {
  const response = await fetch(`${app.url}/hooks/${id}`, { method: 'POST', body, headers });
  return { status: response.status, ...(await response.json()) };
}

async function answerTo(id, body, headers) {
  const reply = await post(id, body, headers);
  expect(reply).toMatchObject({ status: 202 });
  return (await afterOccurrences(app, id, reply.occurrence.number)).occurrences.at(-1).answer;
}

/** What each sends with this secret, by its own docs or source: the body, the event's name and the headers. */
const SENDERS = {
  GitHub: (secret) => [
    PUSH,
    'push',
    {
      'x-github-event': 'push',
      'x-github-delivery': 'a',
      'x-hub-signature': `sha1=${hmac(PUSH, 'sha1', secret)}`,
      'x-hub-signature-256': `sha256=${hmac(PUSH, 'sha256', secret)}`,
    },
  ],
  'GitHub, as a form': (secret) => [
    AS_FORM,
    'push',
    {
      ...FORM,
      'x-github-event': 'push',
      'x-github-delivery': 'b',
      'x-hub-signature-256': `sha256=${hmac(AS_FORM, 'sha256', secret)}`,
    },
  ],
  GitLab: (secret) => [
    PUSH,
    'Push Hook',
    { 'x-gitlab-event': 'Push Hook', 'idempotency-key': 'c', 'x-gitlab-token': secret },
  ],
  'Bitbucket Cloud': (secret) => [
    PUSH,
    'repo:push',
    {
      'x-event-key': 'repo:push',
      'x-request-uuid': 'd',
      'x-hub-signature': `sha256=${hmac(PUSH, 'sha256', secret)}`,
    },
  ],
  'Bitbucket Data Center': (secret) => [
    PUSH,
    'repo:refs_changed',
    {
      'x-event-key': 'repo:refs_changed',
      'x-request-id': 'e',
      'x-hub-signature': `sha256=${hmac(PUSH, 'sha256', secret)}`,
    },
  ],
  'Gitea, as a form': (secret) => [
    AS_FORM,
    'push',
    {
      ...FORM,
      'x-gitea-event': 'push',
      'x-gitea-delivery': 'f',
      'x-gitea-signature': hmac(PUSH, 'sha256', secret),
    },
  ],
  Grafana: (secret) => [PUSH, '', { 'x-grafana-alerting-signature': hmac(PUSH, 'sha256', secret) }],
  'Basic authentication': (secret) => [PUSH, '', basic(`anyone:${secret}`)],
};

describe('senders', () => {
  let id;
  beforeAll(async () => void (id = await hook(echo('{{ trigger.event }} {{ trigger.payload }}'))));

  test.each(Object.keys(SENDERS))('%s needs only the secret', async (name) => {
    const [body, event, headers] = SENDERS[name](SECRET);
    expect((await post(id, body, SENDERS[name](`${SECRET}!`)[2])).status).toBe(401);
    expect(await answerTo(id, body, headers)).toBe(`${event} ${PUSH}`);
    // Those that name an event also name each delivery.
    expect((await post(id, body, headers)).outcome).toBe(event ? 'duplicate' : 'queued');
  });

  test("GitLab's signing token signs the id and the time as well", async () => {
    const key = Buffer.alloc(32, 7);
    const signed = await hook(echo('{{ trigger.payload.ref }}'), {}, `whsec_${key.toString('base64')}`);
    const signature = createHmac('sha256', key).update(`one.1800000000.${PUSH}`).digest('base64');
    const headers = {
      'webhook-id': 'one',
      'webhook-timestamp': '1800000000',
      'webhook-signature': `v1,old v1,${signature}`,
    };
    expect(await answerTo(signed, PUSH, headers)).toBe('refs/heads/main');
    expect((await post(signed, PUSH, { ...headers, 'webhook-id': 'two' })).status).toBe(401);
  });

  test("fields cannot be added to Gitea's signed form", async () => {
    expect((await post(id, `${AS_FORM}&host=x`, SENDERS['Gitea, as a form'](SECRET)[2])).status).toBe(401);
  });

  test("a proxy's request id does not make calls duplicates", async () => {
    const traced = { ...BEARER, 'x-request-id': randomUUID() };
    expect([(await post(id, '1', traced)).status, (await post(id, '2', traced)).status]).toEqual([202, 202]);
  });

  test('a ping is answered, before any filter, and runs nothing', async () => {
    const filtered = await hook(SLOW, { when: 'trigger.payload.ref == "refs/heads/main"' });
    for (const ping of [{ 'x-github-event': 'ping' }, { 'x-event-key': 'diagnostics:ping' }]) {
      expect(await post(filtered, '{}', { ...BEARER, ...ping })).toEqual({
        status: 200,
        outcome: 'ping',
        occurrence: null,
      });
      expect((await post(filtered, '{}', ping)).status).toBe(401);
    }
    expect(await readAutomation(app, filtered)).toMatchObject({ occurrences: [], suppressions: [] });
  });
});

describe('headers', () => {
  test('reach filters and templates, and credentials are stored nowhere', async () => {
    const id = await hook(echo('{{ trigger.headers }}'), {
      when: 'trigger.event == "deploy" and trigger.headers["x-watchbill-stage"] == "live"',
    });
    const harmless = {
      'content-type': 'text/plain',
      'user-agent': 'ci',
      'x-watchbill-event': 'deploy',
      'x-watchbill-stage': 'live',
    };
    const headers = {
      ...harmless,
      ...BEARER,
      'x-gitlab-token': 'hidden',
      'x-api-key': 'hidden',
      cookie: 'hidden',
      'x-watchbill-note': SECRET,
    };
    expect((await post(id, '', { ...headers, 'x-watchbill-event': 'build' })).outcome).toBe('filtered');
    expect(JSON.parse(await answerTo(id, '', headers))).toEqual(harmless);
    const stored = await app.db.query('SELECT o::text FROM occurrence o UNION ALL SELECT r::text FROM run r');
    expect(JSON.stringify(stored)).not.toMatch(new RegExp(`hidden|${SECRET}`));
    expect((await runOnce(app, id)).answer).toBe('{}');
  });

  test('a name in capitals, which would never be found, is refused on saving', async () => {
    await expect(hook(SLOW, { when: 'trigger.headers["User-Agent"] == "ci"' })).rejects.toThrow(
      '"user-agent"',
    );
  });
});

describe('bodies', () => {
  let id;
  beforeAll(async () => void (id = await hook(echo('{{ trigger.payload | json }}'))));

  const multipart = new FormData();
  multipart.append('host', 'a');
  multipart.append('host', 'b');
  multipart.append('log', new File(['é\n'], 'a.log', { type: 'text/plain' }));
  multipart.append('core', new File([new Uint8Array([255, 0])], 'core', { type: 'application/x-core' }));
  const many = Array.from({ length: 1500 }, (_, index) => String(index));

  test.each([
    [
      'a repeated field',
      'host=a&host=b&note=x+%C3%A9%26&__proto__=1\r\n',
      FORM,
      '{"host":["a","b"],"note":"x é&","__proto__":"1"}',
    ],
    ['1,500 fields', many.map((n) => `n=${n}`).join('&'), FORM, JSON.stringify({ n: many })],
    ['a payload beside other fields', 'payload={"a":1}&b=2', FORM, '{"payload":"{\\"a\\":1}","b":"2"}'],
    [
      'a Latin-1 form',
      'name=Jos%E9',
      { 'content-type': `${FORM['content-type']}; charset=ISO-8859-1` },
      '{"name":"José"}',
    ],
    [
      'multipart',
      multipart,
      {},
      '{"host":["a","b"],"log":{"name":"a.log","type":"text/plain","text":"é\\n"},"core":{"name":"core","type":"application/x-core","base64":"/wA="}}',
    ],
    ['JSON lines', '{"a":1.10}\r\n\n[2]\n', { 'content-type': 'application/x-ndjson' }, '[{"a":1.10},[2]]'],
    ['UTF-16', Buffer.from(`\uFEFF${PUSH}`, 'utf16le'), { 'content-type': 'application/json' }, PUSH],
    ['gzip', gzipSync(PUSH), { 'content-encoding': 'gzip' }, PUSH],
    ['brotli', brotliCompressSync(PUSH), { 'content-encoding': 'br' }, PUSH],
    ['XML', '<a b="1"/>', { 'content-type': 'application/xml' }, '"<a b=\\"1\\"/>"'],
  ])('%s is read whole', async (_name, body, headers, expected) => {
    expect(await answerTo(id, body, { ...BEARER, ...headers })).toBe(expected);
  });

  test.each([
    [413, gzipSync(Buffer.alloc(6_000_000)), { 'content-encoding': 'gzip' }],
    [400, 'plain', { 'content-encoding': 'gzip' }],
    [400, 'plain', { 'content-type': 'multipart/form-data; boundary=x' }],
    [415, 'plain', { 'content-encoding': 'lz4' }],
    [415, 'plain', { 'content-type': 'text/plain; charset=klingon' }],
  ])('one that cannot be read gets %i (%#)', async (status, body, headers) => {
    expect((await post(id, body, { ...BEARER, ...headers })).status).toBe(status);
  });
});

test('long ids that differ in their last digit are different keys', async () => {
  const id = await hook(SLOW, { dedupeKey: '{{ trigger.payload.id }}' });
  const outcomes = [];
  for (const last of [7, 8, 7]) outcomes.push((await post(id, `{"id":730123456789012345${last}}`)).outcome);
  expect(outcomes).toEqual(['queued', 'queued', 'merged']);
});

test('calls that were answered with 202 wait out a pause, unless they grow too old', async () => {
  const id = await hook(SLOW, { maxAge: '10m' });
  const statuses = async () =>
    (await readAutomation(app, id)).occurrences.map(({ status, error }) => error?.code ?? status);
  await post(id, '1');
  await automationWhen(app, id, ({ waiting }) => waiting);
  await post(id, '2');
  clock.advance(6 * 60_000);
  await post(id, '3');
  await control(app, 'pauseAutomation', id);
  await finish(app, id);
  await app.automations.catchUp();
  expect(await statuses()).toEqual(['SUCCEEDED', 'QUEUED', 'QUEUED']);

  clock.advance(6 * 60_000);
  await control(app, 'resumeAutomation', id);
  await finish(app, id);
  expect(await statuses()).toEqual(['SUCCEEDED', 'expired', 'SUCCEEDED']);
  expect((await readAutomation(app, id)).queued).toBe(0);
});
