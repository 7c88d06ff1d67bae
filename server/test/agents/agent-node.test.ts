import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { call, chunk, MODEL_API_KEY, startModelServer } from '../support/model-server.ts';
import {
  answerWait,
  cancelRun,
  endedRun,
  followRun,
  logOf,
  parkedRun,
  runToEnd,
  runWhen,
  saveWorkflow,
  startRun,
} from '../support/runs.ts';
import { startTestApp } from '../support/test-app.ts';
import { agentWorkflow, saveAgent, startSite, toolWorkflow } from './helpers.ts';

let app, model, site;

beforeAll(async () => {
  [model, site] = await Promise.all([startModelServer(), startSite()]);
  app = await startTestApp({ allowHosts: [site.host] });
  await model.saveKey(app);
  const tools = ['set', 'sleep', 'fail', 'http_request', 'host_stats', 'ask_user'];
  await saveAgent(app, { id: 'helper', systemPrompt: 'You help.', tools });
});
afterAll(() => Promise.all([app.close(), model.close(), site.close()]));
beforeEach(() => {
  model.reset();
  site.hits.length = 0;
});

const ask = (fields) => runToEnd(app, agentWorkflow('helper', fields));
const start = async (fields) => startRun(app, await saveWorkflow(app, agentWorkflow('helper', fields)));
const lastResults = () => model.requests.at(-1).messages.filter(({ role }) => role === 'tool');
const post = (body) => call('http_request', { url: site.url, method: 'POST', body });

/** Starts a run with the setting that an automation would give it. */
async function startWith(setting, workflow = agentWorkflow('helper')) {
  const request = {
    ownerId: app.admin.id,
    source: 'API',
    workflowId: await saveWorkflow(app, workflow),
    setting,
  };
  return (await app.runs.launch(app.admin, randomUUID(), request)).result;
}

describe('an agent node', () => {
  test('runs its calls, logs them, adds up its tokens and outputs the final answer', async () => {
    const usage = { prompt_tokens: 100, completion_tokens: 7 };
    model.reply(
      { content: 'Looking.', toolCalls: [call('set', { value: { a: 1 } }), call('host_stats')], usage },
      { content: 'All is well.', usage },
    );
    const run = await ask({ prompt: 'Check {{ trigger.kind }}.' });

    expect(run).toMatchObject({ status: 'SUCCEEDED', output: 'All is well.' });
    const [first] = model.requests;
    expect(first.model).toBe('test-model');
    expect(first.messages).toEqual([
      { role: 'system', content: expect.stringContaining('You help.') },
      { role: 'user', content: 'Check api.' },
    ]);
    expect(first.tools.map((tool) => tool.function.name)).toContain('http_request');
    expect(model.headers[0].authorization).toBe(`Bearer ${MODEL_API_KEY}`);
    expect(lastResults()[0].content).toBe('{"a":1}');
    expect(JSON.parse(lastResults()[1].content).memory.totalBytes).toBeGreaterThan(0);
    expect(await logOf(app, run.id)).toMatch(
      /^Looking\.\n→ set \{"value":\{"a":1\}\}\n→ host_stats \{\}\n← set \{"a":1\}\n← host_stats .*\nAll is well\.\n$/,
    );
    const query = `query ($id: ID!) { run(id: $id) { nodes { tokens { input output } } } }`;
    expect((await app.graphql(query, { id: run.id })).run.nodes[0].tokens).toEqual({
      input: 200,
      output: 14,
    });
  });

  test('streams text before the reply has ended, and can be cancelled there', async () => {
    model.reply({ chunks: [chunk({ content: 'So far' }), new Promise(() => {})] });
    const runId = await start();
    for await (const { runEvents } of followRun(app, runId)) if (runEvents.text === 'So far') break;
    await cancelRun(app, runId);
    expect((await endedRun(app, runId)).status).toBe('CANCELLED');
  });

  test('is refused a tool that it does not list, and is told about bad arguments', async () => {
    model.reply([call('send_email', { to: 'a@b.c', subject: 's', body: 'b' }), call('sleep', {})], 'Sorry.');
    expect((await ask()).status).toBe('SUCCEEDED');
    expect(lastResults().map(({ content }) => JSON.parse(content).error.code)).toEqual([
      'tool_not_allowed',
      'invalid_arguments',
    ]);
  });

  test('fails when it calls `fail`', async () => {
    model.reply(call('fail', { message: 'The backup is missing.' }));
    expect((await ask()).node.ask.error).toEqual({ code: 'failed', message: 'The backup is missing.' });
  });

  test('stops after 25 rounds', async () => {
    model.otherwise(call('set', { value: 1 }));
    expect((await ask()).error.code).toBe('too_many_rounds');
    expect(model.requests).toHaveLength(25);
  });

  test('gives the model only the start of a very long result', async () => {
    model.reply(
      {
        chunks: [chunk({ tool_calls: [{ function: call('set', { value: 'x'.repeat(150_000) }) }] }, 'stop')],
      },
      'Ok.',
    );
    await ask();
    expect(lastResults()[0].content).toBe(`${'x'.repeat(100_000)}… [50000 more characters left out]`);
  });

  test("has its own skills and the run's in its system prompt", async () => {
    const save = `mutation ($input: SkillInput!) { saveSkill(input: $input) { id } }`;
    await app.graphql(save, { input: { id: 'terse', instructions: 'Use few words.' } });
    await app.graphql(save, { input: { id: 'metric', instructions: 'Use SI units.' } });
    await saveAgent(app, { id: 'skilled', skills: ['terse'] });
    model.reply('Ok.');
    await endedRun(app, await startWith({ skills: ['metric', 'terse'] }, agentWorkflow('skilled')));
    const [{ messages, tools }] = model.requests;
    expect(messages[0].content.match(/Use [\w ]+\./g)).toEqual(['Use few words.', 'Use SI units.']);
    expect(tools).toBeUndefined();
  });

  test('sends the model no password, even one that a tool result or the trigger holds', async () => {
    const password = 'hunter2-marker-value';
    model.reply(call('http_request', { url: `${site.url}/leak` }), 'Done.');
    const run = await runToEnd(
      app,
      {
        nodes: [
          { id: 'token', kind: 'input', type: 'password' },
          {
            id: 'echo',
            kind: 'tool',
            tool: 'http_request',
            args: { url: site.url, headers: { 'x-key': '{{ inputs.token }}' } },
          },
          {
            id: 'ask',
            kind: 'agent',
            agent: 'helper',
            prompt: '{{ trigger.input }} {{ nodes.echo.output }}',
          },
        ],
        edges: [{ from: 'echo', to: 'ask' }],
      },
      { inputs: { token: password }, input: `It is ${password}` },
    );
    expect(run.status).toBe('SUCCEEDED');
    expect(site.hits[0].headers['x-key']).toBe(password);
    expect(model.requests[0].messages[1].content).toContain('It is *****');
    expect(JSON.stringify(model.requests)).not.toContain(password);
  });

  test.for(['text', 'role', 'call', 'question'])(
    'keeps the shape of its checkpoints and waits when a password is "%s"',
    async (password) => {
      const extra_content = { google: { thought_signature: `AB${password}CD` } };
      const asking = {
        index: 0,
        id: 'call_1',
        function: call('ask_user', { question: 'Go?' }),
        extra_content,
      };
      model.reply(
        [call('set', { value: `a ${password}` })],
        { chunks: [chunk({ reasoning_content: `a ${password}`, tool_calls: [asking] }, 'stop')] },
        'Done.',
      );
      const nodes = [{ id: 'pin', kind: 'input', type: 'password' }, ...agentWorkflow('helper').nodes];
      const { result: id } = await app.runs.launch(app.admin, randomUUID(), {
        ownerId: app.admin.id,
        source: 'API',
        workflowId: await saveWorkflow(app, { nodes }),
        inputs: { pin: password },
        setting: { toolApproval: 'ASK' },
      });
      const waitOf = async (kind) =>
        (await runWhen(app, id, ({ waits }) => waits[0]?.kind === kind)).waits[0];
      const approval = await waitOf('TOOL_APPROVAL');
      expect(approval.payload).toEqual({ calls: [{ name: 'set', arguments: { value: 'a *****' } }] });
      await answerWait(app, approval.id, 'RESUME');
      await answerWait(app, (await waitOf('QUESTION')).id, 'RESUME', 'Yes');

      expect(await endedRun(app, id)).toMatchObject({ error: null, output: 'Done.' });
      expect(model.requests.at(-1).messages.slice(3)).toMatchObject([
        { role: 'tool', content: 'a *****' },
        { role: 'assistant', reasoning_content: 'a *****', tool_calls: [{ id: 'call_1', extra_content }] },
        { role: 'tool', tool_call_id: 'call_1', content: 'Yes' },
      ]);
    },
  );
});

describe('outputSchema', () => {
  const outputSchema = {
    properties: { used: { type: 'number', maximum: 100 }, disk: { type: 'string', pattern: '^/dev/' } },
    required: ['used'],
  };

  test('makes the output checked JSON, after a correction if need be', async () => {
    model.reply('{"used": "lots", "disk": "sda"}', '```json\n{"used": 93, "disk": "/dev/sda"}\n```');
    expect((await ask({ outputSchema })).output).toEqual({ used: 93, disk: '/dev/sda' });
    expect(model.requests[0].messages[0].content).toContain(JSON.stringify(outputSchema));
    expect(model.requests[1].messages.at(-1).content).toMatch(/used must be number; disk must match/);
  });

  test('fails the node when the answer stays wrong', async () => {
    model.otherwise('{}');
    expect((await ask({ outputSchema })).error).toEqual({
      code: 'invalid_output',
      message: expect.stringContaining("required property 'used'"),
    });
    expect(model.requests).toHaveLength(3);
  });

  test('is itself checked on save', async () => {
    await expect(start({ outputSchema: { type: 'objekt' } })).rejects.toThrow(/outputSchema.*not a usable/s);
  });
});

describe('waits', () => {
  test('a question parks the run, and no earlier call or reply is repeated after it', async () => {
    model.reply([post('once'), call('ask_user', { question: 'Which disk?' })], 'Noted.');
    const parked = await parkedRun(app, await start());
    expect(parked.waits).toMatchObject([{ kind: 'QUESTION', path: 'ask', message: 'Which disk?' }]);
    await answerWait(app, parked.waits[0].id, 'RESUME', 'sdb');

    expect((await endedRun(app, parked.id)).output).toBe('Noted.');
    expect(lastResults()[1].content).toBe('sdb');
    expect(site.hits).toHaveLength(1);
    expect(model.requests).toHaveLength(2);
    expect((await logOf(app, parked.id)).match(/→ http_request/g)).toHaveLength(1);
  });

  test('a skipped question has an empty answer, and a rejected one fails the node for good', async () => {
    model.reply(call('ask_user', { question: 'First?' }), call('ask_user', { question: 'Second?' }));
    const { id, waits } = await parkedRun(app, await start({ retries: 2 }));
    await answerWait(app, waits[0].id, 'SKIP');
    const again = await runWhen(app, id, (run) => run.waits[0]?.message === 'Second?');
    await answerWait(app, again.waits[0].id, 'REJECT');
    expect((await endedRun(app, id)).error.code).toBe('rejected');
    expect(lastResults()[0].content).toBe('""');
    expect(model.requests).toHaveLength(2);
  });

  test('an agent can sleep', async () => {
    model.reply([call('sleep', { duration: '20ms' }), call('sleep', { duration: '20ms' })], 'Awake.');
    expect((await ask()).output).toBe('Awake.');
  });

  test('under ASK each batch waits, showing names and arguments', async () => {
    model.reply([post('one'), call('host_stats')], post('two'), 'Done.');
    const first = await parkedRun(app, await startWith({ toolApproval: 'ASK' }));
    expect(first.waits).toMatchObject([{ kind: 'TOOL_APPROVAL' }]);
    expect(first.waits[0].payload.calls).toEqual([
      { name: 'http_request', arguments: { url: site.url, method: 'POST', body: 'one' } },
      { name: 'host_stats', arguments: {} },
    ]);
    expect(site.hits).toEqual([]);

    await answerWait(app, first.waits[0].id, 'RESUME');
    const second = await runWhen(app, first.id, (run) => run.waits[0]?.payload.calls.length === 1);
    await answerWait(app, second.waits[0].id, 'REJECT');
    expect((await endedRun(app, first.id)).error.code).toBe('rejected');
    expect(site.hits.map(({ body }) => body)).toEqual(['one']);
  });

  test('under ASK a question needs no approval first', async () => {
    model.reply(call('ask_user', { question: 'Now?' }));
    expect((await parkedRun(app, await startWith({ toolApproval: 'ASK' }))).waits).toMatchObject([
      { kind: 'QUESTION' },
    ]);
  });

  test('under ASK a tool node waits only for a call with an outside effect', async () => {
    const request = (method) =>
      startWith({ toolApproval: 'ASK' }, toolWorkflow('http_request', { url: site.url, method }));
    expect((await parkedRun(app, await request('GET'))).status).toBe('SUCCEEDED');
    const parked = await parkedRun(app, await request('DELETE'));
    expect(site.hits).toHaveLength(1);
    await answerWait(app, parked.waits[0].id, 'RESUME');
    expect((await endedRun(app, parked.id)).status).toBe('SUCCEEDED');
    expect(site.hits.map(({ method }) => method)).toEqual(['GET', 'DELETE']);
  });
});

describe('a provider that', () => {
  const calling = (...deltas) => ({
    chunks: [...deltas.map((delta) => chunk({ tool_calls: [delta] })), chunk({}, 'stop')],
  });
  const halfCall = chunk({
    tool_calls: [{ index: 0, id: 'a', function: { name: 'http_request', arguments: `{"url": "` } }],
  });

  test('leaves out the index, ends with `stop` and wants its extra fields back', async () => {
    const extra_content = { google: { thought_signature: 'c2ln' } };
    const { chunks } = calling(
      { id: 'a', extra_content, function: { name: 'set', arguments: '{"value"' } },
      { function: { arguments: ': 1}' } },
      { id: 'b', function: { name: 'ask_user', arguments: '{"question": "Go on?"}' } },
    );
    model.reply(
      { chunks: [chunk({ reasoning_content: 'Hm, ' }), chunk({ reasoning_content: 'yes.' }), ...chunks] },
      'Ok.',
    );
    // Parking shows that the fields were stored, and not only kept in memory.
    const { id, waits } = await parkedRun(app, await start());
    await answerWait(app, waits[0].id, 'RESUME', 'yes');
    await endedRun(app, id);
    expect(model.requests[1].messages.slice(2)).toMatchObject([
      {
        role: 'assistant',
        reasoning_content: 'Hm, yes.',
        tool_calls: [{ id: 'a', extra_content }, { id: 'b' }],
      },
      { tool_call_id: 'a', content: '1' },
      { tool_call_id: 'b', content: 'yes' },
    ]);
  });

  test.each([
    [
      'gives every call index 0',
      [
        { index: 0, id: 'a' },
        { index: 0, id: 'b' },
      ],
    ],
    [
      'gives every call the same id',
      [
        { index: 0, id: 'a' },
        { index: 1, id: 'a' },
      ],
    ],
    ['gives calls neither index nor id', [{}, {}]],
  ])('%s', async (_name, heads) => {
    model.reply(
      calling(...heads.map((head, value) => ({ ...head, function: call('set', { value }) }))),
      'Ok.',
    );
    expect((await ask()).status).toBe('SUCCEEDED');
    expect(lastResults().map(({ content }) => content)).toEqual(['0', '1']);
  });

  test('compiles schemas into a grammar is sent no pattern or length, which are still checked', async () => {
    const agent = await saveAgent(app, { id: 'local', tools: ['emit_event', 'send_email'] });
    model.reply(call('emit_event', { type: 'two words' }), 'Ok.');
    await runToEnd(app, agentWorkflow(agent));
    expect(model.requests[0].tools[0].function.parameters.properties.type).toMatchObject({ type: 'string' });
    expect(JSON.stringify(model.requests[0].tools)).not.toMatch(/"pattern"|"maxLength"/);
    expect(lastResults()[0].content).toContain('invalid_arguments');
  });

  test('streams signed reasoning in pieces, and wants it back whole', async () => {
    const piece = (fields) => chunk({ reasoning_details: [{ type: 'reasoning.text', index: 0, ...fields }] });
    const sealed = { type: 'reasoning.encrypted', index: 0, data: 'c2VhbGVk' };
    const pieces = [
      piece({ text: 'Hm, ', signature: '' }),
      piece({ text: 'yes.' }),
      piece({ signature: 'c2ln' }),
    ];
    const { chunks } = calling({ id: 'a', function: call('set', { value: 1 }) });
    model.reply({ chunks: [...pieces, chunk({ reasoning_details: [sealed] }), ...chunks] }, 'Ok.');
    await ask();
    expect(model.requests[1].messages[2].reasoning_details).toEqual([
      { type: 'reasoning.text', index: 0, text: 'Hm, yes.', signature: 'c2ln' },
      sealed,
    ]);
  });

  describe('takes tools only through the Responses API', () => {
    const message =
      "Function tools with reasoning_effort are not supported in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.";
    const done = (item, output_index = 0) => ({ type: 'response.output_item.done', output_index, item });
    const calledSet = { type: 'function_call', id: 'fc_1', call_id: 'a', ...call('set', { value: 1 }) };

    async function askNewModel(...replies) {
      model.reply({ status: 400, error: { message } }, ...replies);
      const agent = await saveAgent(app, { id: 'modern', model: randomUUID(), tools: ['set'] });
      return runToEnd(app, agentWorkflow(agent));
    }

    test('is asked there from then on, and gets its reasoning back', async () => {
      const reasoning = { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'c2VhbGVk' };
      const completed = {
        type: 'response.completed',
        response: { usage: { input_tokens: 7, output_tokens: 2 } },
      };
      const run = await askNewModel(
        { events: [done(reasoning), done(calledSet, 1), completed] },
        call('set', { value: 2 }),
        'Done.',
      );
      expect(run).toMatchObject({ error: null, output: 'Done.' });
      expect(model.requests.map((body) => 'input' in body)).toEqual([false, true, true, true]);
      expect(model.requests[2]).toMatchObject({ store: false, tools: [{ name: 'set', strict: false }] });
      expect(model.requests[3].input).toMatchObject([
        { role: 'user', content: 'Go.' },
        reasoning,
        calledSet,
        { type: 'function_call_output', call_id: 'a', output: '1' },
        { type: 'reasoning' },
        { type: 'function_call', name: 'set', arguments: '{"value":2}' },
        { type: 'function_call_output', output: '2' },
      ]);
    });

    test.for([
      ['ends early', [], 'model_error'],
      ['is cut short', [{ type: 'response.incomplete', response: {} }], 'model_error'],
      [
        'fails',
        [{ type: 'response.failed', response: { error: { code: 'insufficient_quota', message: 'No.' } } }],
        'model_quota_exceeded',
      ],
    ])('runs nothing of a reply that %s', async ([, ending, code]) => {
      const run = await askNewModel({ events: [done(calledSet), ending].flat() });
      expect([run.error.code, await logOf(app, run.id)]).toEqual([code, '']);
    });
  });

  test('sends arguments as "", null or an object', async () => {
    const named = [
      ['host_stats', ''],
      ['host_stats', null],
      ['set', { value: 7 }],
      ['sleep', null],
    ];
    model.reply(
      calling(...named.map(([name, args], index) => ({ index, function: { name, arguments: args } }))),
      'Ok.',
    );
    await ask();
    expect(lastResults().map(({ content }) => JSON.parse(content))).toMatchObject([
      { cpus: expect.any(Number) },
      { cpus: expect.any(Number) },
      7,
      { error: { code: 'invalid_arguments' } },
    ]);
  });

  test('sends malformed arguments', async () => {
    model.reply(
      calling({ id: 'a', function: { name: 'http_request', arguments: `{"url": "${site.url}"` } }),
      'Oh.',
    );
    const run = await ask();
    expect(site.hits).toEqual([]);
    expect(await logOf(app, run.id, { stream: 'STDERR' })).toContain('not a valid JSON object');
    expect(model.requests[1].messages[2].tool_calls[0].function.arguments).toBe('{}');
  });

  test.each([
    ['drops the connection halfway through the arguments', { chunks: [halfCall], cut: true }, /failed/],
    [
      'ends the stream halfway through the arguments',
      { chunks: [halfCall] },
      /before its reply was complete/,
    ],
    [
      'runs out of output tokens',
      { chunks: [chunk({ content: 'It is' }, 'length')] },
      /cut .* short \(length\)/,
    ],
    [
      'sends an error inside a 200 stream',
      { chunks: [halfCall, { error: { message: 'Overloaded' } }] },
      /Overloaded/,
    ],
  ])('%s', async (_name, reply, message) => {
    model.reply(reply);
    expect((await ask()).error).toEqual({ code: 'model_error', message: expect.stringMatching(message) });
    expect(site.hits).toEqual([]);
    expect(model.requests).toHaveLength(1);
  });

  test('sends chunks with only `usage`, and NUL in its text', async () => {
    const usage = { prompt_tokens: 1, completion_tokens: 1 };
    model.reply({ chunks: [{ usage }, chunk({ content: 'a\0b\ud800' }, 'stop'), { choices: [], usage }] });
    expect(await ask()).toMatchObject({ status: 'SUCCEEDED', output: expect.stringMatching(/^a\uFFFDb.$/) });
  });

  test('answers 400 "API key not valid." with no code', async () => {
    model.otherwise({ status: 400, error: { message: 'API key not valid.' } });
    expect((await ask({ retries: 1 })).error.code).toBe('model_auth_failed');
  });

  test.each([
    [401, 'invalid_api_key', 'model_auth_failed', 1],
    [402, 'payment_required', 'model_quota_exceeded', 1],
    [429, 'insufficient_quota', 'model_quota_exceeded', 1],
    [429, 'rate_limit_exceeded', 'model_rate_limited', 8],
    [404, 'model_not_found', 'model_error', 2],
  ])(
    'answers %i %s gives %s after %i requests with `retries: 1`',
    async (status, code, expected, requests) => {
      model.otherwise({ status, error: { code, message: `No, ${MODEL_API_KEY}.` } });
      const { error } = await ask({ retries: 1, retryDelay: '1ms' });
      expect(error).toEqual({ code: expected, message: expect.stringContaining('No, *****.') });
      expect(model.requests).toHaveLength(requests);
    },
  );
});
