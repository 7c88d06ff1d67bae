import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startRelay } from '../support/relay.ts';
import { cancelRun, endedRun, saveWorkflow, startRun } from '../support/runs.ts';
import { startSshd } from '../support/sshd.ts';
import { startTestApp } from '../support/test-app.ts';
import { eventually, pidsIn, processes, readIn, runDirectly, runNode, scriptWorkflow } from './helpers.ts';

const SYSTEMS = {
  openssh: { options: {} },
  'openssh-sudo': { options: { sudo: 'nopassword' }, sudo: true },
  'bash-as-sh': { options: { sh: '/bin/bash' } },
  dropbear: { options: { program: 'dropbear' } },
  'dropbear-no-setsid': { options: { program: 'dropbear', lacks: ['setsid'] } },
};
const opened = [];
let app;

beforeAll(async () => (app = await startTestApp()));
afterAll(async () => {
  await app.close();
  for (const resource of opened) await resource.close();
});

/** Each test has a server to itself, on which all its scripts share one connection. */
async function serverOf(system, name) {
  const { options, sudo = false } = SYSTEMS[system];
  const sshd = await startSshd(options);
  const relay = await startRelay(sshd.port);
  opened.push(sshd, relay);
  const { server } = await sshd.register(app, { name: `${system}-${name}`, port: relay.port });
  const start = async (run, node = {}) =>
    startRun(app, await saveWorkflow(app, scriptWorkflow({ server, sudo, run, ...node })));
  return { sshd, relay, server, sudo, start };
}
const alive = (pids) => processes().filter(({ pid }) => pids.includes(pid));

/** Processes in groups of their own, one of which ignores SIGTERM and holds none of the script's streams. */
const UNRULY = `timeout 200 sleep 200 & a=$!
  set -m; (trap '' TERM HUP; exec sleep 201) >/dev/null 2>&1 & b=$!; set +m
  timeout 200 sh -c "echo $$ $a $b \\$PPID \\$\\$ > pids; exec sleep 202"`;

describe.concurrent.for(Object.keys(SYSTEMS))('on %s', (system) => {
  test('a cancel ends all that the script started before cleanup begins, and nothing else', async () => {
    const { sshd, server, sudo, start } = await serverOf(system, 'cancel');
    const leftBehind = await runNode(app, { server, sudo, run: 'sleep 60 >/dev/null 2>&1 & echo $!' });
    const bystander = await start('echo $$ > bystander; until [ -e done ]; do sleep 0.2; done');
    await pidsIn(sshd, 'bystander');

    const daemon = system.endsWith('no-setsid')
      ? "python3 -c \"import os; os.setsid(); os.execlp(*['sleep'] * 2, '60')\""
      : 'setsid sleep 60';
    const workflow = scriptWorkflow({
      server,
      sudo,
      run: `${daemon} >/dev/null 2>&1 & daemon=$!
        until [ $(ps -o sid= $daemon) = $daemon ]; do sleep 0.1; done; echo $daemon > daemon
        ${UNRULY}`,
    });
    const look = `ps -o stat=,args= -p "$(cat pids)" | grep -v ^Z || true; touch done`;
    workflow.nodes.push({ id: 'cleanup', kind: 'script', server, always: true, run: look });
    const id = await startRun(
      app,
      await saveWorkflow(app, { ...workflow, edges: [{ from: 's', to: 'cleanup' }] }),
    );
    expect(alive(await pidsIn(sshd, 'pids'))).toHaveLength(5);
    await cancelRun(app, id);

    expect(await endedRun(app, id)).toMatchObject({
      status: 'CANCELLED',
      node: { s: { status: 'CANCELLED' }, cleanup: { status: 'SUCCEEDED', output: '' } },
    });
    expect((await endedRun(app, bystander)).status).toBe('SUCCEEDED');
    const spared = alive([Number(leftBehind.output), ...(await pidsIn(sshd, 'daemon'))]);
    expect(spared.map(({ command }) => command)).toEqual(['sleep 60', 'sleep 60']);
    for (const { pid } of spared) process.kill(pid);
  });

  test('a closed connection ends them too', async () => {
    const { sshd, relay, start } = await serverOf(system, 'cut');
    const id = await start(UNRULY);
    const pids = await pidsIn(sshd, 'pids');
    relay.cut();
    expect((await endedRun(app, id)).node.s.error.code).toBe('outcome_unknown');
    await eventually(() => expect(alive(pids)).toEqual([]));
  });
});

describe.concurrent('on any system', () => {
  test('a retry after a timeout never runs beside the first attempt', async () => {
    const { sshd, start } = await serverOf('dropbear', 'retry');
    const run = `if [ -e pids ]; then ps -o stat=,args= -p "$(cat pids)" | grep -v ^Z || echo alone; exit; fi
      ${UNRULY}`;
    const { node } = await endedRun(app, await start(run, { timeout: '6s', retries: 1, retryDelay: '1s' }));
    expect([node.s.output, readIn(sshd, 'pids')]).toEqual(['alone', expect.stringMatching(/^\d/)]);
  });

  test('an orphan is ended, and `kill 0` in a script reaches no other script', async () => {
    const { sshd, server, start } = await serverOf('dropbear', 'orphan');
    const id = await start('(timeout 200 sleep 200 & echo $! > orphan); sleep 200');
    const orphan = await pidsIn(sshd, 'orphan');
    await runNode(app, { server, run: 'kill 0' });
    expect(alive(orphan)).toHaveLength(1);
    await cancelRun(app, id);
    expect([(await endedRun(app, id)).status, alive(orphan)]).toEqual(['CANCELLED', []]);
  });

  test('a stop that comes on the heels of the script ends it', async () => {
    const { sshd, server } = await serverOf('openssh', 'early');
    const stopping = new AbortController();
    const running = runDirectly(app.ssh, await app.vault.target(server), 'sleep 3; echo x > ran', {
      signal: stopping.signal,
      beforeStart: async () => void setImmediate(() => stopping.abort('stopped')),
    });
    await expect(running).rejects.toBe('stopped');
    expect(readIn(sshd, 'ran')).toBe('');
  });

  test('a stop that the server cannot confirm is an unknown outcome, and is not retried', async () => {
    const { sshd, start } = await serverOf('openssh', 'unconfirmed');
    const run = `trap 'kill -KILL 0' TERM; echo x >> tries; sleep 200 & wait`;
    const { node } = await endedRun(app, await start(run, { timeout: '6s', retries: 1 }));
    expect([node.s.error, readIn(sshd, 'tries')]).toEqual([
      { code: 'outcome_unknown', message: expect.stringContaining('did not confirm') },
      'x\n',
    ]);
  });
});
