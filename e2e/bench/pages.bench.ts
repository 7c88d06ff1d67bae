// The slowest query of each page, as Chromium sends it, with the usual amount stored and with ten times that.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { runToEnd, saveWorkflow } from '../../server/test/support/runs.ts';
import { median, millis, timed, times } from './support/figures.ts';
import { openApp } from './support/open-app.ts';
import { openHttpLoad } from './support/http-load.ts';
import { chainOf } from './support/workflows.ts';

const USUAL = { things: 50, runs: 5000 };

/** Adds a workflow, a script, a server and an automation for each number in the range, and runs in proportion. */
async function fill(server, from, to) {
  for (let index = from; index < to; index++) {
    const id = `thing-${index}`;
    await saveWorkflow(server, { id, folder: `team-${index % 5}`, ...chainOf(10) });
    await server.graphql(`mutation {
      saveScript(input: { id: "${id}", source: "uptime" }) { id }
      saveServer(input: { name: "${id}", host: "${id}.invalid", tags: ["web"] }) { id }
      createAutomation(commandId: "${randomUUID()}", input: { id: "${id}", workflowId: "${id}", trigger: { interval: { every: "1d" } } }) { duplicate }
    }`);
  }
  const http = await openHttpLoad(server.url, server.databaseUrl);
  for (let done = 0; done < ((to - from) * USUAL.runs) / USUAL.things; done += 1000)
    await http.runAll('thing-0', 1000);
  await http.close();
}

/** Opens the page to learn its queries, then times each of them alone. */
async function slowestQuery(context, server, path) {
  const page = await context.newPage();
  const bodies = new Set();
  page.on('request', (request) => request.url().endsWith('/graphql') && bodies.add(request.postData()));
  await page.goto(server.url + path, { waitUntil: 'networkidle' });
  await page.close();
  assert.ok(bodies.size > 1, `${path} sent no queries`);
  const cookie = (await context.cookies()).map(({ name, value }) => `${name}=${value}`).join('; ');
  const headers = { cookie, origin: server.url, 'content-type': 'application/json' };
  const medians = [];
  for (const body of bodies) {
    const ask = async () =>
      assert.equal(
        (await (await fetch(`${server.url}/graphql`, { method: 'POST', headers, body })).json()).errors,
        undefined,
      );
    const samples = [];
    while (samples.length < 9) samples.push(await timed(ask));
    medians.push(median(samples));
  }
  return Math.max(...medians);
}

export async function measure() {
  await using cleanup = new AsyncDisposableStack();
  const { server, context } = await openApp(cleanup, { env: { WATCHBILL_RATE_LIMIT: '1000000' } });
  const run = await runToEnd(server, chainOf(10));
  const paths = [
    '/',
    '/inbox',
    '/chat',
    '/workflows',
    '/workflows/thing-0',
    '/automations',
    '/automations/thing-0',
    '/runs',
    '/runs?status=FAILED',
    `/runs/${run.id}`,
    '/scripts',
    '/vault',
    '/settings/audit',
  ];
  const sizes = [];
  for (const [from, to] of [
    [0, USUAL.things],
    [USUAL.things, USUAL.things * 10],
  ]) {
    await fill(server, from, to);
    const figures = [];
    for (const path of paths) figures.push(await slowestQuery(context, server, path));
    sizes.push(figures);
  }
  return paths.map((path, index) => ({
    work: `Slowest query of ${path.replace(run.id, ':id').replace('thing-0', ':id')}`,
    ours: sizes.map((figures) => millis(figures[index])).join('; '),
    result: times(sizes[1][index] / sizes[0][index]),
  }));
}
