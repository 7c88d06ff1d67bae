// To a distant server, a script that closely follows another is sent together with the request for its shell.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startRelay } from '../support/relay.ts';
import { startSshd } from '../support/sshd.ts';
import { startTestApp } from '../support/test-app.ts';
import { countIn, eventually, pidsIn, processGroup, readIn, runDirectly } from './helpers.ts';

let app;
let count = 0;
beforeAll(async () => (app = await startTestApp()));
afterAll(() => app.close());

async function distantServer({ startUp = '', ...options } = {}) {
  const sshd = await startSshd({ shell: '/bin/bash', ...options });
  const relay = await startRelay(sshd.port, { delayMs: 20 });
  onTestFinished(() => sshd.close());
  onTestFinished(() => relay.close());
  const addToStartUp = (line) => appendFileSync(join(sshd.home, '.bashrc'), `${line}\n`);
  addToStartUp(`echo >> shells; ${startUp}`);
  const name = `far-${count++}`;
  await sshd.register(app, { name, port: relay.port });
  const target = await app.vault.target(name);

  async function run(source, { beforeStart = () => {}, ...hooks } = {}) {
    const printed = { stdout: '', stderr: '' };
    const shells = () => readIn(sshd, 'shells').length;
    let shellsBefore;
    const end = await runDirectly(app.ssh, target, source, {
      async beforeStart() {
        shellsBefore = shells();
        beforeStart();
      },
      onOutput: async (stream, text) => void (printed[stream] += text),
      ...hooks,
    });
    return { ...end, ...printed, wasDeferred: shells() > shellsBefore };
  }
  async function warmUp() {
    await run('true');
    await run('true');
    await eventually(async () => expect((await run('true')).wasDeferred).toBe(true));
  }
  return { sshd, relay, run, warmUp, addToStartUp };
}

test('its output is whole and free of start-up noise', async () => {
  const { run, warmUp } = await distantServer({ startUp: 'printf welcome; echo warning >&2' });
  await warmUp();
  const result = await run('cat; head -c 300000 /dev/zero | tr "\\0" x; echo bad >&2; exit 3', {
    stdin: 'in\n',
  });
  expect(result).toMatchObject({
    wasDeferred: true,
    exitCode: 3,
    stdout: `in\n${'x'.repeat(300_000)}`,
    stderr: 'bad\n',
  });
});

test('it starts without any reply from the server', async () => {
  const { sshd, relay, run, warmUp } = await distantServer();
  await warmUp();
  const running = run('echo ran >> effects', { beforeStart: relay.dropReplies, expectDisconnect: true });
  await eventually(() => expect(readIn(sshd, 'effects')).toBe('ran\n'));
  relay.cut();
  expect((await running).exitCode).toBeNull();
});

test('it sees what the script before it did to the start-up files', async () => {
  const { run, warmUp } = await distantServer();
  await warmUp();
  await run('echo export TOOL=installed >> .bashrc');
  expect(await run('echo $TOOL')).toMatchObject({ wasDeferred: true, stdout: 'installed\n' });
});

test('a start-up file that reads its input is never sent a script', async () => {
  const { sshd, run } = await distantServer({ startUp: 'timeout 0.1 cat >> taken' });
  for (let turn = 0; turn < 5; turn++)
    expect(await run('echo $KEY', { env: { KEY: 'hunter2' } })).toMatchObject({ stdout: 'hunter2\n' });
  expect(readIn(sshd, 'taken')).not.toContain('hunter2');
});

test('a program that lost its beginning runs nothing, and the next one works', async () => {
  const { sshd, run, warmUp, addToStartUp } = await distantServer();
  await warmUp();
  addToStartUp('read -t 0.1');
  await expect(run('echo ran >> effects')).rejects.toMatchObject({ code: 'shell_failed' });
  expect(readIn(sshd, 'effects')).toBe('');
  expect(await run('echo hello')).toMatchObject({ wasDeferred: false, stdout: 'hello\n' });
});

test('it is refused when it arrives after its lease', async () => {
  const { sshd, run, warmUp, addToStartUp } = await distantServer();
  await warmUp();
  addToStartUp('sleep 3');
  const late = run('echo ran >> effects', { startBy: () => performance.now() + 2000 });
  await expect(late).rejects.toThrow('took too long to reach');
  expect(readIn(sshd, 'effects')).toBe('');
});

test('a cancel ends all that it started', async () => {
  const { sshd, run, warmUp } = await distantServer();
  await warmUp();
  const cancel = new AbortController();
  const running = run('sleep 100 & ps -o pgid= -p $$ > group; wait', { signal: cancel.signal });
  const [group] = await pidsIn(sshd, 'group');
  cancel.abort(new Error('cancelled'));
  await expect(running).rejects.toThrow('cancelled');
  await eventually(() => expect(processGroup(group)).toEqual([]));
});

test('a connection that is lost as it is sent leaves the outcome unknown, and it is not sent again', async () => {
  const { sshd, relay, run, warmUp } = await distantServer();
  await warmUp();
  const result = await run('echo ran >> effects', { beforeStart: relay.cut, expectDisconnect: true });
  expect([result.exitCode, result.signal, readIn(sshd, 'effects')]).toEqual([null, null, '']);
});

test('a server that allows one session runs every script on one connection', async () => {
  const { sshd, run } = await distantServer({ settings: { MaxSessions: 1 } });
  for (let turn = 0; turn < 4; turn++) expect((await run('echo hello')).stdout).toBe('hello\n');
  expect(countIn(sshd.log(), 'Accepted publickey')).toBe(1);
});
