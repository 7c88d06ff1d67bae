// A `watchbill serve` process beside Restate. Both are reached over HTTP, with 200 requests in flight.
import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Pool } from 'undici';
import { saveWorkflow } from '../../server/test/support/runs.ts';
import { startServerProcess } from '../../server/test/support/server-process.ts';
import { against, interleaved, timed } from './support/figures.ts';
import { run } from './support/hosts.ts';
import { CONNECTIONS, openHttpLoad } from './support/http-load.ts';
import { startSide } from './support/side.ts';
import { chainOf, postsOf } from './support/workflows.ts';

const NODES = 10;
const ROUNDS = { warmUps: 3, rounds: 7 };
const PACKAGES = ['@restatedev/restate-server@1.8.1', '@restatedev/restate-sdk@1.17.2'];

/** It is 250 MB, so only those who run this benchmark fetch it. Its install script would report the install. */
async function installRestate() {
  const folder = join(import.meta.dirname, '../../node_modules/.cache/restate');
  mkdirSync(folder, { recursive: true });
  await run('npm', ['install', '--prefix', folder, '--ignore-scripts', '--prefer-offline', ...PACKAGES]);
  return folder;
}

export async function measure() {
  await using stack = new AsyncDisposableStack();
  const side = async (...args) => stack.adopt(await startSide(...args), (started) => started.stop());
  const receiver = await side('./receiver-side.ts', '');
  const restate = await side('./restate-side.ts', await installRestate());
  const url = await receiver.call('url');
  const env = { WATCHBILL_ALLOW_HOSTS: new URL(url).host };
  const server = stack.adopt(await startServerProcess({ env }), (started) => started.close());
  const load = stack.adopt(await openHttpLoad(server.url, server.databaseUrl), (opened) => opened.close());
  const ingress = stack.adopt(new Pool(await restate.call('url'), { connections: CONNECTIONS }), (pool) =>
    pool.close(),
  );

  async function invoke(handler) {
    const { body } = await ingress.request({
      method: 'POST',
      path: `/work/${handler}`,
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ count: NODES, url }),
    });
    assert.equal(await body.text(), String(NODES));
  }
  const bulk = (workflowId, handler, count) =>
    interleaved(ROUNDS, {
      ours: () => load.runAll(workflowId, count),
      peer: () => timed(() => Promise.all(Array.from({ length: count }, () => invoke(handler)))),
    });

  const posts = await bulk(await saveWorkflow(server, postsOf(NODES, url)), 'posts', 300);
  assert.equal(await receiver.call('received'), 2 * (ROUNDS.warmUps + ROUNDS.rounds) * 300 * NODES);
  const chain = await saveWorkflow(server, chainOf(NODES));
  const sets = await bulk(chain, 'steps', 1000);
  const whenIdle = (work) => () => sleep(10 + Math.random() * 10).then(() => timed(work));
  const idle = await interleaved(
    { warmUps: 50, rounds: 200 },
    { ours: whenIdle(() => load.followOne(chain)), peer: whenIdle(() => invoke('steps')) },
  );
  return [
    against('300 runs of 10 POSTs to a local receiver', posts, 'Restate 1.8', 2),
    against('1,000 runs of 10 `set` nodes', sets, 'Restate', 2),
    against('One such run, idle, request to last event', idle, 'Restate', 1.2),
  ];
}
