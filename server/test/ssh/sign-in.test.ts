import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { lacksCurrentOpenSsh } from '../../../scripts/test-tools.ts';
import { createSsh } from '../../src/ssh/ssh.ts';
import { runToEnd } from '../support/runs.ts';
import { startSshd } from '../support/sshd.ts';
import { startTestApp } from '../support/test-app.ts';
import { countIn, eventually, runDirectly, runNode } from './helpers.ts';
import { SYSTEM_ACTOR } from '../../src/access/actor.ts';

const PASSWORD = 'correct horse';
const opened = [];
let app;

beforeAll(async () => (app = await startTestApp()));
afterAll(async () => {
  for (const resource of opened) await resource.close();
  await app.close();
});

async function currentSshd(options = {}) {
  const sshd = await startSshd({ program: 'current-sshd', ...options });
  opened.push(sshd);
  return sshd;
}
/** As another process would have. */
function newPool(options = {}) {
  opened.push(createSsh(app, options));
  return opened.at(-1);
}
const hello = (server, node = {}) => runNode(app, { server, run: 'echo hello', ...node });
const connections = (sshd) => countIn(sshd.log(), 'Connection from');
async function inTurn(body) {
  const items = Array.from({ length: 20 }, (_, index) => index);
  const { id } = await runToEnd(app, {
    nodes: [{ id: 'm', kind: 'map', items, maxFailures: 20, body: { kind: 'script', run: 'true', ...body } }],
  });
  return new Set((await app.runs.nodes(id, 'm')).map(({ error }) => error?.code));
}

describe.skipIf(lacksCurrentOpenSsh()).concurrent('against an OpenSSH that penalises', () => {
  test('a refused credential is offered once, so a good one still gets in', async () => {
    const sshd = await currentSshd({ password: PASSWORD });
    await sshd.register(app, { name: 'strict' });
    await app.vault.saveCredential(SYSTEM_ACTOR, {
      name: 'stale',
      username: sshd.username,
      password: 'not this one',
    });
    expect(await inTurn({ server: 'strict', credential: 'stale' })).toEqual(
      new Set(['authentication_failed']),
    );
    expect((await hello('strict')).output).toBe('hello');
    expect(countIn(sshd.log(), 'Failed password')).toBe(1);

    await app.vault.saveCredential(SYSTEM_ACTOR, {
      name: 'stale',
      username: sshd.username,
      password: PASSWORD,
    });
    expect((await hello('strict', { credential: 'stale' })).output).toBe('hello');
  });

  test('a host key that is not pinned is looked at once', async () => {
    const sshd = await currentSshd();
    await sshd.register(app, { name: 'unpinned', hostKey: null });
    expect(await inTurn({ server: 'unpinned' })).toEqual(new Set(['host_key_unverified']));
    expect(connections(sshd)).toBe(1);
  });

  test('a credential that the server has since been given works after a test, or a pause', async () => {
    const [sshd, other] = await Promise.all([currentSshd(), currentSshd()]);
    const { credential } = await sshd.register(app, { name: 'late-key' }, { privateKey: other.privateKey });
    const ssh = newPool({ refusalMs: 200 });
    const target = await app.vault.target('late-key');
    await expect(runDirectly(ssh, target, 'true')).rejects.toThrow('refused');
    await hello('late-key');
    sshd.authorize((await app.db.prisma.credential.findFirst({ where: { name: credential } })).publicKey);

    await eventually(() => runDirectly(ssh, target, 'true'));
    expect((await app.ssh.test(SYSTEM_ACTOR, 'late-key')).ok).toBe(true);
    expect((await hello('late-key')).output).toBe('hello');
  });

  test('the key that a bare fingerprint belongs to is searched for once', async () => {
    const sshd = await currentSshd({ hostKeyTypes: ['ed25519', 'ecdsa'] });
    await sshd.register(app, { name: 'bare', hostKey: sshd.fingerprints[1] });
    await hello('bare');
    await runDirectly(newPool(), await app.vault.target('bare'), 'true');
    expect(connections(sshd)).toBe(3);
  });

  test('a penalty is named', async () => {
    const sshd = await currentSshd({ password: PASSWORD, settings: { PerSourcePenalties: 'authfail:5m' } });
    await sshd.register(app, { name: 'shut' });
    await app.vault.saveCredential(SYSTEM_ACTOR, {
      name: 'guess',
      username: sshd.username,
      password: 'not this one',
    });
    await hello('shut', { credential: 'guess' });
    await eventually(() => expect(sshd.log()).toMatch(/activ.* penalty/));
    await expect(
      runDirectly(newPool({ turnedAwayRetries: 1 }), await app.vault.target('shut'), 'true'),
    ).rejects.toMatchObject({
      code: 'connection_failed',
      message: expect.stringContaining('penalised for failed sign-ins'),
    });
  });

  test('`AuthenticationMethods password,publickey` is met, and a credential with only one half is told so', async () => {
    const sshd = await currentSshd({
      password: PASSWORD,
      settings: { AuthenticationMethods: 'password,publickey' },
    });
    await sshd.register(app, { name: 'two-steps' }, { password: PASSWORD, privateKey: sshd.privateKey });
    await app.vault.saveCredential(SYSTEM_ACTOR, {
      name: 'half',
      username: sshd.username,
      password: PASSWORD,
    });
    expect((await hello('two-steps')).output).toBe('hello');
    expect((await hello('two-steps', { credential: 'half' })).error.message).toContain(
      'then asked for publickey',
    );
  });
});
