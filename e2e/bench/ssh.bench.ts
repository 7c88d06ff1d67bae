// Five scripts in turn on each of 20 hosts, over warm connections. Both sides use the same 20 sshd processes.
import { execFile } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { edges, followRun, saveWorkflow, startRun } from '../../server/test/support/runs.ts';
import { startServerProcess } from '../../server/test/support/server-process.ts';
import { startSshd } from '../../server/test/support/sshd.ts';
import { interleaved, millis, timed, times } from './support/figures.ts';

const HOSTS = 20;
const STEPS = ['a', 'b', 'c', 'd', 'e'];
const ROUNDS = { warmUps: 1, rounds: 5 };
const TARGET = 8;
const scriptOf = (step) => `#!/bin/sh\necho ${step}\necho ${step} >> ran\n`;
const run = promisify(execFile);

export async function measure() {
  const version = await ansibleVersion();
  await using stack = new AsyncDisposableStack();
  const hosts = [];
  for (let index = 0; index < HOSTS; index++)
    hosts.push(stack.adopt(await startSshd(), (sshd) => sshd.close()));

  const sides = { watchbill: await watchbillSide(hosts, stack), ansible: ansibleSide(hosts, stack) };
  const { watchbill, ansible } = await interleaved(ROUNDS, sides);

  const expected = `${STEPS.join('\n')}\n`.repeat(2 * (ROUNDS.warmUps + ROUNDS.rounds));
  if (hosts.some(({ home }) => readFileSync(join(home, 'ran'), 'utf8') !== expected)) {
    throw new Error('Not every script ran exactly once on every host in every round.');
  }
  return [
    {
      work: `${STEPS.length} scripts on ${HOSTS} SSH hosts, warm`,
      ours: millis(watchbill),
      peer: `Ansible ${version} \`script\`: ${millis(ansible)}`,
      result: times(ansible / watchbill),
      target: `${TARGET}×`,
      met: ansible / watchbill >= TARGET,
    },
  ];
}

async function ansibleVersion() {
  const { stdout } = await run('ansible-playbook', ['--version']).catch((cause) => {
    throw new Error('The ssh benchmark needs `ansible-playbook` on PATH. Install ansible-core.', { cause });
  });
  return /core (\d+\.\d+)/.exec(stdout)[1];
}

/** From the HTTP request to the run's last event, on a real `watchbill serve`. */
async function watchbillSide(hosts, stack) {
  const server = stack.adopt(await startServerProcess(), (started) => started.close());
  for (const [index, sshd] of hosts.entries())
    await sshd.register(server, { name: `host-${index}`, tags: ['fleet'] });
  const workflowId = await saveWorkflow(server, {
    nodes: STEPS.map((id) => ({ id, kind: 'script', tag: 'fleet', concurrency: HOSTS, run: scriptOf(id) })),
    edges: edges(...STEPS.slice(1).map((step, index) => `${STEPS[index]} ${step}`)),
  });
  return () =>
    timed(async () => {
      const events = await Array.fromAsync(followRun(server, await startRun(server, workflowId)));
      if (events.at(-1).runEvents.runStatus !== 'SUCCEEDED') throw new Error('The run failed.');
    });
}

/** Tuned as Ansible's docs advise: a fork for each host, pipelining, ControlPersist, and no facts. */
function ansibleSide(hosts, stack) {
  const folder = mkdtempSync(join(tmpdir(), 'wb-'));
  stack.defer(async () => {
    for (const socket of readdirSync(folder).filter((name) => name.startsWith('control-'))) {
      await run('ssh', ['-F', 'none', '-S', join(folder, socket), '-O', 'exit', 'host']);
    }
    rmSync(folder, { recursive: true });
  });
  function write(name, content) {
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content), {
      mode: 0o600,
    });
    return join(folder, name);
  }

  const knownHosts = write(
    'known_hosts',
    hosts.map(({ host, port, hostKey }) => `[${host}]:${port} ${hostKey}\n`).join(''),
  );
  const inventory = hosts.map((sshd, index) => [
    `host-${index}`,
    {
      ansible_host: sshd.host,
      ansible_port: sshd.port,
      ansible_user: sshd.username,
      ansible_ssh_private_key_file: write(`key-${index}`, sshd.privateKey),
    },
  ]);
  const tasks = STEPS.map((step) => ({ script: write(`${step}.sh`, scriptOf(step)) }));
  const args = [
    ['--inventory', write('inventory.json', { all: { hosts: Object.fromEntries(inventory) } })],
    ['--forks', String(HOSTS)],
    write('playbook.json', [{ hosts: 'all', gather_facts: false, tasks }]),
  ].flat();
  const env = {
    ...process.env,
    ANSIBLE_HOME: folder,
    ANSIBLE_PIPELINING: 'true',
    ANSIBLE_SSH_CONTROL_PATH: join(folder, 'control-%%p'),
    ANSIBLE_SSH_ARGS: `-F none -o ControlMaster=auto -o ControlPersist=10m -o UserKnownHostsFile=${knownHosts}`,
  };
  return () => timed(() => run('ansible-playbook', args, { env }));
}
