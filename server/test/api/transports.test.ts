import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request as httpRequest } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { getIntrospectionQuery } from 'graphql';
import { auditServer } from 'graphql-http';
import { pino } from 'pino';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { PLAYGROUND_EXAMPLES } from '../../src/api/playground-examples.ts';
import { AppError } from '../../src/platform/errors.ts';
import { ADMIN_TOKEN, apiClient } from '../support/api-client.ts';
import { codeOf, openEventStream, openSocket } from '../support/browser-client.ts';
import { endedRun } from '../support/runs.ts';
import { startTestApp } from '../support/test-app.ts';

const CHANGES = 'subscription { changed(topics: ["runs"]) }';
const logged = [];
let app;

beforeAll(async () => {
  app = await startTestApp({ log: pino({ level: 'error' }, { write: (line) => logged.push(line) }) });
});
afterEach(() => vi.restoreAllMocks());
afterAll(() => app.close());

const get = (path, headers = {}) => fetch(`${app.url}${path}`, { headers });
const metrics = async () => (await get('/metrics', { authorization: `Bearer ${ADMIN_TOKEN}` })).text();
const openSubscriptions = async () =>
  Number(/^watchbill_graphql_subscriptions (\d+)/m.exec(await metrics())[1]);

test('the graphql-http audit passes every MUST and SHOULD', async () => {
  const results = await auditServer({ url: `${app.url}/graphql` });
  const required = results.filter(({ name }) => /^(MUST|SHOULD)/.test(name));
  expect(required.length).toBeGreaterThan(30);
  expect(required.filter(({ status }) => status !== 'ok').map(({ name, reason }) => [name, reason])).toEqual(
    [],
  );
});

describe.for(['HTTP', 'WebSocket'])('over %s', (transport) => {
  const sockets = [];
  async function connect(url = app.url, token = ADMIN_TOKEN) {
    if (transport === 'HTTP') return apiClient(url, token);
    sockets.push(await openSocket(url, { token }));
    return sockets.at(-1);
  }
  const send = async (query, variables = {}) => (await connect()).request(query, variables);
  afterEach(() => sockets.splice(0).forEach(({ socket }) => socket.close()));

  const nested = (pairs) =>
    `{ automations(first: 1) { nodes { ${'occurrences(first: 1) { nodes { automation { '.repeat(pairs)} id ${'} } }'.repeat(pairs)} } } }`;
  const doubling = Array.from(
    { length: 12 },
    (_, n) => `fragment f${n} on Query { ...f${n + 1} ...f${n + 1} }`,
  );

  test.for([
    ['broken syntax', '{ viewer {', 'invalid_query'],
    ['an unknown field', '{ nothing }', 'invalid_query'],
    ['two operations and no name', 'query A { __typename } query B { __typename }', 'invalid_query'],
    ['a missing variable', 'query ($id: ID!) { run(id: $id) { id } }', 'invalid_input'],
    ['a malformed cursor', '{ people(after: "x") { nodes { id } } }', 'invalid_input'],
    ['a negative page size', '{ people(first: -1) { nodes { id } } }', 'invalid_input'],
    ['501 rows', '{ people(first: 501) { nodes { id } } }', 'page_too_large'],
    ['501 rows by default', 'query ($n: Int = 501) { people(last: $n) { nodes { id } } }', 'page_too_large'],
    ['500 rows', '{ people(first: 500) { nodes { id } } }', undefined],
    ['depth 15', nested(4), undefined],
    ['depth 18', nested(5), 'query_too_deep'],
    [
      'pages of pages',
      '{ automations(first: 500) { nodes { occurrences(first: 500) { nodes { id } } } } }',
      'query_too_costly',
    ],
    [
      'fragments that double 12 times',
      `{ ...f0 } ${doubling.join(' ')} fragment f12 on Query { viewer { id } }`,
      'query_too_costly',
    ],
    ['100,000 fields', `{ ${'__typename '.repeat(100_000)} }`, 'invalid_query'],
    ['100,000 brackets', `{ run(id: ${'['.repeat(100_000)}`, 'invalid_query'],
    ['introspection', getIntrospectionQuery(), undefined],
  ])('%s', async ([, query, code]) => {
    const reply = await send(query);
    expect(codeOf(reply)).toBe(code);
    expect(Object.keys(reply.errors?.[0].extensions ?? { code })).toEqual(['code']);
  });

  test('a page size in a variable is limited too', async () => {
    expect(codeOf(await send('query ($n: Int) { runs(first: $n) { nodes { id } } }', { n: 501 }))).toBe(
      'page_too_large',
    );
  });

  test('strangers can neither read the schema nor send long documents', async () => {
    const stranger = await connect(app.url, null);
    expect(codeOf(await stranger.request('{ __schema { types { name } } }'))).toBe('unauthenticated');
    expect(codeOf(await stranger.request(`{ ${'__typename '.repeat(1000)} }`))).toBe('unauthenticated');
  });

  test.for([
    { username: 'root', password: 'hunter2-marker' },
    { name: 'a', username: 'root', pasword: 'hunter2-marker' },
    { name: 'a', username: 'root', password: ['hunter2-marker'] },
    'hunter2-marker',
  ])('a refused variable is not quoted back: %j', async (input) => {
    const reply = await send('mutation ($input: CredentialInput!) { saveCredential(input: $input) { id } }', {
      input,
    });
    expect(codeOf(reply)).toBe('invalid_input');
    expect(reply.errors[0].message).toContain('$input');
    expect(JSON.stringify(reply)).not.toContain('hunter2');
  });

  test('an unexpected error is logged under a reference, and masked', async () => {
    vi.spyOn(app.access, 'findInvitation').mockRejectedValue(new Error('inner detail'));
    const { errors } = await send('{ invitation(token: "x") { id } }');
    expect(errors).toMatchObject([{ path: ['invitation'], extensions: { code: 'internal_error' } }]);
    expect(JSON.stringify(errors)).not.toContain('inner detail');
    const [reference] = /[\da-f-]{36}/.exec(errors[0].message);
    expect(logged.find((line) => line.includes(reference))).toContain('inner detail');
  });

  test('a database failure while checking the token is masked', async () => {
    const client = await connect();
    vi.spyOn(app.access, 'authenticate').mockRejectedValue(new Error('inner detail'));
    const reply = await client.request('{ __typename }');
    expect(codeOf(reply)).toBe('internal_error');
    expect(JSON.stringify(reply)).not.toContain('inner detail');
  });
});

describe('a body over 5 MB', () => {
  const padding = 'x'.repeat(5 * 1024 * 1024);

  test('is refused over HTTP, with or without a length', async () => {
    expect(codeOf(await app.request('{ __typename }', { padding }))).toBe('request_too_large');
    const body = new Blob([JSON.stringify({ query: '{ __typename }', variables: { padding } })]).stream();
    const headers = { 'content-type': 'application/json' };
    const response = await fetch(`${app.url}/graphql`, { method: 'POST', headers, body, duplex: 'half' });
    expect([response.status, codeOf(await response.json())]).toEqual([413, 'request_too_large']);
    expect(codeOf(await app.request('{ __typename }', { padding: padding.slice(100) }))).toBeUndefined();
  });

  test('closes a WebSocket', async () => {
    const client = await openSocket(app.url, { token: ADMIN_TOKEN });
    void client.request('{ __typename }', { padding });
    expect(await client.closed).toBe(1009);
  });
});

describe('subscriptions', () => {
  /** Replaces the source of `changed` with one that never runs dry, and counts what is taken from it. */
  function flood() {
    const source = { taken: 0, ended: false };
    vi.spyOn(app.feed, 'changes').mockImplementation(async function* () {
      try {
        for (;;) yield [`${source.taken++} ${await sleep(0, 'x'.repeat(100_000))}`];
      } finally {
        source.ended = true;
      }
    });
    return source;
  }

  async function takenAtStandstill(source) {
    let before;
    do {
      before = source.taken;
      await sleep(300);
    } while (source.taken === 0 || (source.taken !== before && source.taken < 1000));
    return source.taken;
  }

  const stalledReaders = {
    async WebSocket() {
      const client = await openSocket(app.url, { token: ADMIN_TOKEN });
      void client.request(CHANGES);
      client.socket.pause();
      return { resume: () => client.socket.resume(), leave: () => client.socket.terminate() };
    },
    async SSE() {
      const headers = { accept: 'text/event-stream', authorization: `Bearer ${ADMIN_TOKEN}` };
      const request = httpRequest(`${app.url}/graphql?query=${encodeURIComponent(CHANGES)}`, {
        headers,
      }).end();
      const [response] = await once(request, 'response');
      return { resume: () => response.resume(), leave: () => response.destroy() };
    },
  };

  test.for(['WebSocket', 'SSE'])('a %s reader that stalls holds the source still', async (transport) => {
    const source = flood();
    const reader = await stalledReaders[transport]();
    // No more than the operating system's socket buffers hold.
    const taken = await takenAtStandstill(source);
    expect(taken).toBeLessThan(300);
    reader.resume();
    await expect.poll(() => source.taken).toBeGreaterThan(taken);
    reader.leave();
    await expect.poll(() => source.ended).toBe(true);
    await expect.poll(openSubscriptions).toBe(0);
  });

  test('a source that throws ends with a coded error', async () => {
    vi.spyOn(app.feed, 'changes').mockImplementation(async function* () {
      yield ['runs'];
      throw new AppError('not_found', 'It has gone.');
    });
    await expect(Array.fromAsync(app.subscribe(CHANGES))).rejects.toMatchObject({ code: 'not_found' });
    const events = await (await openEventStream(app.url, ADMIN_TOKEN, CHANGES)).text();
    expect(events).toMatch(/"changed":\["runs"\][^]*"code":"not_found"[^]*event: complete/);
  });

  test('none is left open for a client that cannot take a stream', async () => {
    const headers = { accept: 'application/json', authorization: `Bearer ${ADMIN_TOKEN}` };
    expect((await get(`/graphql?query=${encodeURIComponent(CHANGES)}`, headers)).status).toBe(406);
    await expect.poll(openSubscriptions).toBe(0);
  });
});

test('/healthz needs no token, and tells whether the database answers', async () => {
  expect((await get('/healthz')).status).toBe(200);
  vi.spyOn(app.db, 'query').mockRejectedValue(new Error('down'));
  const response = await get('/healthz');
  expect([response.status, await response.json()]).toEqual([503, { ready: false }]);
});

test('/metrics needs a token', async () => {
  expect((await get('/metrics')).status).toBe(401);
  const text = await metrics();
  expect(text).toMatch(/^watchbill_runs\{status="queued"\} 0$/m);
  expect(text).toMatch(/^watchbill_job_wait_seconds\{queue=/m);
  expect(text).toMatch(/^process_resident_memory_bytes \d+/m);
});

test('other origins get no CORS headers', async () => {
  const response = await fetch(`${app.url}/graphql`, {
    method: 'OPTIONS',
    headers: { origin: 'https://example.com', 'access-control-request-method': 'POST' },
  });
  expect(response.headers.get('access-control-allow-origin')).toBeNull();
});

test("the playground's examples run in order", async () => {
  const [saveAndRun, watchRuns, followRun, recentRuns] = PLAYGROUND_EXAMPLES;
  const { run } = (await app.graphql(saveAndRun)).runWorkflow;
  expect((await app.graphql(saveAndRun)).runWorkflow).toMatchObject({ duplicate: true, run: { id: run.id } });
  expect(await Array.fromAsync(app.subscribe(followRun, { runId: run.id }))).toContainEqual({
    runEvents: { seq: expect.any(Number), runStatus: 'SUCCEEDED' },
  });
  await endedRun(app, run.id);
  expect((await app.graphql(recentRuns)).runs.nodes).toMatchObject([{ response: 'Hello, operator' }]);
  const changes = app.subscribe(watchRuns);
  expect((await changes.next()).value).toEqual({ changed: ['runs'] });
  await changes.return();
});

test("the manual's operations and commands run in order", async () => {
  const manual = readFileSync('docs/api.md', 'utf8');
  const blocksOf = (language) =>
    [...manual.matchAll(new RegExp(`\`\`\`${language}\n([^\`]+)`, 'g'))].map(([, text]) => text);
  const [save, start, follow, history, saveOnce, ...untested] = blocksOf('graphql');
  expect(untested).toEqual([]);

  await app.graphql(save);
  const runId = (await app.graphql(start, { commandId: 'from the manual' })).runWorkflow.run.id;
  const events = await Array.fromAsync(app.subscribe(follow, { runId }));
  expect(await Array.fromAsync(app.subscribe(follow, { runId, after: events[0].runEvents.seq }))).toEqual(
    events.slice(1),
  );
  expect((await app.graphql(history)).runs.nodes).toEqual([
    { id: runId, status: 'SUCCEEDED', response: 'Hello, operator' },
  ]);

  const newAgent = { input: { id: 'from-the-manual' }, etag: 'new' };
  await app.graphql(saveOnce, newAgent);
  await expect(app.graphql(saveOnce, newAgent)).rejects.toMatchObject({ code: 'version_conflict' });

  const env = { PATH: process.env.PATH, WATCHBILL_URL: app.url, WATCHBILL_TOKEN: ADMIN_TOKEN, RUN_ID: runId };
  const { stdout } = await promisify(execFile)('sh', ['-ec', blocksOf('sh').join('\n')], { env });
  expect(stdout).toMatch(/"role":"ADMIN"[^]*RunStatusChanged[^]*event: complete/);
});
