// Home with 5,000 automations, of which 200 fail, beside Home with 50.
import { createAutomation, QUICK, runNow, tool } from '../../server/test/support/automations.ts';
import { saveWorkflow } from '../../server/test/support/runs.ts';
import { millis, times } from './support/figures.ts';
import { slowestQuery } from './support/page-queries.ts';
import { openApp } from './support/open-app.ts';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';

async function slowestWith(count, failing) {
  await using cleanup = new AsyncDisposableStack();
  const { server, context } = await openApp(cleanup, { env: { WATCHBILL_RATE_LIMIT: '1000000' } });
  const good = await saveWorkflow(server, QUICK);
  const bad = await saveWorkflow(server, { nodes: [tool('no', 'fail', { message: 'No.' })] });
  await pLimit(20).map(Array(count).keys(), async (n) => {
    const input = {
      id: `a-${n}`,
      workflowId: n < failing ? bad : good,
      retry: { attempts: 1 },
      trigger: { interval: { every: '1d', startAt: '2040-01-01T00:00:00Z' } },
    };
    await runNow(server, await createAutomation(server, input));
  });
  const isSettled = async () => {
    const { unhealthy, latestRuns } = await server.graphql(
      '{ unhealthy { totalCount } latestRuns(finished: false) { id } }',
    );
    return unhealthy.totalCount === failing && latestRuns.length === 0;
  };
  while (!(await isSettled())) await sleep(200);
  return await slowestQuery(context, server, '/');
}

export async function measure() {
  const [few, many] = [await slowestWith(50, 2), await slowestWith(5000, 200)];
  return [
    {
      work: "Home's slowest query, with 5,000 automations of which 200 fail",
      ours: millis(many),
      peer: `With 50, of which 2 fail: ${millis(few)}`,
      result: times(many / few),
      target: 'under 2×',
      met: many / few < 2,
    },
  ];
}
