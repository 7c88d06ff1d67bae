import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { ADMIN_TOKEN } from '../../server/test/support/api-client.ts';
import {
  edges,
  endedRun,
  parkedRun,
  runWhen,
  saveWorkflow,
  startRun,
} from '../../server/test/support/runs.ts';
import { CLI_PATH, startServerProcess } from '../../server/test/support/server-process.ts';
import { startSshd } from '../../server/test/support/sshd.ts';
import { cliDriver } from './drive.ts';

const [server, sshd] = await Promise.all([startServerProcess(), startSshd()]);
for (const name of ['web-1', 'web-2']) await sshd.register(server, { name, tags: ['web'] });
const cli = cliDriver([process.execPath, CLI_PATH], { env: { WATCHBILL_DATA_DIR: server.dataDir } });
afterAll(() => Promise.all([server.close(), sshd.close()]));

test('a roll with a failed server says so, from its approval to its re-run', async () => {
  const run = 'printf "on "; sleep 0.1; echo "$HOST"; [ "$HOST" = web-1 ] || [ -e mended ]';
  const body = { kind: 'script', server: '{{ item }}', withinTag: 'web', env: { HOST: '{{ item }}' }, run };
  const workflow = await saveWorkflow(server, {
    nodes: [
      { id: 'version', kind: 'input' },
      { id: 'approve', kind: 'interrupt', approval: true, message: 'Roll?' },
      { id: 'roll', kind: 'map', tag: 'web', concurrency: 2, maxFailures: 1, body },
    ],
    edges: edges('approve roll'),
  });
  const { id } = await parkedRun(server, await startRun(server, workflow, { inputs: { version: '1.10' } }));
  expect((await cli.run(['runs', 'open', id])).stdout).toMatch(
    /Started by: .+\n {2}Inputs: version: 1\.10\n {2}Servers next: web-1, web-2\n/,
  );
  await cli.run(['runs', 'answer', id, '--approve']);
  await endedRun(server, id);

  const [list, logs] = await Promise.all([cli.run(['runs']), cli.run(['logs', id])]);
  expect(list.stdout).toContain('! succeeded, 1 of 2 failed');
  const download = await fetch(`${server.url}/runs/${id}/log`, {
    headers: { authorization: `Bearer ${ADMIN_TOKEN}` },
  });
  expect(logs.stdout).toMatch(/^\S+Z roll\[web-2\] │ on web-2$/m);
  expect(logs.stdout).toBe(await download.text());

  writeFileSync(join(sshd.home, 'mended'), '');
  const again = await cli.run(['runs', 'rerun', id, '--from-failure']);
  expect(again.stderr).toMatch(/Servers: web-2\napprove: the answer of .+ is kept\./);
  expect((await cli.run(['runs', 'open', id])).stdout).toMatch(/Re-run as \S+: ✓ succeeded\n/);
});

test('a cancel says what it does each time, and the run says who cancelled and what cleanup missed', async () => {
  const nodes = [
    { id: 'work', kind: 'interrupt', message: 'Go?' },
    { id: 'tidy', kind: 'script', server: 'web-1', always: true, run: 'sleep 300' },
  ];
  const { id } = await parkedRun(
    server,
    await startRun(server, await saveWorkflow(server, { nodes, edges: edges('work tidy') })),
  );
  expect((await cli.run(['runs', 'cancel', id])).stdout).toContain('a second cancel would stop them');
  await runWhen(server, id, (run) => run.node.tidy.status === 'RUNNING');
  expect((await cli.run(['runs', 'open', id])).stdout).toMatch(/cleaning up.*\nCancelled by .+\./);
  expect((await cli.run(['runs', 'cancel', id])).stdout).toContain('stop the cleanup nodes in progress');
  await endedRun(server, id);
  expect((await cli.run(['runs', 'open', id])).stdout).toContain('The cleanup node tidy did not finish');
});
