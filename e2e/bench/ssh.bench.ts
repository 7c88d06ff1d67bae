// Scripts on many hosts, beside pdsh and clush. Both sides use the same sshd processes, and the same cipher.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { edges, saveWorkflow } from '../../server/test/support/runs.ts';
import { startServerProcess } from '../../server/test/support/server-process.ts';
import { against, interleaved, timed } from './support/figures.ts';
import { run, runWhole, startHosts } from './support/hosts.ts';

const ROUNDS = { warmUps: 1, rounds: 5 };
const scriptOf = (step) => `echo ${step}; echo ${step} >> ran`;

export async function measure() {
  await run('sh', ['-c', 'command -v pdsh && command -v clush']).catch((cause) => {
    throw new Error('The ssh benchmark needs `pdsh` and `clush`. Install pdsh and clustershell.', { cause });
  });
  const five = ['a', 'b', 'c', 'd', 'e'];
  const far = await compare({ steps: five, count: 20, roundTripMs: 80 });
  const near = await compare({ steps: five, count: 100 });
  const cold = await compare({ steps: ['a'], count: 100, isCold: true });
  return [
    against('5 scripts on 20 hosts that are 80 ms away, warm', far, far.name, 2.5),
    against('5 scripts on 100 near hosts, warm', near, near.name, 3),
    against('One script on 100 near hosts, cold', cold, cold.name, 1.5),
  ];
}

/** Gives Watchbill's time, and that of the faster peer. */
async function compare({ steps, count, roundTripMs = 0, isCold = false }) {
  await using stack = new AsyncDisposableStack();
  const server = stack.adopt(await startServerProcess(), (started) => started.close());
  const { hosts, sshConfig } = await startHosts(stack, server, { tag: 'fleet', count, roundTripMs });
  const workflowId = await saveWorkflow(server, {
    nodes: steps.map((id) => ({
      id,
      kind: 'script',
      tag: 'fleet',
      concurrency: count,
      language: 'sh',
      run: scriptOf(id),
    })),
    edges: edges(...steps.slice(1).map((step, index) => `${steps[index]} ${step}`)),
  });
  const names = hosts.map(({ name }) => name).join();
  const options = `-F ${sshConfig}${isCold ? ' -o ControlMaster=no -o ControlPath=none' : ''}`;
  const eachStep = (call) => () =>
    timed(async () => {
      for (const step of steps) await call(scriptOf(step));
    });
  const env = { ...process.env, PDSH_SSH_ARGS: `${options} %h` };
  const { ours, ...peers } = await interleaved(ROUNDS, {
    async ours() {
      if (isCold) await server.restart();
      return timed(() => runWhole(server, workflowId));
    },
    pdsh: eachStep((script) =>
      run('pdsh', ['-R', 'ssh', '-S', '-f', `${count}`, '-w', names, script], { env }),
    ),
    clush: eachStep((script) =>
      run('clush', ['-n', '-S', '-f', `${count}`, '-o', options, '-w', names, script]),
    ),
  });

  const homes = new Set(hosts.map(({ sshd }) => sshd.home));
  const lines = [...homes].flatMap((home) => readFileSync(join(home, 'ran'), 'utf8').trim().split('\n'));
  assert.equal(lines.length, 3 * (ROUNDS.warmUps + ROUNDS.rounds) * steps.length * count);
  const [[name, peer]] = Object.entries(peers).sort(([, a], [, b]) => a - b);
  return { ours, peer, name: `\`${name}\`` };
}
