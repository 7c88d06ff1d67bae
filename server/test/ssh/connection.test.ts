import { generateKeyPairSync } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { TOO_LATE_EXIT_CODE } from '../../src/ssh/program.ts';
import { createSsh } from '../../src/ssh/ssh.ts';
import { freezeFor } from '../support/freeze.ts';
import { cancelRun, endedRun, runToEnd, saveWorkflow, startRun } from '../support/runs.ts';
import { freePort, startSshd } from '../support/sshd.ts';
import { startRelay } from '../support/relay.ts';
import { startTestApp } from '../support/test-app.ts';
import {
  countIn,
  eventually,
  pidsIn,
  processGroup,
  readIn,
  runDirectly,
  runNode,
  scriptWorkflow,
} from './helpers.ts';
import { SYSTEM_ACTOR } from '../../src/access/actor.ts';

const PASSWORD = "it's a pässword";
const opened = [];
let app;

beforeAll(async () => (app = await startTestApp()));
afterAll(async () => {
  await app.close();
  for (const resource of opened) await resource.close();
});

async function kept(opening) {
  const resource = await opening;
  opened.push(resource);
  return resource;
}
const sshdWith = (options = {}) => kept(startSshd(options));
const hello = (server, node = {}) => runNode(app, { server, run: 'echo hello', ...node });
const signIns = (sshd) => countIn(sshd.log(), `Accepted publickey for ${sshd.username}`);

async function testServer(name) {
  const query = `mutation ($name: String!) {
    testServer(name: $name) { ok system fingerprint error { code message } untrustedKey { server publicKey pinnedFingerprint } }
  }`;
  return (await app.graphql(query, { name })).testServer;
}
const trust = ({ server, publicKey }) =>
  app.graphql(
    `mutation ($server: String!, $publicKey: String!) { trustHostKey(name: $server, hostKey: $publicKey) { id } }`,
    {
      server,
      publicKey,
    },
  );

describe.concurrent('signing in', () => {
  test('by password; a wrong one is tried once', async () => {
    const sshd = await sshdWith({ password: PASSWORD });
    await sshd.register(app, { name: 'by-password' }, { password: PASSWORD });
    await app.vault.saveCredential(SYSTEM_ACTOR, {
      name: 'wrong',
      username: sshd.username,
      password: 'not this one',
    });
    expect((await hello('by-password')).output).toBe('hello');
    expect((await hello('by-password', { credential: 'wrong' })).error.code).toBe('authentication_failed');
    await eventually(() => expect(countIn(sshd.log(), 'Failed password')).toBe(1));
  });

  test('by key and then password, when the server wants both', async () => {
    const sshd = await sshdWith({
      password: PASSWORD,
      settings: { AuthenticationMethods: 'publickey,password' },
    });
    await sshd.register(app, { name: 'by-both' }, { password: PASSWORD, privateKey: sshd.privateKey });
    expect((await hello('by-both')).output).toBe('hello');
  });

  test.for([
    ['rsa', 'pkcs1', { modulusLength: 2048 }],
    ['ec', 'sec1', { namedCurve: 'P-521' }],
    ['ed25519', 'pkcs8', {}],
  ])('by an encrypted %s key in %s, saved with CRLF', async ([algorithm, type, options]) => {
    const passphrase = 'open sesame';
    const pem = generateKeyPairSync(algorithm, options).privateKey.export({
      type,
      format: 'pem',
      cipher: 'aes-256-cbc',
      passphrase,
    });
    const sshd = await sshdWith();
    const { credential } = await sshd.register(
      app,
      { name: type },
      { privateKey: pem.replaceAll('\n', '\r\n'), passphrase },
    );
    sshd.authorize((await app.db.prisma.credential.findFirst({ where: { name: credential } })).publicKey);
    expect((await hello(type)).output).toBe('hello');
  });

  test('failures before the script say what is wrong', async () => {
    const sshd = await sshdWith({ shell: '/usr/sbin/nologin' });
    await sshd.register(app, { name: 'no-shell' });
    await sshd.register(app, { name: 'no-credential', credential: null });
    await sshd.register(app, { name: 'no-listener', port: await freePort() });
    const errors = await Promise.all(
      ['no-shell', 'no-credential', 'no-listener'].map(async (name) => (await hello(name)).error),
    );
    expect(errors).toEqual([
      { code: 'shell_failed', message: expect.stringContaining('not available') },
      { code: 'credential_required', message: expect.stringContaining('no default credential') },
      { code: 'connection_failed', message: expect.stringContaining('nothing is listening') },
    ]);
  });
});

describe.concurrent('host keys', () => {
  test('no credential is sent until the key is trusted', async () => {
    const sshd = await sshdWith();
    await sshd.register(app, { name: 'new', hostKey: null });
    expect((await hello('new')).error).toEqual({
      code: 'host_key_unverified',
      message: expect.stringContaining(sshd.fingerprint),
    });
    const first = await testServer('new');
    expect(first).toMatchObject({ ok: false, fingerprint: sshd.fingerprint });
    expect(sshd.log()).not.toContain(sshd.username);

    await trust(first.untrustedKey);
    expect(await testServer('new')).toMatchObject({ ok: true, system: expect.stringMatching(/^\w+ \d/) });
  });

  test('a changed key fails with both fingerprints', async () => {
    const [sshd, other] = await Promise.all([sshdWith(), sshdWith()]);
    await sshd.register(app, { name: 'rebuilt', hostKey: other.fingerprint });
    const { error } = await hello('rebuilt');
    expect(error.code).toBe('host_key_unverified');
    for (const { fingerprint } of [sshd, other]) expect(error.message).toContain(fingerprint);
    expect(sshd.log()).not.toContain(sshd.username);
  });

  test("the fingerprint of any of a server's keys will do", async () => {
    const sshd = await sshdWith({ hostKeyTypes: ['ed25519', 'ecdsa'] });
    await sshd.register(app, { name: 'two-keys', hostKey: sshd.fingerprints[1] });
    expect((await hello('two-keys')).output).toBe('hello');
  });

  test('each jump host is checked in turn, and carries one connection for all behind it', async () => {
    const [outer, inner, target] = await Promise.all([sshdWith(), sshdWith(), sshdWith()]);
    await outer.register(app, { name: 'outer' });
    await inner.register(app, { name: 'inner', jumpHost: 'outer', hostKey: null });
    for (const name of ['deep-1', 'deep-2'])
      await target.register(app, { name, jumpHost: 'inner', tags: ['deep'] });

    const { untrustedKey } = await testServer('deep-1');
    expect(untrustedKey.server).toBe('default/inner');
    await trust(untrustedKey);
    const { output } = await runNode(app, {
      tag: 'deep',
      run: 'seq 1 100000 | tail -n 1; pwd',
      parse: 'lines',
    });
    expect(output).toEqual({ 'deep-1': ['100000', target.home], 'deep-2': ['100000', target.home] });
    expect([outer, inner, target].map(signIns)).toEqual([1, 1, 2]);
  });
});

describe.concurrent('the pool', () => {
  test('reuses a connection, and drops it when its credential or server changes', async () => {
    const sshd = await sshdWith();
    const { credential } = await sshd.register(app, { name: 'pooled' });
    const disconnects = () => countIn(sshd.log(), 'Disconnected from user');
    for (let index = 0; index < 3; index++) await hello('pooled');
    expect(signIns(sshd)).toBe(1);

    await app.vault.saveServer(SYSTEM_ACTOR, { name: 'pooled', host: 'localhost' });
    await eventually(() => expect(disconnects()).toBe(1));
    await app.vault.saveServer(SYSTEM_ACTOR, { name: 'pooled', host: '127.0.0.1' });
    await hello('pooled');
    await app.vault.saveCredential(SYSTEM_ACTOR, { name: credential, username: 'someone-else' });
    await eventually(() => expect(disconnects()).toBe(2));
    expect((await hello('pooled')).error.code).toBe('authentication_failed');
  });

  test('a change lets a running script finish', async () => {
    const sshd = await sshdWith();
    await sshd.register(app, { name: 'edited' });
    const running = hello('edited', {
      run: 'echo $$ > started; until [ -e go ]; do sleep 0.1; done; echo done',
    });
    await pidsIn(sshd, 'started');
    await sshd.register(app, { name: 'edited', tags: ['new'] });
    await hello('edited', { run: 'touch go' });
    expect((await running).output).toBe('done');
  });

  test('with MaxSessions 2 and MaxStartups 3, thirty items run at once, once each, beside a cancel', async () => {
    const sshd = await sshdWith({ settings: { MaxSessions: 2, MaxStartups: 3 } });
    await sshd.register(app, { name: 'tight' });
    const victim = await startRun(
      app,
      await saveWorkflow(
        app,
        scriptWorkflow({ server: 'tight', run: 'echo $(ps -o pgid= $$) > victim; sleep 300' }),
      ),
    );
    const [group] = await pidsIn(sshd, 'victim');

    const items = Array.from({ length: 30 }, (_, index) => String(index));
    // No item ends until all thirty have started.
    const run = 'echo $ITEM >> ran; until [ $(wc -l < ran) -ge 30 ]; do sleep 0.5; done';
    const body = { kind: 'script', server: 'tight', env: { ITEM: '{{ item }}' }, run };
    const map = runToEnd(app, { nodes: [{ id: 'map', kind: 'map', items, concurrency: 30, body }] });
    await eventually(() => expect(readIn(sshd, 'ran')).not.toBe(''));
    await cancelRun(app, victim);

    expect([(await map).status, (await endedRun(app, victim)).status]).toEqual(['SUCCEEDED', 'CANCELLED']);
    expect(readIn(sshd, 'ran').trim().split('\n').sort()).toEqual(items.toSorted());
    await eventually(() => expect(countIn(sshd.log(), 'Close session')).toBe(31));
    await eventually(() => expect(processGroup(group)).toEqual([]));
  });

  test('a server that turns callers away is tried again', async () => {
    const sshd = await sshdWith({ settings: { MaxStartups: 1 } });
    for (let index = 0; index < 6; index++)
      await sshd.register(app, { name: `crowd-${index}`, tags: ['crowd'] });
    expect((await runNode(app, { tag: 'crowd', concurrency: 6, run: 'true' })).status).toBe('SUCCEEDED');
    expect(signIns(sshd)).toBe(6);
  });
});

describe.concurrent('losing the connection', () => {
  async function behindRelay(name) {
    const sshd = await sshdWith();
    const relay = await kept(startRelay(sshd.port));
    await sshd.register(app, { name, port: relay.port });
    return { sshd, relay };
  }
  const runOn = async (ssh, server, ...rest) => runDirectly(ssh, await app.vault.target(server), ...rest);

  test.for([false, true])('ends the script, with expectDisconnect: %s', async (expectDisconnect) => {
    const name = `cut-${expectDisconnect}`;
    const { sshd, relay } = await behindRelay(name);
    const running = hello(name, {
      run: 'sleep 300 & echo $(ps -o pgid= $$) > group; wait',
      expectDisconnect,
    });
    const [group] = await pidsIn(sshd, 'group');
    relay.cut();
    const { status, error } = await running;
    expect([status, error?.code]).toEqual(
      expectDisconnect ? ['SUCCEEDED', undefined] : ['FAILED', 'outcome_unknown'],
    );
    await eventually(() => expect(processGroup(group)).toEqual([]));
    expect((await hello(name)).output).toBe('hello');
  });

  test('a reboot that signals the script before the connection ends is an expected disconnect', async () => {
    const { sshd, relay } = await behindRelay('rebooting');
    const running = hello('rebooting', { run: 'kill -TERM $$', expectDisconnect: true });
    await eventually(() => expect(sshd.log()).toContain('Close session'));
    relay.cut();
    expect((await running).status).toBe('SUCCEEDED');
  });

  test('keepalive notices a relay that stops forwarding, and a script that had not started moves on', async () => {
    const { sshd, relay } = await behindRelay('stalled');
    const ssh = await kept(createSsh(app, { keepaliveMs: 500 }));
    const running = runOn(ssh, 'stalled', 'echo $$ > started; sleep 300');
    await pidsIn(sshd, 'started');
    relay.stall();
    const next = runOn(ssh, 'stalled', 'echo x >> next');
    expect(await running).toMatchObject({ exitCode: null, signal: null });
    expect([(await next).exitCode, readIn(sshd, 'next')]).toEqual([0, 'x\n']);
  });

  test('a freeze of the worker in mid-handshake is not held against the server, and silence is', async () => {
    const sshd = await sshdWith();
    let freezes = 1;
    const relay = await kept(startRelay(sshd.port, { onSend: () => freezes-- > 0 && freezeFor(3500) }));
    await sshd.register(app, { name: 'thawed', port: relay.port });
    const connecting = () => kept(createSsh(app, { connectTimeoutMs: 3000 }));
    expect((await runOn(await connecting(), 'thawed', 'true')).exitCode).toBe(0);
    relay.goSilent();
    await expect(runOn(await connecting(), 'thawed', 'true')).rejects.toThrow(
      'Timed out while waiting for handshake',
    );
  });

  test('a connection that is lost just before the script starts is no unknown outcome', async () => {
    const { sshd, relay } = await behindRelay('early');
    const beforeStart = async () => {
      relay.cut();
      await eventually(() => expect(sshd.log()).toContain('Close session'));
    };
    await expect(runOn(app.ssh, 'early', 'echo x > ran', { beforeStart })).rejects.toMatchObject({
      code: 'connection_failed',
    });
    expect(readIn(sshd, 'ran')).toBe('');
  });

  test('a script that reaches the server after its lease, as from a thawed worker, is not started', async () => {
    const { sshd } = await behindRelay('late');
    let leaseEnd;
    const frozen = {
      async beforeStart() {
        leaseEnd = performance.now() + 1000;
        await sleep(1100);
      },
      startBy: () => leaseEnd,
    };
    await expect(runOn(app.ssh, 'late', 'echo x > ran', frozen)).rejects.toThrow('was not started');
    expect(readIn(sshd, 'ran')).toBe('');
    expect(await hello('late', { run: `exit ${TOO_LATE_EXIT_CODE}` })).toMatchObject({
      exitCode: TOO_LATE_EXIT_CODE,
    });
  });

  test('a reader that waits stops a flood, though stderr keeps trickling', async () => {
    const { sshd } = await behindRelay('flood');
    const reading = Promise.withResolvers();
    let received = 0;
    const source = `(head -c 30000000 /dev/zero; echo > flooded) &
      for i in $(seq 40); do echo $i >&2; sleep 0.03; done; echo $$ > trickled; wait`;
    async function onOutput(stream, text) {
      if (stream === 'stdout') received += text.length;
      await reading.promise;
    }
    const running = runOn(app.ssh, 'flood', source, { onOutput });
    await pidsIn(sshd, 'trickled');
    expect(readIn(sshd, 'flooded')).toBe('');
    reading.resolve();
    expect([(await running).exitCode, received]).toEqual([0, 30_000_000]);
  });
});

describe.concurrent('sudo', () => {
  const asRoot = { sudo: true, env: { V: "it's" }, run: 'cat; echo "$(id -u) $V"' };

  test('with no prompt, the password is never sent', async () => {
    // An auditing wrapper repeats the command, and so the text of sudo's prompt.
    const ForceCommand = 'echo "$SSH_ORIGINAL_COMMAND" >&2; eval "$SSH_ORIGINAL_COMMAND"';
    const sshd = await sshdWith({ sudo: 'nopassword', settings: { ForceCommand } });
    await sshd.register(app, { name: 'free' }, { sudoPassword: 'touch leaked' });
    const node = await hello('free', asRoot);
    expect([node.output, await node.log()]).toEqual(["0 it's", "0 it's\n"]);
    expect((await hello('free', { run: 'ls' })).output).toBe('');
  });

  test('the right password works, and a wrong or missing one fails before the script', async () => {
    const sshd = await sshdWith({ sudo: 'password', password: PASSWORD });
    await sshd.register(app, { name: 'right' }, { name: 'right', sudoPassword: PASSWORD });
    await sshd.register(app, { name: 'same' }, { name: 'same', password: PASSWORD });
    await sshd.register(app, { name: 'wrong' }, { name: 'wrong-sudo', sudoPassword: 'nope nope' });
    await sshd.register(app, { name: 'none' }, { name: 'none' });
    const [right, same, wrong, none] = await Promise.all(
      ['right', 'same', 'wrong', 'none'].map((name) => hello(name, asRoot)),
    );

    expect([await right.log(), same.output]).toEqual(["0 it's\n", "0 it's"]);
    expect([wrong.error, none.error]).toEqual([
      { code: 'sudo_failed', message: expect.stringContaining('refused the password') },
      { code: 'sudo_failed', message: expect.stringContaining('asks for a password') },
    ]);
    expect(await wrong.log()).toBe('');
  });

  test("cancel ends root's processes", async () => {
    const sshd = await sshdWith({ sudo: 'nopassword' });
    await sshd.register(app, { name: 'rooted' });
    const run = `trap '' TERM HUP; sleep 300 & echo $(ps -o pgid= $$) > group; wait`;
    const id = await startRun(
      app,
      await saveWorkflow(app, scriptWorkflow({ server: 'rooted', sudo: true, run })),
    );
    const [group] = await pidsIn(sshd, 'group');
    await cancelRun(app, id);
    await eventually(() => expect(processGroup(group)).toEqual([]));
  });
});
