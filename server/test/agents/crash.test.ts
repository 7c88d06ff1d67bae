import { afterAll, beforeAll, expect, test } from 'vitest';
import { call, chunk, startModelServer } from '../support/model-server.ts';
import { answerWait, endedRun, parkedRun, saveWorkflow, startRun } from '../support/runs.ts';
import { startServerProcess } from '../support/server-process.ts';
import { startTestApp } from '../support/test-app.ts';
import { agentWorkflow, saveAgent, startSite } from './helpers.ts';

let app, model, site, worker;

beforeAll(async () => {
  [model, site] = await Promise.all([startModelServer(), startSite()]);
  app = await startTestApp({ worker: false, allowHosts: [site.host] });
  const env = { WATCHBILL_ALLOW_HOSTS: site.host };
  worker = await startServerProcess({ command: 'worker', databaseUrl: app.databaseUrl, env });
});
afterAll(async () => {
  await worker.close();
  await Promise.all([app.close(), model.close(), site.close()]);
});

// One test for three runs, because they share the wait for the dead worker's lease to run out.
test(
  'agents outlive kill -9 and finish on another worker, with no call repeated',
  { timeout: 120_000 },
  async () => {
    await model.saveKey(app);
    await saveAgent(app, { id: 'helper', tools: ['http_request', 'ask_user'] });
    const post = (path) => call('http_request', { url: `${site.url}${path}`, method: 'POST' });
    const neverEnds = { chunks: [chunk({ content: 'Thinking' }), new Promise(() => {})] };
    const scripts = {
      parked: [post('/a'), [post('/b'), call('ask_user', { question: 'Go on?' }), post('/c')], 'Finished.'],
      replying: [post('/d'), neverEnds, 'Finished.'],
      calling: [post('/hang')],
    };
    model.otherwise(({ messages }) => scripts[messages[1].content].shift());
    const start = async (prompt) =>
      startRun(app, await saveWorkflow(app, agentWorkflow('helper', { prompt })));
    const [parked, replying, calling] = await Promise.all(Object.keys(scripts).map(start));
    const paths = () => site.hits.map(({ path }) => path).sort();

    const { waits } = await parkedRun(app, parked);
    await expect.poll(() => scripts.replying).toEqual(['Finished.']);
    await expect.poll(paths).toEqual(['/a', '/b', '/d', '/hang']);
    await worker.kill('SIGKILL');
    app.startWorker();
    await answerWait(app, waits[0].id, 'RESUME', 'Yes.');

    expect(await endedRun(app, parked)).toMatchObject({ status: 'SUCCEEDED', output: 'Finished.' });
    expect(await endedRun(app, replying)).toMatchObject({ status: 'SUCCEEDED', output: 'Finished.' });
    expect((await endedRun(app, calling)).error.code).toBe('outcome_unknown');
    expect(paths()).toEqual(['/a', '/b', '/c', '/d', '/hang']);
    expect(model.requests).toHaveLength(7);
  },
);
