import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import {
  cancelRun,
  edges,
  endedRun,
  eventsOf,
  readRun,
  runToEnd,
  runWhen,
  saveWorkflow,
  startRun,
} from '../support/runs.ts';
import { startTestApp } from '../support/test-app.ts';
import { addProbe, ask, body, fail, probe, set, sleep, statusesOf } from './fixtures.ts';

// One slot: nothing inside a run may need a second.
const app = await startTestApp({ workerSlots: 1 });
const tool = addProbe(app);
beforeEach(tool.reset);
afterAll(app.close);

const choose = (id, when) => ({ id, kind: 'conditional', branches: [{ label: 'yes', when }], default: 'no' });

describe('branches and joins', () => {
  test.each([
    ['of different lengths', ['s a', 'a j', 's b', 'b c', 'c j']],
    ['that finish together', ['s a', 'a j', 's c', 'c j', 's b']],
  ])('a join of branches %s runs once and sees both', async (_name, specs) => {
    const join = probe('j', '{{ nodes.a.output }}{{ nodes.c.output }}');
    const run = await runToEnd(app, {
      nodes: [set('s'), set('a'), set('b'), set('c'), join],
      edges: edges(...specs),
    });
    expect(run.status).toBe('SUCCEEDED');
    expect(tool.calls).toEqual(['ac']);
  });

  test('independent branches run at the same time', async () => {
    const releases = [tool.hold('a'), tool.hold('b')];
    const id = await startRun(app, await saveWorkflow(app, { nodes: [probe('a', 'a'), probe('b', 'b')] }));
    await expect.poll(() => tool.calls).toEqual(['a', 'b']);
    releases.forEach((release) => release());
    expect(await endedRun(app, id)).toMatchObject({ output: ['a', 'b'], response: 'a\n\nb' });
  });

  test('only the chosen branch runs, and an edge from an input does not revive the other', async () => {
    const run = await runToEnd(
      app,
      {
        nodes: [
          { id: 'n', kind: 'input', type: 'number' },
          choose('check', 'inputs.n > 5'),
          set('big'),
          set('small'),
          set('after-small'),
          set('join', '{{ nodes.big.output }}/{{ nodes.small.output }}'),
        ],
        edges: edges(
          'check big yes',
          'check small no',
          'n small',
          'small after-small',
          'big join',
          'small join',
        ),
      },
      { inputs: { n: '10' } },
    );
    expect(statusesOf(run)).toMatchObject({ big: 'SUCCEEDED', small: 'SKIPPED', 'after-small': 'SKIPPED' });
    expect(run.output).toBe('big/');
  });

  test('an input that looks like a template arrives as that text', async () => {
    const nodes = [{ id: 'a', kind: 'input' }, { id: 'other', kind: 'input' }, set('echo', '{{ inputs.a }}')];
    const run = await runToEnd(app, { nodes }, { inputs: { a: '{{ inputs.other }}', other: 'x' } });
    expect(run.output).toBe('{{ inputs.other }}');
  });

  test('NUL and broken Unicode in an input do no harm', async () => {
    const text = 'a\0b\ud800c';
    const nodes = [{ id: 'a', kind: 'input' }, set('echo', '{{ inputs.a }}')];
    expect(await runToEnd(app, { nodes }, { inputs: { a: text } })).toMatchObject({
      status: 'SUCCEEDED',
      output: text,
    });
    const failing = { id: 'f', kind: 'tool', tool: 'fail', args: { message: '{{ inputs.a }}' } };
    const run = await runToEnd(app, { nodes: [nodes[0], failing] }, { inputs: { a: text } });
    expect(run.error).toEqual({ code: 'failed', message: 'f: a\uFFFDb\uFFFDc' });
  });
});

describe('failure', () => {
  test('nothing new starts, waits and sleeps are withdrawn, and work in progress finishes', async () => {
    const release = tool.hold('slow');
    const id = await startRun(
      app,
      await saveWorkflow(app, {
        nodes: [
          probe('slow', 'slow'),
          ask('ask'),
          sleep('nap', '1h'),
          set('first'),
          fail('bad'),
          set('next'),
          set('join'),
        ],
        edges: edges('first bad', 'slow next', 'slow join', 'bad join'),
      }),
    );
    await runWhen(app, id, (run) => run.node.bad.status === 'FAILED' && run.waits.length === 0);
    release();
    const run = await endedRun(app, id);
    expect(run).toMatchObject({ status: 'FAILED', error: { code: 'failed', message: 'bad: bad broke' } });
    expect(statusesOf(run)).toMatchObject({
      slow: 'SUCCEEDED',
      ask: 'CANCELLED',
      nap: 'CANCELLED',
      next: 'SKIPPED',
      join: 'SKIPPED',
    });
  });

  test('with onError: continue, children run and can read the status', async () => {
    const run = await runToEnd(app, {
      nodes: [
        fail('bad', { onError: 'continue' }),
        set('next', '{{ nodes.bad.status }} {{ nodes.bad.error.code }}'),
      ],
      edges: edges('bad next'),
    });
    expect(run).toMatchObject({ status: 'SUCCEEDED', output: 'failed failed' });
  });

  test('retries stop at the first success, and each attempt is on record', async () => {
    tool.broken.add('flaky');
    const id = await startRun(
      app,
      await saveWorkflow(app, { nodes: [probe('a', 'flaky', { retries: 50, retryDelay: '20ms' })] }),
    );
    await expect.poll(() => tool.calls.length).toBeGreaterThan(1);
    tool.broken.clear();
    expect((await endedRun(app, id)).status).toBe('SUCCEEDED');
    const { run } = await app.graphql(
      `{ run(id: "${id}") { nodes { attempts failedAttempts { error { code } } } } }`,
    );
    expect(run.nodes[0].attempts).toBe(tool.calls.length);
    expect(run.nodes[0].failedAttempts).toHaveLength(tool.calls.length - 1);
  });

  test('a timeout stops the work and fails the node', async () => {
    tool.hold('stuck');
    const run = await runToEnd(app, { nodes: [probe('a', 'stuck', { timeout: '50ms' })] });
    expect(run.node.a).toMatchObject({ status: 'FAILED', error: { code: 'timeout' } });
  });

  test('an output over 4 MB is dropped, and fails only the node that reads it', async () => {
    const nodes = [
      { id: 'text', kind: 'input' },
      { id: 'big', kind: 'map', items: [1, 2, 3, 4, 5], body: body(set('', '{{ inputs.text }}')) },
      set('reader', '{{ nodes.big.output }}'),
    ];
    const run = await runToEnd(
      app,
      { nodes, edges: edges('big reader') },
      { inputs: { text: 'x'.repeat(1_000_000) } },
    );
    expect(run.node.big).toMatchObject({ status: 'SUCCEEDED', output: null });
    expect(run.node.reader.error.code).toBe('output_too_large');
  });
});

describe('cleanup', () => {
  const bracket = (middle) => ({
    nodes: [
      probe('lock', 'lock'),
      middle,
      probe('late', 'late'),
      probe('unlock', 'unlock', { undoes: 'lock' }),
      probe('undo-late', 'undo-late', { undoes: 'late' }),
      probe('report', 'report', { always: true }),
    ],
    edges: edges('lock work', 'work late', 'late unlock', 'late undo-late', 'unlock report'),
  });

  test('runs after a failure, but undoes only what started', async () => {
    expect((await runToEnd(app, bracket(fail('work')))).status).toBe('FAILED');
    expect(tool.calls).toEqual(['lock', 'unlock', 'report']);
  });

  test('runs after a cancel, and its own failure does not change the outcome', async () => {
    tool.hold('work');
    tool.broken.add('unlock');
    const id = await startRun(app, await saveWorkflow(app, bracket(probe('work', 'work'))));
    await expect.poll(() => tool.calls).toContain('work');
    await cancelRun(app, id);
    const run = await endedRun(app, id);
    expect([run.status, run.node.work.status]).toEqual(['CANCELLED', 'CANCELLED']);
    expect(tool.calls).toEqual(['lock', 'work', 'unlock', 'report']);
  });

  test('a second cancel reaches cleanup that hangs', async () => {
    const nodes = [ask('work'), ask('tidy', { always: true })];
    const id = await startRun(app, await saveWorkflow(app, { nodes, edges: edges('work tidy') }));
    for (const path of ['work', 'tidy']) {
      await runWhen(app, id, (run) => run.status === 'WAITING' && run.waits[0]?.path === path);
      await cancelRun(app, id);
    }
    expect(await endedRun(app, id)).toMatchObject({ status: 'CANCELLED', waits: [] });
  });

  test('stays skipped on a branch that was not taken', async () => {
    await runToEnd(app, {
      nodes: [choose('check', 'false'), probe('tidy', 'tidy', { always: true }), fail('bad')],
      edges: edges('check tidy yes', 'check bad no'),
    });
    expect(tool.calls).toEqual([]);
  });

  test('runs inside a subgraph that timed out', async () => {
    const workflow = await saveWorkflow(app, bracket(sleep('work', '1h')));
    const run = await runToEnd(app, {
      nodes: [{ id: 'sub', kind: 'subgraph', workflow, timeout: '1500ms' }],
    });
    expect(run.error.code).toBe('timeout');
    expect(tool.calls).toEqual(['lock', 'unlock', 'report']);
  });
});

describe('maps and subgraphs', () => {
  test('a map of five subgraphs, nested two deep, completes on one slot', async () => {
    const x = { id: 'x', kind: 'input', type: 'number' };
    const inner = await saveWorkflow(app, { nodes: [x, set('double', '{{ inputs.x | times: 2 }}')] });
    const call = (workflow, value) => ({ kind: 'subgraph', workflow, inputs: { x: value } });
    const outer = await saveWorkflow(app, { nodes: [x, { id: 'inner', ...call(inner, '{{ inputs.x }}') }] });
    const map = {
      id: 'each',
      kind: 'map',
      items: [1, 2, 3, 4, 5],
      concurrency: 5,
      body: call(outer, '{{ item }}'),
    };
    const run = await runToEnd(app, { nodes: [map] });
    expect(run.output).toEqual([2, 4, 6, 8, 10]);
    expect((await eventsOf(app, run.id)).map((event) => event.path)).toContain('each[3]/inner/double');
    const { run: detail } = await app.graphql(`{ run(id: "${run.id}") {
      items: nodesAt(path: "each", first: 2) { nodes { nodeId output hasChildren } pageInfo { hasNextPage } }
      inner: nodesAt(path: "each[3]/inner") { nodes { path output } }
    } }`);
    expect(detail.items.nodes).toEqual(
      [0, 1].map((i) => ({ nodeId: `${i}`, output: 2 * i + 2, hasChildren: true })),
    );
    expect(detail.items.pageInfo.hasNextPage).toBe(true);
    expect(detail.inner.nodes.at(-1)).toEqual({ path: 'each[3]/inner/double', output: 8 });
  });

  test('a map keeps to its concurrency, and gives results in item order', async () => {
    const releaseA = tool.hold('a');
    const releaseC = tool.hold('c');
    const map = {
      id: 'each',
      kind: 'map',
      items: ['a', 'b', 'c', 'd'],
      concurrency: 2,
      body: body(probe('', '{{ item }}')),
    };
    const id = await startRun(app, await saveWorkflow(app, { nodes: [map] }));
    await expect.poll(() => tool.calls).toEqual(['a', 'b', 'c']);
    expect((await readRun(app, id)).status).toBe('RUNNING');
    expect(tool.calls).not.toContain('d');
    releaseC();
    await expect.poll(() => tool.calls).toContain('d');
    releaseA();
    expect((await endedRun(app, id)).output).toEqual(['a', 'b', 'c', 'd']);
  });

  test('a map tolerates maxFailures, and starts no more items past it', async () => {
    const map = (maxFailures) => ({
      id: 'each',
      kind: 'map',
      items: ['a', 'b', 'c', 'd'],
      maxFailures,
      body: body(probe('', '{{ item }}')),
    });
    tool.broken.add('a').add('c');
    expect((await runToEnd(app, { nodes: [map(2)] })).output).toEqual([null, 'b', null, 'd']);
    tool.calls.length = 0;
    expect((await runToEnd(app, { nodes: [map(1)] })).error.message).toBe('each[0]: a broke');
    expect(tool.calls).toEqual(['a', 'b', 'c']);
  });

  test('a retried map repeats only the items that did not succeed', async () => {
    tool.broken.add('b');
    const map = {
      id: 'each',
      kind: 'map',
      items: ['a', 'b', 'c'],
      retries: 1,
      retryDelay: '1ms',
      body: body(probe('', '{{ item }}')),
    };
    expect((await runToEnd(app, { nodes: [map] })).status).toBe('FAILED');
    expect(tool.calls).toEqual(['a', 'b', 'b']);
  });

  test.each([
    [[], { status: 'SUCCEEDED', output: [] }],
    ['a', { error: { code: 'invalid_items' } }],
    [Array(100_001).fill(0), { error: { code: 'too_many_items' } }],
  ])('a map over an unusual value (%#)', async (list, expected) => {
    const nodes = [
      { id: 'list', kind: 'input', type: 'json' },
      { id: 'each', kind: 'map', items: '{{ inputs.list }}', body: body(set('', 1)) },
    ];
    expect(await runToEnd(app, { nodes }, { inputs: { list } })).toMatchObject(expected);
  });
});
