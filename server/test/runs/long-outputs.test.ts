import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { ADMIN_TOKEN } from '../support/api-client.ts';
import {
  afterOccurrences,
  createAutomation,
  noticesOf,
  runNow,
  runOnce,
  tool,
} from '../support/automations.ts';
import {
  answerWait,
  cancelRun,
  chain,
  edges,
  eventsOf,
  hasEnded,
  rerun,
  runToEnd,
  saveWorkflow,
  startRun,
} from '../support/runs.ts';
import { cleanEnvironment, CLI_PATH } from '../support/server-process.ts';
import { addSshServer } from '../support/sshd.ts';
import { startTestApp } from '../support/test-app.ts';
import { addProbe, ask, body, probe, set } from './fixtures.ts';

const MB = 1_000_000;
let app, sshd, probed;

beforeAll(async () => {
  app = await startTestApp();
  probed = addProbe(app);
  sshd = await addSshServer(app, { name: 'host' });
});
beforeEach(() => probed.reset());
afterEach(() => vi.restoreAllMocks());
afterAll(() => Promise.all([app.close(), sshd.close()]));

/** Outputs its id, then dots up to the length. */
const long = (id, length = MB) =>
  set(
    id,
    `{% assign t = "." %}{% for i in (1..22) %}{% assign t = t | append: t %}{% endfor %}${id}{{ t | slice: 0, ${length - id.length} }}`,
  );
const many = (count, length) => Array.from({ length: count }, (_, index) => long(`n${index}`, length));
const read = async (id, fields) => (await app.graphql(`{ run(id: "${id}") { ${fields} } }`)).run;

async function statusWhen(id, isReady = hasEnded) {
  const check = async () => {
    const run = await read(id, 'status error { code } waits { id }');
    if (!isReady(run)) throw new Error(`It is ${run.status}.`);
    return run;
  };
  return vi.waitFor(check, { timeout: 50_000, interval: 20 });
}

async function runWithoutReading(workflow) {
  const id = await startRun(app, await saveWorkflow(app, workflow));
  return { id, ...(await statusWhen(id)) };
}

/** Watches the queries from here on: the whole megabytes that they have read in all, and the most that one has sent. */
function watchDatabase() {
  const spy = vi.spyOn(app.db, 'query');
  const bytesSent = (values = []) => values.reduce((sum, value) => sum + (value?.length ?? 0), 0);
  return {
    read: () => Math.floor(JSON.stringify(spy.mock.settledResults).length / MB),
    mostSent: () => Math.max(...spy.mock.calls.map(([, values]) => bytesSent(values))) / MB,
  };
}

async function megabytesStored(runIds) {
  const [{ bytes }] = await app.db.query(
    `SELECT ((SELECT sum(octet_length(e::text)) FROM run_event e WHERE run_id = ANY($1))
       + (SELECT sum(octet_length(r::text)) FROM run r WHERE id = ANY($1)))::int AS bytes`,
    [runIds],
  );
  return bytes / MB;
}

describe('only the outputs that are read are loaded', () => {
  test('by a retry and by `previous`, and kept ones are not copied', async () => {
    const last = set(
      'last',
      '{{ nodes.n3.output | slice: 0, 3 }} {{ previous.nodes.n5.output | slice: 0, 3 }}',
    );
    const id = await createAutomation(app, {
      workflow: chain(...many(8), probe('p', 'p', { repeatable: true }), last),
      retry: { attempts: 20, delay: '1s', maxDelay: '1s' },
    });
    await runOnce(app, id);
    probed.reset();
    probed.broken.add('p');
    const database = watchDatabase();
    await runNow(app, id);
    await expect.poll(() => probed.calls.length, { timeout: 30_000 }).toBeGreaterThan(1);
    probed.reset();

    const [, { answer, runs }] = (await afterOccurrences(app, id, 2)).occurrences;
    expect([answer, database.read()]).toEqual(['n3. n5.', 2]);
    expect(await megabytesStored(runs.map((run) => run.id))).toBeLessThan(8.5);
  });

  test('by a run that goes on after a park, and none by one that is cancelled', async () => {
    const gate = ask('gate', { message: '{{ nodes.n1.output | size }}' });
    const workflowId = await saveWorkflow(
      app,
      chain(...many(4), gate, set('last', '{{ nodes.n2.output | size }}')),
    );
    const ids = [await startRun(app, workflowId), await startRun(app, workflowId)];
    const [{ waits }] = await Promise.all(
      ids.map((id) => statusWhen(id, ({ status }) => status === 'WAITING')),
    );
    const database = watchDatabase();
    await cancelRun(app, ids[1]);
    expect([(await statusWhen(ids[1])).status, database.read()]).toEqual(['CANCELLED', 0]);
    await answerWait(app, waits[0].id, 'RESUME');
    await statusWhen(ids[0]);
    expect([(await read(ids[0], 'output')).output, database.read()]).toEqual([MB, 2]);
  });

  test('and a run that a re-run borrows from lasts until that is deleted', async () => {
    probed.broken.add('p');
    const ids = [(await runWithoutReading(chain(long('a'), probe('p', 'p')))).id];
    for (let times = 0; times < 2; times++) {
      ids.push(await rerun(app, ids.at(-1), { fromFailure: true }));
      await statusWhen(ids.at(-1));
    }
    const left = () => app.db.prisma.run.count({ where: { id: { in: ids } } });
    await app.runs.delete(app.db, ids.slice(0, 2));
    const { node } = await read(ids[2], 'node(path: "a") { kept inputs output }');
    expect([await left(), node.kept, node.output.length]).toEqual([3, true, MB]);
    expect(node.inputs).toMatch(/^\{"value":"a\.{16000}/);
    await app.runs.delete(app.db, ids);
    expect(await left()).toBe(0);
  });
});

test('nodes that start together do not all make their outputs before any is written', async () => {
  const database = watchDatabase();
  expect((await runWithoutReading({ nodes: many(40) })).status).toBe('SUCCEEDED');
  expect(database.mostSent()).toBeLessThan(20);
});

describe('a long output is stored once', () => {
  test.for([
    { parse: undefined, size: 1_288_894 },
    { parse: 'lines', size: 200_000 },
    { parse: 'json', size: 200_000, run: 'echo [; seq -s ", " 200000; echo ]' },
  ])(
    "a script's, with parse: $parse, through a map and a subgraph",
    async ({ parse, size, run = 'seq 200000' }) => {
      const inner = await saveWorkflow(app, {
        nodes: [{ id: 's', kind: 'script', server: 'host', run, parse }],
      });
      const { id, output, response, node } = await runToEnd(app, {
        nodes: [
          { id: 'each', kind: 'map', items: [1], body: { kind: 'subgraph', workflow: inner } },
          set('size', '{{ nodes.each.output[0] | size }}'),
          { id: 'sink', kind: 'subgraph', workflow: inner },
        ],
        edges: edges('each size'),
      });
      expect(output).toEqual([size, node.each.output[0]]);
      expect(response.slice(-9)).toContain('200000');
      expect(await megabytesStored([id])).toBeLessThan(2 * 1.6);
    },
  );

  test('with a secret in it, beside its sealed true value', async () => {
    const run = 'seq 200000; echo "$P"';
    const nodes = [
      { id: 'p', kind: 'input', type: 'password' },
      { id: 's', kind: 'script', server: 'host', run, env: { P: '{{ inputs.p }}' } },
      set('size', '{{ nodes.s.output | size }}'),
    ];
    const { id, output, node } = await runToEnd(app, chain(...nodes), { inputs: { p: 'a long password' } });
    expect([output, node.s.output.slice(-12)]).toEqual([1_288_895 + 15, '200000\n*****']);
    expect(await megabytesStored([id])).toBeLessThan(1.6);
  });

  test('unless the log cannot hold it exactly', async () => {
    const run = 'seq 1000; printf "a\\0b"';
    const { output } = await runToEnd(app, { nodes: [{ id: 's', kind: 'script', server: 'host', run }] });
    expect(output.slice(-8)).toBe('1000\na\0b');
  });

  test('and can still ask for a notice, also when the outputs are too large to be a result', async () => {
    const asking = set('asking', { notify: { title: 'Look', body: '{{ nodes.text.output }}' } });
    const id = await createAutomation(app, {
      workflow: { nodes: [...many(3, 3 * MB), long('text', 5000), asking], edges: edges('text asking') },
    });
    const { answer, runs } = await runOnce(app, id);
    expect((await noticesOf(app, id)).map(({ title, body }) => [title, body.length])).toEqual([
      ['Look', 5000],
    ]);
    expect(answer).toContain('pass 8 MB together');
    expect(await read(runs[0].id, 'output outputTooLarge')).toEqual({ output: null, outputTooLarge: true });
  });
});

describe('a reply past 32 MB', () => {
  let id;
  beforeAll(async () => ({ id } = await runWithoutReading(chain(...many(10, 3.9 * MB)))));
  const refusal = {
    code: 'reply_too_large',
    message: expect.stringContaining('nodesAt(path: "", first: 5)'),
  };

  test('is refused before any output is loaded, on every transport', async () => {
    const query = `{ run(id: "${id}") { nodes { output } } }`;
    const database = watchDatabase();
    await expect(app.graphql(query)).rejects.toMatchObject(refusal);
    await expect(app.subscribe(query).next()).rejects.toMatchObject(refusal);
    const events = await fetch(`${app.url}/graphql`, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${ADMIN_TOKEN}`,
        'content-type': 'application/json',
        accept: 'text/event-stream',
      },
      body: JSON.stringify({ query }),
    });
    expect(await events.text()).toContain('reply_too_large');
    expect(database.read()).toBe(0);
  });

  test('can be read a page at a time, as the refusal says', async () => {
    const { nodesAt } = await read(id, 'nodesAt(path: "", first: 5) { nodes { output } }');
    expect(nodesAt.nodes.map(({ output }) => output.length)).toEqual(Array(5).fill(3.9 * MB));
  });

  test('does not stop the CLI, which reads one output at a time', async () => {
    const open = (...options) =>
      promisify(execFile)(
        process.execPath,
        [CLI_PATH, 'runs', 'open', id, '--url', app.url, '--token', ADMIN_TOKEN, ...options],
        { env: cleanEnvironment(), maxBuffer: 20 * MB },
      );
    const [all, one] = await Promise.all([open('--json'), open('--node', 'n4')]);
    expect([JSON.parse(all.stdout).nodes.length, all.stderr]).toEqual([
      10,
      expect.stringContaining('--node'),
    ]);
    expect([one.stdout.slice(0, 3), one.stdout.length]).toEqual(['n4.', 3.9 * MB + 1]);
  });

  test('is refused whatever makes it long', async () => {
    const description = 'x'.repeat(900_000);
    const workflowId = await saveWorkflow(app, { nodes: [set('a', description)] });
    const aliases = Array.from({ length: 40 }, (_, index) => `d${index}: document`).join(' ');
    await expect(app.graphql(`{ workflow(id: "${workflowId}") { ${aliases} } }`)).rejects.toMatchObject(
      refusal,
    );
  });

  test('is not loaded for a model either', async () => {
    const client = new Client({ name: 'test', version: '1' });
    const requestInit = { headers: { authorization: `Bearer ${ADMIN_TOKEN}` } };
    await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', app.url), { requestInit }));
    const database = watchDatabase();
    const { content } = await client.callTool({ name: 'get_workflow_run', arguments: { run_id: id } });
    await client.close();
    const { nodes } = JSON.parse(content[0].text);
    expect([nodes[0].output.slice(0, 3), nodes[9].output]).toEqual([
      'n0.',
      expect.stringContaining('read_run_logs'),
    ]);
    expect(database.read()).toBeLessThanOrEqual(20);
  });
});

test("an automation's small ledger is packed, and reads as any other", async () => {
  const workflowId = await saveWorkflow(
    app,
    chain(
      { id: 's', kind: 'script', server: 'host', run: 'seq 1000' },
      { id: 'each', kind: 'map', items: ['é', '\0'], body: body(set('', '{{ item }}')) },
      tool('last', 'set', { value: '{{ nodes.s.output | size }}' }),
    ),
  );
  const plainId = await startRun(app, workflowId);
  await statusWhen(plainId);
  const [{ id: packedId }] = (await runOnce(app, await createAutomation(app, { workflowId }))).runs;
  expect(await app.db.prisma.runEvent.count({ where: { runId: packedId } })).toBe(0);

  const fields = `output nodes { status attempts inputs output } nodesAt(path: "each") { nodes { path output } }
    log(path: "s") { text }`;
  const [plain, packed] = [await read(plainId, fields), await read(packedId, fields)];
  const joined = (run) => ({ ...run, log: run.log.map(({ text }) => text).join('') });
  expect(joined(packed)).toEqual(joined(plain));
  const events = await eventsOf(app, packedId);
  expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
  expect([events.at(-1).runStatus, (await read(packedId, 'lastSeq')).lastSeq]).toEqual([
    'SUCCEEDED',
    events.length,
  ]);
  const { startedAt } = await read(packedId, 'startedAt');
  expect(Math.abs(Date.parse(events[0].at) - Date.parse(startedAt))).toBeLessThan(60_000);
});
