import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createSsh } from '../../src/ssh/ssh.ts';
import { startServerProcess } from '../support/server-process.ts';
import { addFleet } from '../support/sshd-fleet.ts';
import { startSshd } from '../support/sshd.ts';
import { startTestApp } from '../support/test-app.ts';
import { countIn, pidsIn, runDirectly, runNode } from './helpers.ts';

let app, sshd;

beforeAll(async () => {
  [app, sshd] = await Promise.all([startTestApp({ worker: false }), startSshd()]);
  for (const name of ['a', 'b', 'c']) await sshd.register(app, { name });
  await sshd.register(app, { name: 'behind-a', jumpHost: 'a' });
});
afterAll(() => Promise.all([app.close(), sshd.close()]));

function poolOf(maxSockets, onTestFinished) {
  const ssh = createSsh(app, { maxSockets });
  onTestFinished(() => ssh.close());
  return async (server, source = 'true', hooks = {}) =>
    runDirectly(ssh, await app.vault.target(server), source, hooks);
}

test('more servers and credentials than there are descriptors all get their script', async ({
  onTestFinished,
}) => {
  const server = await startServerProcess({ openFiles: 96 });
  onTestFinished(() => server.close());
  const fleet = await addFleet(server, 48, ['first', 'second']);
  onTestFinished(() => fleet[Symbol.asyncDispose]());
  for (const credential of ['first', 'second']) {
    const { error, output } = await runNode(server, {
      tag: 'fleet',
      concurrency: 48,
      credential,
      run: 'echo ok',
    });
    expect([error, Object.values(output ?? {})]).toEqual([null, Array(48).fill('ok')]);
  }
});

test('the connection that has been idle longest makes room', async ({ onTestFinished }) => {
  const run = poolOf(2, onTestFinished);
  const signIns = () => countIn(sshd.log(), 'Accepted publickey');
  const before = signIns();
  for (const server of ['a', 'b', 'a', 'c', 'a']) await run(server);
  expect(signIns() - before).toBe(3);
});

test('so does a jump host that only an idle connection runs through', async ({ onTestFinished }) => {
  const run = poolOf(1, onTestFinished);
  for (const server of ['behind-a', 'b', 'behind-a']) expect((await run(server)).exitCode).toBe(0);
});

test('a busy connection is never closed: callers wait, are told why, and may give up', async ({
  onTestFinished,
}) => {
  const run = poolOf(1, onTestFinished);
  const busy = run('a', 'echo $$ > busy; until [ -e go ]; do sleep 0.1; done');
  await pidsIn(sshd, 'busy');

  const leaving = new AbortController();
  await expect(
    run('c', 'true', { signal: leaving.signal, whenFull: () => leaving.abort('left') }),
  ).rejects.toBe('left');
  const told = Promise.withResolvers();
  const waiting = run('behind-a', 'true').then(() =>
    run('b', 'true', { whenFull: (_served, what) => told.resolve(what) }),
  );
  expect(await told.promise).toBe('a free SSH connection');
  writeFileSync(join(sshd.home, 'go'), '');
  expect([(await busy).exitCode, (await waiting).exitCode]).toEqual([0, 0]);
});
