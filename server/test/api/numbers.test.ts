// The test's own JSON.parse would round what it checks, so requests and replies stay text here.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { ADMIN_TOKEN } from '../support/api-client.ts';
import { afterOccurrences, createAutomation, tool } from '../support/automations.ts';
import { startModelServer } from '../support/model-server.ts';
import { answerWait, endedRun, parkedRun, runToEnd, saveWorkflow, startRun } from '../support/runs.ts';
import { addSshServer } from '../support/sshd.ts';
import { startTestApp } from '../support/test-app.ts';

const ID = '7301234567890123457';
const DATA = `{"id":${ID},"version":1.10}`;

let app, sshd, model;
beforeAll(async () => {
  [app, model] = await Promise.all([startTestApp({ allowHosts: ['127.0.0.1'] }), startModelServer()]);
  sshd = await addSshServer(app, { name: 'box' });
  await model.saveKey(app);
  await saveWorkflow(app, {
    id: 'echo',
    nodes: [{ id: 'data', kind: 'input', type: 'json' }, tool('out', 'set', { value: '{{ inputs.data }}' })],
  });
});
afterAll(() => Promise.all([app.close(), sshd.close(), model.close()]));

const HEADERS = { authorization: `Bearer ${ADMIN_TOKEN}`, 'content-type': 'application/json' };
const bodyOf = (query, variables = '{}') => `{"query":${JSON.stringify(query)},"variables":${variables}}`;

async function post(body, { path = '/graphql', accept = 'application/json' } = {}) {
  return (await fetch(app.url + path, { method: 'POST', headers: { ...HEADERS, accept }, body })).text();
}

async function overWebSocket(body) {
  const socket = new WebSocket(`${app.url.replace('http', 'ws')}/graphql`, 'graphql-transport-ws', {
    headers: HEADERS,
  });
  onTestFinished(() => socket.close());
  await once(socket, 'open');
  socket.send('{"type":"connection_init"}');
  await once(socket, 'message');
  const reply = once(socket, 'message');
  socket.send(`{"type":"subscribe","id":"1","payload":${body}}`);
  return String(await reply);
}

describe('GraphQL', () => {
  const preview = (inputs) => `previewRun(workflowId: "echo", inputs: ${inputs}) { fields { value } }`;
  const query = `query ($inputs: JSON) { ${preview('$inputs')} }`;
  const variables = `{"inputs":{"data":${DATA}}}`;

  test.each([
    ['a variable', () => post(bodyOf(query, variables))],
    ['a literal', () => post(bodyOf(`{ ${preview(`{ data: { id: ${ID}, version: 1.10 } }`)} }`))],
    [
      'a variable in a literal',
      () => post(bodyOf(`query ($data: JSON) { ${preview('{ data: $data }')} }`, `{"data":${DATA}}`)),
    ],
    [
      'GET',
      async () =>
        (
          await fetch(`${app.url}/graphql?${new URLSearchParams({ query, variables })}`, { headers: HEADERS })
        ).text(),
    ],
    ['server-sent events', () => post(bodyOf(query, variables), { accept: 'text/event-stream' })],
    ['a WebSocket', () => overWebSocket(bodyOf(query, variables))],
  ])('keeps digits through %s', async (_name, send) => expect(await send()).toContain(`"value":${DATA}`));

  test('takes 2.0 for an Int, at any depth', async () => {
    const create = `mutation ($input: AutomationInput!) { createAutomation(commandId: "c", input: $input) { automation { maxRuns inputs } } }`;
    expect(
      await post(bodyOf(create, `{"input":{"workflowId":"echo","maxRuns":2.0,"inputs":{"data":${DATA}}}}`)),
    ).toContain(`{"maxRuns":2,"inputs":{"data":${DATA}}}`);
  });

  test("a command's receipt tells long ids apart, and an event carries them", async () => {
    const workflow = { nodes: [tool('out', 'set', { value: '{{ trigger.payload }}' })] };
    const id = await createAutomation(app, { workflow, trigger: { event: { type: 'made' } } });
    const emit = (last) =>
      post(
        bodyOf(
          `mutation { emitEvent(commandId: "one", type: "made", payload: 730123456789012345${last}) { duplicate } }`,
        ),
      );
    expect(await emit(7)).toContain('"duplicate":false');
    expect(await emit(7)).toContain('"duplicate":true');
    expect(await emit(8)).toContain('identity_conflict');
    expect((await afterOccurrences(app, id, 1)).occurrences[0].answer).toBe(ID);
  });
});

test("digits go from a script's output, through a park and a map, to a request and back", async () => {
  const received = [];
  const site = createServer((request, response) => {
    void text(request).then((body) => {
      received.push([request.headers['x-id'], body]);
      response.setHeader('content-type', 'application/json').end(body);
    });
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void site.close());
  await once(site, 'listening');
  const workflow = await saveWorkflow(
    app,
    `
    id: relay
    name: Relay
    nodes:
      - { id: print, kind: script, server: box, parse: json, retries: 1.0, env: { ID: ${ID}, V: 1.10 }, run: 'echo "[{\\"id\\":$ID,\\"version\\":$V}]"' }
      - { id: gate, kind: interrupt, approval: true, message: Go on? }
      - id: send
        kind: map
        items: "{{ nodes.print.output }}"
        body:
          kind: tool
          tool: http_request
          args: { method: POST, url: "http://127.0.0.1:${site.address().port}", headers: { x-id: "{{ item.id }}" }, body: "{{ item }}" }
      - { id: out, kind: tool, tool: set, args: { value: "{{ nodes.send.output[0].body }}" } }
    edges: [{ from: print, to: gate }, { from: gate, to: send }, { from: send, to: out }]`,
  );
  const { id, waits } = await parkedRun(app, await startRun(app, workflow));
  await answerWait(app, waits[0].id, 'RESUME');
  expect((await endedRun(app, id)).response).toBe(DATA);
  expect(received).toEqual([[ID, DATA]]);
});

test("a subgraph's inputs get a number as it was typed", async () => {
  await saveWorkflow(app, {
    id: 'child',
    nodes: [
      { id: 'version', kind: 'input' },
      { id: 'count', kind: 'input', type: 'number' },
      tool('out', 'set', { value: '{{ inputs.version }} {{ inputs.count | plus: 1 }}' }),
    ],
  });
  const parent = `{ id: parent, name: Parent, nodes: [{ id: call, kind: subgraph, workflow: child, inputs: { version: 1.10, count: ${ID} } }] }`;
  expect((await runToEnd(app, parent)).response).toBe('1.10 7301234567890123458');
});

test('a version that 0.2.0 stored rounded gets its digits back, and keeps what it stored as text', async () => {
  const nodes = (value) =>
    `[{"id":"out","kind":"tool","tool":"set","retries":2.0,"args":{"value":${value}}}]`;
  await saveWorkflow(app, `{"id":"old","name":"Old","nodes":${nodes(`[1.10,${ID}]`)}}`);
  const graph = `{"id":"old","name":"Old","nodes":${nodes(`[1.1,"${ID}"]`).replace('2.0', '2')},"edges":[]}`;
  await app.db.prisma.workflowVersion.updateMany({
    where: { workflowId: 'old' },
    data: { graph, mayBeRounded: true },
  });
  const upgraded = await startTestApp({ databaseUrl: app.databaseUrl, worker: false });
  onTestFinished(() => upgraded.close());
  expect((await endedRun(app, await startRun(upgraded, 'old'))).response).toBe(`[1.10,"${ID}"]`);
  expect(await post(bodyOf('{ workflow(id: "old") { graph } }'))).toMatch(/"retries":2[,}]/);
});

test("a model's tool call and its structured answer keep their digits", async () => {
  await app.graphql(
    `mutation { saveAgent(input: { id: "setter", name: "Setter", systemPrompt: "", tools: ["set"] }) { id } }`,
  );
  model.reply({ name: 'set', arguments: `{"value":${DATA}}` }, DATA);
  const outputSchema = { type: 'object', properties: { id: { type: 'integer' } }, required: ['id'] };
  const run = await runToEnd(app, {
    nodes: [{ id: 'ask', kind: 'agent', agent: 'setter', prompt: 'Go', outputSchema }],
  });
  expect(run.response).toBe(DATA);
  const [call, result] = model.requests.at(-1).messages.slice(-2);
  expect([call.tool_calls[0].function.arguments, result.content]).toEqual([`{"value":${DATA}}`, DATA]);
});

describe('a comparison that can never hold', () => {
  const workflowWith = (when) => ({
    id: `w-${randomUUID()}`,
    name: 'Test',
    nodes: [
      { id: 'flag', kind: 'input', type: 'boolean', default: true },
      { id: 'count', kind: 'input', type: 'number', default: 1 },
      { id: 'a', kind: 'conditional', branches: [{ label: 'full', when: 'true' }], default: 'fine' },
      tool('b', 'set', { value: when.startsWith('{%') ? when : `{{ ${when} }}` }),
    ],
    edges: [{ from: 'a', to: 'b', label: 'full' }],
  });

  test.each([
    [
      'nodes.a.status == "SUCCEEDED"',
      'is never "SUCCEEDED". It is one of: "succeeded", "failed", "skipped", "cancelled".',
    ],
    ['"success" != previous.nodes.a.status', 'is never "success"'],
    ['nodes.a.status contains "FAIL"', 'never contains'],
    ['nodes.a.status matches "^F"', 'never matches'],
    ['{% case trigger.kind %}{% when "manual", "cron" %}{% endcase %}', '"schedule"'],
    ['{% if true and (nodes.a.exitCode == "ok") %}{% endif %}', 'It is a number'],
    ['nodes.a.error.code == "TIMEOUT"', 'lower-case'],
    ['nodes.a.output == "Full"', '"full", "fine"'],
    ['inputs.flag == "yes"', 'true, false'],
    ['inputs.count == "many"', 'It is a number'],
  ])('%s is refused on saving', async (when, message) => {
    await expect(saveWorkflow(app, workflowWith(when))).rejects.toThrow(message);
  });

  test('one that can hold is saved', async () => {
    const sound =
      'nodes.a.status != nil and (nodes.a.status | upcase) == "FAILED" and inputs.flag == "true" and inputs.count == "1"';
    expect((await runToEnd(app, workflowWith(sound))).output).toBe(false);
  });

  test('does not stop a version that is already stored from running', async () => {
    const workflowId = await saveWorkflow(app, workflowWith('nodes.a.status == "succeeded"'));
    await app.db.query(
      `UPDATE workflow_version SET graph = replace(graph, 'succeeded', 'SUCCEEDED') WHERE workflow_id = $1`,
      [workflowId],
    );
    expect(await endedRun(app, await startRun(app, workflowId))).toMatchObject({
      status: 'SUCCEEDED',
      output: false,
    });
  });
});
