import * as fc from 'fast-check';
import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { inBatches, paceOf } from '../../src/runs/pace.ts';
import {
  answerWait,
  chain,
  endedRun,
  eventsOf,
  parkedRun,
  rerun,
  runToEnd,
  saveWorkflow,
  startRun,
} from '../support/runs.ts';
import { addSshServer } from '../support/sshd.ts';
import { startTestApp } from '../support/test-app.ts';
import { addProbe, ask, body, probe, set } from './fixtures.ts';

const app = await startTestApp();
const sshd = await addSshServer(app, { name: 'db-1', tags: ['db'] });
const tool = addProbe(app);
beforeEach(tool.reset);
afterAll(() => Promise.all([app.close(), sshd.close()]));

const { credential } = await app.vault.server('db-1');
const saveServer = (input) =>
  app.graphql('mutation ($input: ServerInput!) { saveServer(input: $input) { id } }', {
    input: { host: '127.0.0.1', port: sshd.port, hostKey: sshd.hostKey, credential, ...input },
  });
for (const n of [1, 2, 3]) {
  const tags = n === 1 ? ['web', 'canary'] : ['web'];
  await saveServer({ name: `web-${n}`, tags, vars: { port: 8080 + n }, aliases: [`web-${n}.example.com`] });
}

const input = (id, value, type = 'text') => ({ id, kind: 'input', type, default: value });
const script = (fields) => ({
  id: 'a',
  kind: 'script',
  run: 'echo $V',
  env: { V: '{{ server.name }}' },
  ...fields,
});
const map = (fields) => ({ id: 'a', kind: 'map', body: body(probe('', '{{ item }}')), ...fields });
const outcomeOf = async (node, ...inputs) => {
  const run = await runToEnd(app, chain(...inputs, node));
  return run.error ?? run.output;
};
async function previewOf(workflow, inputs = {}) {
  const query = `query ($id: ID!, $inputs: JSON) {
    previewRun(workflowId: $id, inputs: $inputs) { targets { path servers decidedAtRunTime } blockers { code } }
  }`;
  return (await app.graphql(query, { id: await saveWorkflow(app, workflow), inputs })).previewRun;
}

describe('a target', () => {
  test('takes a selector, and each server reads its own values', async () => {
    const env = {
      V: '{{ server.name }} {{ server.host }}:{{ server.vars.port }} {{ server.tags | join: "+" }}',
    };
    expect(await outcomeOf(script({ tag: 'web & !canary', env }))).toEqual({
      'web-2': 'web-2 127.0.0.1:8082 web',
      'web-3': 'web-3 127.0.0.1:8083 web',
    });
    expect(await outcomeOf(script({ server: 'web-1.example.com', env }))).toBe(
      'web-1 127.0.0.1:8081 web+canary',
    );
  });

  test('takes a list, in its own order and with each server once', async () => {
    const output = await outcomeOf(script({ servers: ['web-3', 'db-1', 'web-3.example.com'] }));
    expect(Object.entries(output)).toEqual([
      ['web-3', 'web-3'],
      ['db-1', 'db-1'],
    ]);
  });

  test('a templated list may be empty, and starts nowhere if one name is outside `withinTag`', async () => {
    const node = script({ servers: '{{ inputs.names }}', withinTag: 'web' });
    expect(await outcomeOf(node, input('names', [], 'json'))).toEqual({});
    const run = await runToEnd(app, chain(input('names', ['web-1', 'db-1'], 'json'), node));
    expect(run.error.code).toBe('server_outside_tag');
    expect((await eventsOf(app, run.id)).filter(({ path }) => path?.includes('['))).toEqual([]);
  });

  test.each([
    ['web | db', ['web-2', 'web-3']],
    ['!web-9', ['web-2', 'web-3']],
    ['db', 'no_servers'],
    ['db) | (db', 'invalid_selector'],
    ['', 'invalid_selector'],
  ])('the templated tag "%s" stays inside `withinTag`, in a script and in a map', async (tag, expected) => {
    const target = { tag: '{{ inputs.tag }}', withinTag: 'web & !canary' };
    for (const node of [script(target), map(target)]) {
      const outcome = await outcomeOf(node, input('tag', tag));
      expect(outcome.code ?? Object.values(outcome)).toEqual(expected);
    }
  });

  test.each([
    [script({ tag: '{{ trigger.input }}' }), 'A templated tag must be confined'],
    [map({ tag: '{{ trigger.input }}' }), 'A templated tag must be confined'],
    [script({ servers: ['web-1', '{{ trigger.input }}'] }), 'must be confined'],
    [script({ tag: 'web', withinTag: '{{ trigger.input }}' }), 'cannot be a template'],
    [script({ tag: 'web db' }), 'where & or | should come'],
    [map({ tag: 'web &' }), 'ends where a tag should come'],
    [script({ servers: ['web-1', 'web-9'] }), 'There is no server "web-9"'],
    [script({ server: 'web-1', tag: 'web' }), 'Give one of'],
    [script({ server: 'web-1', batches: [1] }), 'applies only with'],
    [script({ server: '{{ server.name }}', withinTag: 'web' }), '`server` exists only'],
    [script({ tag: 'web', env: { V: '{{ server.password }}' } }), '`server` has no `password`'],
    [map({ items: [1], body: body(set('', '{{ server.name }}')) }), '`server` exists only'],
    [map({ items: [1], batches: [1, '0%'] }), '`batches` must be a list of sizes'],
    [map({ items: [1], maxFailures: '120%' }), '`maxFailures` must be'],
    [map({ items: [1], concurrency: '50%' }), '`concurrency` must be a whole number'],
  ])('is refused on save (%#)', async (node, message) => {
    await expect(saveWorkflow(app, { nodes: [node] })).rejects.toThrow(message);
  });

  test('a preview follows inputs and maps, and says what only the run can tell', async () => {
    const nodes = [
      input('tag', 'canary | db'),
      script({ tag: '{{ inputs.tag }}', withinTag: 'web' }),
      script({ id: 'b', tag: '{{ nodes.a.output }}', withinTag: 'web' }),
      map({
        id: 'c',
        tag: '!canary & web',
        body: body(script({ server: '{{ server.name }}', withinTag: 'web' })),
      }),
    ];
    expect((await previewOf(chain(...nodes))).targets).toEqual([
      { path: 'a', servers: ['web-1'], decidedAtRunTime: true },
      { path: 'b', servers: [], decidedAtRunTime: true },
      { path: 'c[*]', servers: ['web-2', 'web-3'], decidedAtRunTime: false },
    ]);
    expect((await previewOf(chain(...nodes), { tag: 'db' })).blockers).toEqual([{ code: 'no_servers' }]);
  });

  test('a map that parks keeps its servers, and reads their values again', async () => {
    for (const name of ['park-1', 'park-2']) await saveServer({ name, tags: ['park'], vars: { n: 1 } });
    const child = await saveWorkflow(app, chain(input('n', ''), ask('go'), set('n2', '{{ inputs.n }}')));
    const each = {
      kind: 'subgraph',
      workflow: child,
      inputs: { n: '{{ server.name }}={{ server.vars.n }}' },
    };
    const id = await startRun(app, await saveWorkflow(app, { nodes: [map({ tag: 'park', body: each })] }));
    const first = await parkedRun(app, id);
    await expect.poll(() => app.runs.inProgress()).toEqual([]);
    await saveServer({ name: 'park-0', tags: ['park'] });
    await saveServer({ name: 'park-2', vars: { n: 2 } });
    await answerWait(app, first.waits[0].id, 'RESUME');
    await expect.poll(async () => (await parkedRun(app, id)).waits[0]?.path).toBe('a[park-2]/go');
    await answerWait(app, (await parkedRun(app, id)).waits[0].id, 'RESUME');
    expect((await endedRun(app, id)).output).toEqual(['park-1=1', 'park-2=2']);
  });

  test("an approval does not outlast a change to a server's variables that are read after it", async () => {
    await saveServer({ name: 'vars-1', vars: { code: 1 } });
    const node = script({ server: 'vars-1', run: 'exit $V', env: { V: '{{ server.vars.code }}' } });
    const id = await startRun(app, await saveWorkflow(app, chain(ask('ok', { approval: true }), node)));
    await answerWait(app, (await parkedRun(app, id)).waits[0].id, 'RESUME');
    await endedRun(app, id);
    const query = `{ previewRerun(runId: "${id}", fromFailure: true) { earlierAnswers { askedAgainBecause } } }`;
    const reason = async () => (await app.graphql(query)).previewRerun.earlierAnswers[0].askedAgainBecause;
    expect(await reason()).toBeNull();
    await saveServer({ name: 'vars-1', vars: { code: 0 } });
    expect(await reason()).toContain('the variables and tags of "vars-1"');
  });
});

describe('rolling', () => {
  const items = Array.from({ length: 10 }, (_, index) => index);

  /** The keys that started together, with none of them ending in between. */
  async function wavesOf({ id }) {
    const waves = [[]];
    for (const { path, nodeStatus } of await eventsOf(app, id)) {
      if (!path?.startsWith('a[') || !nodeStatus) continue;
      if (nodeStatus === 'RUNNING') waves.at(-1).push(path.slice(2, -1));
      else if (waves.at(-1).length > 0) waves.push([]);
    }
    return waves.map((wave) => wave.join(' ')).filter(Boolean);
  }

  test('each batch ends before the next starts, and the last size repeats', async () => {
    const mapped = await runToEnd(app, { nodes: [map({ items, batches: [1, '40%'] })] });
    expect(await wavesOf(mapped)).toEqual(['0', '1 2 3 4', '5 6 7 8', '9']);
    const tagged = await runToEnd(app, { nodes: [script({ tag: 'web | db', batches: [1, 3] })] });
    expect(await wavesOf(tagged)).toEqual(['db-1', 'web-1 web-2 web-3']);
  });

  test('one slow item holds the next batch back', async () => {
    const release = tool.hold('1');
    const id = await startRun(
      app,
      await saveWorkflow(app, { nodes: [map({ items, batches: 3, concurrency: 2 })] }),
    );
    await expect.poll(async () => (await app.runs.node(id, 'a[2]')).status).toBe('SUCCEEDED');
    release();
    await endedRun(app, id);
    const events = (await eventsOf(app, id)).map(({ path, nodeStatus }) => `${path} ${nodeStatus}`);
    expect(events.indexOf('a[3] RUNNING')).toBeGreaterThan(events.indexOf('a[1] SUCCEEDED'));
  });

  test('the settings come from inputs, and a re-run with others keeps what is done and starts small', async () => {
    const node = map({ items, batches: '{{ inputs.batches }}', maxFailures: '{{ inputs.most }}' });
    for (const name of ['1', '2', '3']) tool.broken.add(name);
    const run = await runToEnd(app, chain(input('batches', '1, 2'), input('most', '25%'), node));
    expect([run.status, await wavesOf(run)]).toEqual(['FAILED', ['0', '1 2', '3 4']]);

    tool.reset();
    const again = await endedRun(
      app,
      await rerun(app, run.id, { fromFailure: true, inputs: { batches: '[1, "50 %"]' } }),
    );
    expect([again.status, await wavesOf(again)]).toEqual(['SUCCEEDED', ['1', '2 3 5 6 7', '8 9']]);
  });

  test('a setting that cannot be read blocks the preview, and fails the node before anything starts', async () => {
    const workflow = chain(input('n', 'many'), map({ items, concurrency: '{{ inputs.n }}' }));
    expect((await previewOf(workflow)).blockers).toEqual([{ code: 'invalid_pace' }]);
    expect((await runToEnd(app, workflow)).error.message).toContain('a whole number from 1, not "many"');
    expect(tool.calls).toEqual([]);
  });

  test('batches hold every item once and in order, and no share is exceeded', async () => {
    const size = fc.oneof(
      fc.integer({ min: 1, max: 50 }),
      fc.integer({ min: 1, max: 100 }).map((n) => `${n}%`),
    );
    await fc.assert(
      fc.property(fc.nat(300), fc.array(size, { minLength: 1 }), fc.nat(100), (count, batches, percent) => {
        const all = Array.from({ length: count }, (_, index) => index);
        const pace = paceOf({ batches, maxFailures: `${percent}%` }, count, 1);
        const made = [...inBatches(all, pace.batches)];
        expect(made.flat()).toEqual(all);
        expect(pace.maxFailures).toBe(Number(BigInt(count * percent) / 100n));
        for (const [nth, { length }] of made.slice(0, -1).entries()) {
          const wanted = batches[nth] ?? batches.at(-1);
          const share = Math.max(1, Number(BigInt(count * parseInt(wanted)) / 100n));
          expect(length).toBe(typeof wanted === 'number' ? wanted : share);
        }
      }),
      { seed: 18 },
    );
  });
});

test('within some vaults, the servers and credentials of the others are not there', async () => {
  await saveServer({ vault: 'lab', name: 'lab-1', tags: ['lab'] });
  const lab = app.vault.within(['lab']);
  expect((await lab.serversTagged('!nothing')).map(({ name }) => name)).toEqual(['lab-1']);
  for (const names of [['web-1'], ['default/web-1'], ['lab-1', credential]])
    await expect(lab.target(...names)).rejects.toMatchObject({ code: 'not_found' });
});
