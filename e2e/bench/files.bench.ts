// The `file` node beside Ansible's `template` and `scp -3`, over warm connections to the same sshd processes.
import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { saveWorkflow } from '../../server/test/support/runs.ts';
import { startServerProcess } from '../../server/test/support/server-process.ts';
import { against, interleaved, timed, times, whole } from './support/figures.ts';
import { run, runWhole, startHosts } from './support/hosts.ts';

const HOSTS = 100;
const LINES = Array.from({ length: 50 }, (_, n) => `setting_${n} = ${n}\n`).join('');

async function templates() {
  await using stack = new AsyncDisposableStack();
  const server = stack.adopt(await startServerProcess(), (started) => started.close());
  const { hosts, folder, write, sshConfig } = await startHosts(stack, server, { tag: 'fleet', count: HOSTS });
  const id = await saveWorkflow(server, {
    nodes: [
      {
        id: 'push',
        kind: 'file',
        tag: 'fleet',
        concurrency: HOSTS,
        path: '{{ server.name }}.conf',
        content: `{{ server.name }} {{ trigger.input }}\n${LINES}`,
      },
    ],
  });
  const template = {
    src: write('conf.j2', `{{ inventory_hostname }} {{ round }}\n${LINES}`),
    dest: '~/{{ inventory_hostname }}.conf',
  };
  const args = [
    '--inventory',
    `${hosts.map(({ name }) => name).join()},`,
    '--forks',
    '20',
    write('playbook.json', [{ hosts: 'all', gather_facts: false, tasks: [{ template }] }]),
  ];
  const env = {
    ...process.env,
    ANSIBLE_HOME: folder,
    ANSIBLE_PIPELINING: 'true',
    ANSIBLE_SSH_ARGS: `-F ${sshConfig}`,
    ANSIBLE_PYTHON_INTERPRETER: '/usr/bin/python3',
  };
  let round = 0;
  const checked = (work) => async () => {
    const ms = await timed(() => work(String(++round)));
    for (const { name, sshd } of hosts)
      assert.equal(readFileSync(join(sshd.home, `${name}.conf`), 'utf8'), `${name} ${round}\n${LINES}`);
    return ms;
  };
  const medians = await interleaved(
    { warmUps: 1, rounds: 1 },
    {
      ours: checked((input) => runWhole(server, id, { input })),
      peer: checked((input) => run('ansible-playbook', [...args, '--extra-vars', `round=${input}`], { env })),
    },
  );
  return against(`A templated file on ${HOSTS} hosts`, medians, 'Ansible `template`', 10);
}

async function startCopying(stack, roundTripMs) {
  const server = stack.adopt(await startServerProcess(), (started) => started.close());
  const { hosts, sshConfig } = await startHosts(stack, server, {
    tag: 'end',
    count: 2,
    perSshd: 1,
    roundTripMs,
  });
  const [source, copy] = hosts.map(({ sshd }) => join(sshd.home, 'data'));
  const id = await saveWorkflow(server, {
    nodes: [
      { id: 'copy', kind: 'file', server: 'end-1', path: 'data', from: { server: 'end-0', path: 'data' } },
    ],
  });
  const checked = (work) => async () => {
    const ms = await timed(work);
    await run('cmp', [source, copy]);
    rmSync(copy);
    await run('sync', []);
    return ms;
  };
  return {
    server,
    source,
    ours: checked(() => runWhole(server, id)),
    peer: checked(() => run('scp', ['-3', '-F', sshConfig, 'end-0:data', 'end-1:data'])),
  };
}

async function copies(roundTripMs) {
  await using stack = new AsyncDisposableStack();
  const { source, ours, peer } = await startCopying(stack, roundTripMs);
  await run('sh', ['-c', 'head -c 1000000 /dev/urandom > "$0"', source]);
  await interleaved({ warmUps: 0, rounds: 1 }, { ours, peer });
  await run('sh', ['-c', 'head -c 1000000000 /dev/urandom > "$0"; sync', source]);
  const medians = await interleaved({ warmUps: 0, rounds: roundTripMs ? 1 : 3 }, { ours, peer });
  return against(
    `1 GB between two servers, ${roundTripMs ? `each ${roundTripMs} ms away` : 'near'}`,
    medians,
    '`scp -3`',
    1,
  );
}

async function memory() {
  await using stack = new AsyncDisposableStack();
  const { server, source, ours } = await startCopying(stack, 0);
  const peaks = [];
  for (const size of ['100MB', '10GB']) {
    await run('truncate', ['--size', size, source]);
    await ours();
    peaks.push(Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, 'utf8'))[1]) / 1024);
  }
  return {
    work: 'Peak memory, copying 100 MB and then 10 GB',
    ours: peaks.map((mb) => `${whole(mb)} MB`).join(', '),
    result: times(peaks[1] / peaks[0]),
    target: 'at most 1.2×',
    met: peaks[1] / peaks[0] <= 1.2,
  };
}

export async function measure() {
  return [await templates(), await copies(0), await copies(80), await memory()];
}
