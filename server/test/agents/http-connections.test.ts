import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { freezeFor } from '../support/freeze.ts';
import { runToEnd } from '../support/runs.ts';
import { startTestApp } from '../support/test-app.ts';
import { saveAllowList, toolWorkflow } from './helpers.ts';

let app;
beforeAll(async () => (app = await startTestApp()));
afterAll(() => app.close());

async function startReceiver(answer = (response) => response.end('ok')) {
  const seen = [];
  const server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
    seen.push('request');
    request.resume().on('end', () => answer(response, request));
  });
  server.on('connection', (socket) => {
    seen.push('connect');
    socket.on('close', () => seen.push('close'));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  const post = (request = {}) =>
    app.agents.http.request({
      url,
      method: 'POST',
      body: 'x',
      trusted: true,
      beforeSending: async () => {},
      ...request,
    });
  return { seen, post, url };
}

test('requests with an effect share a connection that was just in use, and no older one', async () => {
  const { seen, post } = await startReceiver();
  await post();
  await post({ beforeSending: async () => void seen.push('mark') });
  await vi.waitFor(() => expect(seen).toContain('close'), 10_000);
  await post();
  expect(seen).toEqual(['connect', 'request', 'mark', 'request', 'close', 'connect', 'request']);
});

test('nothing is sent on a shared connection when the mark fails', async () => {
  const { seen, post } = await startReceiver();
  await post();
  await expect(post({ beforeSending: () => Promise.reject(new Error('no mark')) })).rejects.toThrow(
    'no mark',
  );
  await post();
  expect(seen).toEqual(['connect', 'request', 'request']);
});

test('a request that is cut off on a shared connection is not sent again', async () => {
  const { seen, post } = await startReceiver((response) =>
    seen.length > 2 ? response.destroy() : response.end(),
  );
  await post();
  await expect(post()).rejects.toMatchObject({ code: 'http_failed' });
  expect(seen.filter((what) => what === 'request')).toHaveLength(2);
});

test("a trusted request's connection is not lent to one that the guard refuses", async () => {
  const { post } = await startReceiver();
  await post();
  await expect(post({ trusted: false })).rejects.toThrow('is a loopback');
});

test('a compressed response is read, and its limit counts what it holds', async () => {
  const { post } = await startReceiver((response, { headers }) =>
    response.writeHead(500, { 'content-encoding': 'gzip' }).end(gzipSync('x'.repeat(Number(headers.size)))),
  );
  expect((await post({ headers: { size: '3' } })).body).toBe('xxx');
  await expect(post({ headers: { size: '5000000' } })).rejects.toMatchObject({ code: 'response_too_large' });
});

test('a slow mark is not held against the receiver, and its request gets a fresh connection', async () => {
  const { seen, post } = await startReceiver();
  expect((await post({ timeoutMs: 2000, beforeSending: () => sleep(2500) })).body).toBe('ok');
  expect(seen.filter((what) => what !== 'close')).toEqual(['connect', 'connect', 'request']);
});

test('a freeze of the sender is not held against the receiver', async () => {
  const { post } = await startReceiver((response) => {
    freezeFor(2500);
    setTimeout(() => response.end('ok'), 50);
  });
  expect((await post({ timeoutMs: 2000 })).body).toBe('ok');
});

test('a node that loses the database while it reads the allow list sends its request afterwards', async () => {
  const { seen, url } = await startReceiver();
  await saveAllowList(app, [new URL(url).host]);
  const read = vi
    .spyOn(app.agents.allowList, 'read')
    .mockRejectedValueOnce(new Error('Connection terminated'));
  expect((await runToEnd(app, toolWorkflow('http_request', { url, method: 'POST' }))).status).toBe(
    'SUCCEEDED',
  );
  expect(seen.filter((what) => what === 'request')).toHaveLength(1);
  expect(read).toHaveBeenCalledTimes(2);
});
