import { beforeAll, expect, test } from 'vitest';
import { threadAt } from '../../server/test/copilot/support.ts';
import { SECRET_KEY } from '../../server/test/support/api-client.ts';
import { afterOccurrences } from '../../server/test/support/automations.ts';
import { startModelServer } from '../../server/test/support/model-server.ts';
import { answerWait, endedRun, readRun, rerun } from '../../server/test/support/runs.ts';
import { startTestApp } from '../../server/test/support/test-app.ts';
import { newestRunOf, releasedBackup, releaseHold, useResources } from './support.ts';

const { keep, emptyPlace } = useResources();
let app, model;

beforeAll(async () => {
  const { cli, databaseUrl } = await emptyPlace();
  await cli.json(['restore', releasedBackup('0.1.0')], { env: { WATCHBILL_SECRET_KEY: SECRET_KEY } });
  app = keep(await startTestApp({ databaseUrl }));
  await releaseHold(app, { others: 'RESUME' });
  model = keep(await startModelServer());
  await model.saveKey(app, { name: 'shared', shared: true });
});

const runOf = async (workflowId) => readRun(app, await newestRunOf(app, workflowId));

test('an agent that was waiting goes on from its checkpoints', async () => {
  const run = await runOf('asking');
  model.reply('Done.');
  await answerWait(app, run.waits[0].id, 'RESUME', 'The second.');
  expect(await endedRun(app, run.id)).toMatchObject({ status: 'SUCCEEDED', output: 'Done.' });
  const results = model.requests.at(-1).messages.filter(({ role }) => role === 'tool');
  expect(results.map(({ content }) => content)).toEqual([
    expect.stringContaining('noted'),
    expect.stringContaining('The second.'),
  ]);
});

test('a failed run is re-run with its results kept', async () => {
  const run = await runOf('patching');
  const again = await endedRun(app, await rerun(app, run.id, { fromFailure: true }));
  const { node } = (await app.graphql(`{ run(id: "${again.id}") { node(path: "each") { kept output } } }`))
    .run;
  expect(node).toEqual({ kept: true, output: ['a', 'b'] });
});

test('a webhook keeps its secret and its previous output', async () => {
  const headers = { authorization: 'Bearer a-webhook-secret-for-the-test' };
  expect((await fetch(`${app.url}/hooks/counter`, { method: 'POST', headers })).status).toBe(202);
  const { occurrences } = await afterOccurrences(app, 'counter', 2);
  expect(occurrences.map(({ answer }) => answer)).toEqual(['1', '2']);
});

test('a thread keeps its conversation', async () => {
  const { threads } = await app.graphql('{ threads { nodes { id } } }');
  const thread = threadAt(app, threads.nodes[0].id);
  model.reply('Hello again.');
  await thread.send('Are you there?');
  await thread.when(({ replies }) => replies.includes('Hello again.'));
  expect(model.requests.at(-1).messages.map(({ content }) => content)).toContain('Hello from the copilot.');
});
