// The slowest query of each page, as Chromium sends it, with the usual amount stored and with ten times that.
import { randomUUID } from 'node:crypto';
import { runToEnd, saveWorkflow } from '../../server/test/support/runs.ts';
import { millis, times } from './support/figures.ts';
import { openApp } from './support/open-app.ts';
import { openHttpLoad } from './support/http-load.ts';
import { chainOf } from './support/workflows.ts';
import { slowestQuery } from './support/page-queries.ts';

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
    '/servers',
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
