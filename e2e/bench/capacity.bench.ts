// More outside calls than a server or a worker can take at once, beside an automation on a 2 s interval.
// BENCH_SCALE=0.1 makes every load a tenth of its size.
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { cancelRun, edges, runToEnd, saveWorkflow, startRun } from '../../server/test/support/runs.ts';
import { startSshd } from '../../server/test/support/sshd.ts';
import { startWithBystander } from './support/bystander.ts';
import { whole } from './support/figures.ts';

const SCALE = Number(process.env.BENCH_SCALE ?? 1);
const LONG_SCRIPTS = 1000 * SCALE;
const ITEMS = 100_000 * SCALE;
/** One sshd on this machine would take most of an hour over all the scripts, so their map is cancelled after this many. */
const SCRIPTS_TO_FINISH = 3000 * SCALE;

export async function measure() {
  await using stack = new AsyncDisposableStack();
  let received = 0;
  const site = stack.use(createServer((_request, response) => response.end(String(++received))));
  await once(site.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening');
  const host = `127.0.0.1:${site.address().port}`;
  const server = stack.use(await startWithBystander({ env: { WATCHBILL_ALLOW_HOSTS: host } }));
  const sshd = stack.adopt(await startSshd(), (started) => started.close());
  await sshd.register(server, { name: 'one' });
  const linesIn = (name) => readFileSync(join(sshd.home, name), { encoding: 'utf8', flag: 'a+' }).length;

  const rows = await longScripts(server, linesIn);
  const request = { kind: 'tool', tool: 'http_request', args: { url: `http://${host}/` } };
  rows.push(
    ...(await flood(server, `A map of ${whole(ITEMS)} HTTP requests at once`, request, async (id) => {
      const status = await ended(server, id);
      if (status !== 'SUCCEEDED' || received !== ITEMS)
        throw new Error(`${status} after ${received} requests.`);
      return received;
    })),
  );
  const script = { kind: 'script', server: 'one', language: 'sh', run: 'echo >> flooded' };
  rows.push(
    ...(await flood(server, `A map of ${whole(ITEMS)} scripts at once`, script, async (id) => {
      while (linesIn('flooded') < SCRIPTS_TO_FINISH && !(await hasEnded(server, id))) await sleep(500);
      await cancelRun(server, id);
      const status = await ended(server, id);
      if (status !== 'CANCELLED') throw new Error(`The map of scripts ended as ${status}.`);
      return linesIn('flooded');
    })),
  );
  return rows;
}

async function longScripts(server, linesIn) {
  const work = `${whole(LONG_SCRIPTS)} runs of a 20 s script on one server`;
  const script = (run) => ({ nodes: [{ id: 's', kind: 'script', server: 'one', language: 'sh', run }] });
  const workflow = await saveWorkflow(server, script('echo >> long; exec sleep 20'));
  const { value: shortMs, rows } = await server.beside(work, async () => {
    const ids = [];
    while (ids.length < LONG_SCRIPTS) ids.push(await startRun(server, workflow));
    while (linesIn('long') < Math.min(LONG_SCRIPTS, 250)) await sleep(200);
    const began = performance.now();
    const short = await runToEnd(server, script('true'));
    const took = performance.now() - began;
    const statuses = new Set([short.status]);
    for (const id of ids) statuses.add(await ended(server, id));
    if (statuses.size > 1 || !statuses.has('SUCCEEDED') || linesIn('long') !== LONG_SCRIPTS)
      throw new Error(`They ended as ${[...statuses].join(', ')}, after ${linesIn('long')} starts.`);
    return took;
  });
  return [...rows, { work: `${work}: a short script there meanwhile`, ours: `${whole(shortMs)} ms` }];
}

/** `follow` takes the run's id, and gives how many calls arrived. */
async function flood(server, work, body, follow) {
  const list = { id: 'list', kind: 'input', type: 'json' };
  const each = { id: 'each', kind: 'map', items: '{{ inputs.list }}', concurrency: ITEMS, body };
  const workflow = await saveWorkflow(server, { nodes: [list, each], edges: edges('list each') });
  let descriptors = 0;
  const counting = setInterval(() => {
    descriptors = Math.max(descriptors, readdirSync(`/proc/${server.pid}/fd`).length);
  }, 500);
  const { value: perSecond, rows } = await server
    .beside(work, async () => {
      const began = performance.now();
      const inputs = { list: Array.from({ length: ITEMS }, (_, index) => index) };
      return (
        (1000 * (await follow(await startRun(server, workflow, { inputs })))) / (performance.now() - began)
      );
    })
    .finally(() => clearInterval(counting));
  return [...rows, { work, ours: `${whole(perSecond)} calls/s, at most ${whole(descriptors)} descriptors` }];
}

async function hasEnded(server, id) {
  const { run } = await server.graphql('query ($id: ID!) { run(id: $id) { status finishedAt } }', { id });
  return run.finishedAt && run.status;
}

async function ended(server, id) {
  for (;;) {
    const status = await hasEnded(server, id);
    if (status) return status;
    await sleep(500);
  }
}
