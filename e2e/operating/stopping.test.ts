import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { ADMIN_TOKEN } from '../../server/test/support/api-client.ts';
import { openSocket } from '../../server/test/support/browser-client.ts';
import {
  edges,
  endedRun,
  followRun,
  logOf,
  readRun,
  saveWorkflow,
  startRun,
} from '../../server/test/support/runs.ts';
import { startServerProcess } from '../../server/test/support/server-process.ts';
import { addSshServer } from '../../server/test/support/sshd.ts';
import { startTestApp } from '../../server/test/support/test-app.ts';
import { useResources } from './support.ts';

const { keep, emptyPlace } = useResources();
let observer, sshd;

beforeAll(async () => {
  observer = keep(await startTestApp({ worker: false }));
  sshd = keep(await addSshServer(observer, { name: 'db-1' }));
});

/** A server in the middle of a script, which lasts until `letEnd` is called. */
async function busyServer(env = {}) {
  const flag = join(sshd.home, 'may-end');
  rmSync(flag, { force: true });
  const server = keep(await startServerProcess({ databaseUrl: observer.databaseUrl, env }));
  const nodes = [
    {
      id: 'slow',
      kind: 'script',
      server: 'db-1',
      run: 'echo begun; until [ -e may-end ]; do sleep 0.05; done; echo ended',
    },
    { id: 'next', kind: 'tool', tool: 'set', args: { value: 'next' } },
  ];
  const id = await startRun(
    server,
    await saveWorkflow(server, { name: 'Long', nodes, edges: edges('slow next') }),
  );
  for await (const { runEvents } of followRun(server, id)) if (runEvents.text) break;
  return { server, id, letEnd: () => writeFileSync(flag, '') };
}

const entriesOf = (server) =>
  server
    .output()
    .match(/^\{.*/gm)
    .map((line) => JSON.parse(line));

test('SIGTERM waits for a script with no limit, says so, and keeps the API up until it has ended', async () => {
  const { server, id, letEnd } = await busyServer();
  const socket = await openSocket(server.url, { token: ADMIN_TOKEN });
  // A terminal and a package manager each pass on the same Ctrl-C.
  process.kill(server.pid, 'SIGINT');
  const exited = server.kill('SIGTERM');
  await expect
    .poll(server.output)
    .toContain(`stops when these nodes have ended:\n  "Long" (run ${id}): slow\n`);
  expect((await readRun(server, id)).node.slow.status).toBe('RUNNING');
  expect((await fetch(`${server.url}/healthz`)).status).toBe(200);

  letEnd();
  expect(await exited).toBe(0);
  expect(await socket.closed).toBe(1001);
  expect(await readRun(observer, id)).toMatchObject({
    node: { slow: { status: 'SUCCEEDED' }, next: { status: 'PENDING' } },
  });
  const worker = await startTestApp({ databaseUrl: observer.databaseUrl });
  expect((await endedRun(observer, id).finally(worker.close)).status).toBe('SUCCEEDED');
  expect(await logOf(observer, id)).toBe('begun\nended\n');
  expect(entriesOf(server).map(({ msg }) => msg)).toEqual(
    expect.arrayContaining(['serving', 'draining', 'waiting for nodes in progress', 'stopped']),
  );
  expect(JSON.stringify(entriesOf(server))).not.toMatch(/wbi_|test-admin-token/);
});

test('a second signal cuts the wait short, and the log names what was left', async () => {
  const { server, id } = await busyServer();
  const exited = server.kill('SIGTERM');
  const again = setInterval(() => void server.kill('SIGTERM'), 100);
  expect(await exited.finally(() => clearInterval(again))).toBe(1);
  expect(entriesOf(server).at(-1)).toMatchObject({
    cutShortBy: 'SIGTERM',
    runs: [{ runId: id, paths: ['slow'] }],
  });
});

test('so does the drain setting', async () => {
  const { server } = await busyServer({ WATCHBILL_DRAIN_SECONDS: '1' });
  expect(await server.kill('SIGTERM')).toBe(1);
  expect(entriesOf(server).at(-1)).toMatchObject({ cutShortBy: 'WATCHBILL_DRAIN_SECONDS' });
});

test('the command line finds whichever server on its data folder is running', async () => {
  const { databaseUrl, dataDir, cli } = await emptyPlace();
  const start = async () => keep(await startServerProcess({ databaseUrl, dataDir, args: ['--no-worker'] }));
  const list = () => cli.run(['runs']);
  const first = await start();
  await (await start()).kill('SIGTERM');
  expect(await list()).toMatchObject({ code: 0 });

  const third = await start();
  await first.kill('SIGKILL');
  expect(await list()).toMatchObject({ code: 0 });
  await third.restart();
  expect(await list()).toMatchObject({ code: 0 });
  await third.kill('SIGTERM');
  expect((await list()).stderr).toContain('No Watchbill is running');
  expect(readdirSync(dataDir)).toEqual([]);
});
