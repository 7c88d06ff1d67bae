import { afterAll, beforeEach, expect, test } from 'vitest';
import {
  answerWait,
  cancelRun,
  edges,
  endedRun,
  eventsOf,
  parkedRun,
  runToEnd,
  runWhen,
  saveWorkflow,
  startRun,
} from '../support/runs.ts';
import { startTestApp } from '../support/test-app.ts';
import { addProbe, ask, body, probe, set, sleep } from './fixtures.ts';

const app = await startTestApp({ pollIntervalMs: 100 });
const tool = addProbe(app);
beforeEach(tool.reset);
afterAll(app.close);

const park = async (workflow) => parkedRun(app, await startRun(app, await saveWorkflow(app, workflow)));
const jobsOf = (runId) =>
  app.db.query(`SELECT state::text FROM pgboss.job WHERE data ->> 'runId' = $1`, [runId]);

test.each([
  [{}, 'RESUME', 'mine', 'mine'],
  [{}, 'RESUME', null, 'a?'],
  [{ strategy: 'append' }, 'RESUME', 'mine', 'a?\n\nmine'],
  [{}, 'SKIP', 'ignored', ''],
])('an interrupt with %j answered %s %s', async (options, decision, value, output) => {
  const run = await park({ nodes: [ask('a', { payload: { n: 1 }, ...options })] });
  expect(run.waits).toMatchObject([{ kind: 'INTERRUPT', path: 'a', message: 'a?', payload: { n: 1 } }]);
  expect(await jobsOf(run.id)).toEqual([]);
  await answerWait(app, run.waits[0].id, decision, value);
  expect(await endedRun(app, run.id)).toMatchObject({ status: 'SUCCEEDED', output, waits: [] });
  const types = (await eventsOf(app, run.id)).map((event) => event.__typename);
  expect(types).toContain(decision === 'SKIP' ? 'InterruptCancelled' : 'WaitAnswered');
});

test('a rejection fails the node, names the person and is never retried', async () => {
  const run = await park({ nodes: [ask('a', { approval: true, retries: 3 })] });
  await expect(answerWait(app, run.waits[0].id, 'SKIP')).rejects.toMatchObject({ code: 'invalid_decision' });
  const operator = await app.as('operator', { name: 'On call' });
  await answerWait(operator, run.waits[0].id, 'REJECT', 'not today');
  expect((await endedRun(app, run.id)).node.a.error).toEqual({
    code: 'rejected',
    message: 'Rejected by On call: not today',
  });
  const { run: detail } = await app.graphql(
    `{ run(id: "${run.id}") { answeredWaits { decision answeredBy { name } } } }`,
  );
  expect(detail.answeredWaits).toEqual([{ decision: 'REJECT', answeredBy: { name: 'On call' } }]);
});

test('a wait that times out while parked fails, and is never retried', async () => {
  const run = await runToEnd(app, { nodes: [ask('a', { timeout: '800ms', retries: 3 })] });
  expect(run).toMatchObject({ error: { code: 'timeout' }, waits: [] });
  expect((await eventsOf(app, run.id)).filter((event) => event.__typename === 'WaitOpened')).toHaveLength(1);
});

test('of Resume and Reject sent together, exactly one wins', async () => {
  const run = await park({ nodes: [ask('a')] });
  const results = await Promise.allSettled(
    ['RESUME', 'REJECT'].map((decision) => answerWait(app, run.waits[0].id, decision)),
  );
  expect(results.flatMap((result) => result.reason?.code ?? [])).toEqual(['wait_closed']);
  expect((await endedRun(app, run.id)).status).toBe(
    results[0].status === 'fulfilled' ? 'SUCCEEDED' : 'FAILED',
  );
});

test('an answer leaves another branch undisturbed', async () => {
  const release = tool.hold('slow');
  const nodes = [probe('slow', 'slow'), ask('a'), set('after')];
  const id = await startRun(app, await saveWorkflow(app, { nodes, edges: edges('a after') }));
  const { waits } = await runWhen(app, id, (run) => run.waits.length > 0);
  await answerWait(app, waits[0].id, 'RESUME');
  await runWhen(app, id, (run) => run.node.after.status === 'SUCCEEDED');
  release();
  expect((await endedRun(app, id)).status).toBe('SUCCEEDED');
  expect(tool.calls).toEqual(['slow']);
});

test('an answer that the holder has not seen when it parks is not lost', async () => {
  const deaf = await startTestApp({ notifications: false, pollIntervalMs: 3_600_000 });
  const other = await startTestApp({ databaseUrl: deaf.databaseUrl, worker: false });
  const deafTool = addProbe(deaf);
  const release = deafTool.hold('slow');
  const id = await startRun(deaf, await saveWorkflow(deaf, { nodes: [probe('slow', 'slow'), ask('a')] }));
  const { waits } = await runWhen(deaf, id, (run) => run.waits.length > 0);
  await answerWait(other, waits[0].id, 'RESUME', 'late');
  release();
  expect((await endedRun(deaf, id)).output).toEqual(['slow', 'late']);
  await other.close();
  await deaf.close();
});

test('a sleep parks the run, with no job', async () => {
  const run = await park({ nodes: [sleep('nap', '1h')] });
  expect([run.status, run.node.nap.status]).toEqual(['WAITING', 'WAITING']);
  expect(await jobsOf(run.id)).toEqual([]);
  await cancelRun(app, run.id);
  expect((await endedRun(app, run.id)).status).toBe('CANCELLED');
});

test('a parked sleep wakes, no sooner than it should', async () => {
  const run = await runToEnd(app, {
    nodes: [sleep('nap', '900ms'), set('after')],
    edges: edges('nap after'),
  });
  const events = await eventsOf(app, run.id);
  const timeOf = (path) => Date.parse(events.find((event) => event.path === path).at);
  expect(run.output).toBe('after');
  expect(timeOf('after') - timeOf('nap')).toBeGreaterThanOrEqual(900);
});

test('waits inside map items are answered one by one, and nothing before them runs again', async () => {
  const workflow = await saveWorkflow(app, {
    nodes: [{ id: 'x', kind: 'input' }, probe('before', '{{ inputs.x }}'), ask('gate')],
    edges: edges('before gate'),
  });
  const call = body({ kind: 'subgraph', workflow, inputs: { x: '{{ item }}' } });
  const { id } = await park({
    nodes: [{ id: 'each', kind: 'map', items: ['a', 'b', 'c'], concurrency: 2, body: call }],
  });
  for (const index of [1, 2, 0]) {
    const isWanted = (wait) => wait.path === `each[${index}]/gate`;
    const { waits } = await runWhen(app, id, (run) => run.status === 'WAITING' && run.waits.some(isWanted));
    await answerWait(app, waits.find(isWanted).id, 'RESUME', `answer ${index}`);
  }
  expect((await endedRun(app, id)).output).toEqual(['answer 0', 'answer 1', 'answer 2']);
  expect(tool.calls).toEqual(['a', 'b', 'c']);
});

test.for([
  [2, { output: 2 }],
  [5, { error: { code: 'output_too_large' } }],
])(
  'a map of %i long outputs that parks between items sums them as one that does not',
  async ([count, ending]) => {
    const long = set('long', '{{ inputs.text }}');
    const workflow = await saveWorkflow(app, {
      nodes: [{ id: 'text', kind: 'input' }, long, ask('gate'), set('after', '{{ nodes.long.output }}')],
      edges: edges('long gate', 'gate after'),
    });
    const call = body({ kind: 'subgraph', workflow, inputs: { text: '{{ inputs.text }}' } });
    const nodes = [
      { id: 'text', kind: 'input' },
      { id: 'each', kind: 'map', items: Array(count).fill(0), body: call },
      set('copies', '{{ nodes.each.output | join: "" | size | divided_by: 1500000 }}'),
    ];
    const workflowId = await saveWorkflow(app, { nodes, edges: edges('each copies') });
    const id = await startRun(app, workflowId, { inputs: { text: 'x'.repeat(1_500_000) } });
    for (let index = 0; index < count; index++) {
      const isThere = (run) => run.status === 'WAITING' && run.waits[0]?.path === `each[${index}]/gate`;
      await answerWait(app, (await runWhen(app, id, isThere)).waits[0].id, 'RESUME');
    }
    expect(await endedRun(app, id)).toMatchObject(ending);
  },
);

test('a cancel withdraws the waits, so they can no longer be answered', async () => {
  const run = await park({ nodes: [ask('a')] });
  await cancelRun(app, run.id);
  await expect(answerWait(app, run.waits[0].id, 'RESUME')).rejects.toMatchObject({ code: 'wait_closed' });
  expect(await endedRun(app, run.id)).toMatchObject({ status: 'CANCELLED', waits: [] });
});
