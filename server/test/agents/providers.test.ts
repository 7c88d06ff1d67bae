// Providers' refusals and quirks, in the words that their own docs and users' reports give.
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { contextSizeOf } from '../../src/agents/model/context-size.ts';
import { functionDefinitionOf } from '../../src/agents/model/function-definition.ts';
import { connectModel } from '../../src/agents/model/model.ts';
import { createAutomation, runOnce } from '../support/automations.ts';
import { call, chunk, MODEL_API_KEY, startModelServer } from '../support/model-server.ts';
import { runToEnd } from '../support/runs.ts';
import { startTestApp } from '../support/test-app.ts';
import { agentWorkflow, saveAgent } from './helpers.ts';

const app = await startTestApp({ pollIntervalMs: 100 });
const model = await startModelServer();
await saveAgent(app, { id: 'plain', tools: ['set'] });
afterAll(() => Promise.all([app.close(), model.close()]));
beforeEach(async () => {
  model.reset();
  await model.saveKey(app, { contextSize: 0 });
});

const ask = (fields) => runToEnd(app, agentWorkflow('plain', fields));
const RETRYING = { retries: 1, retryDelay: '1s' };
const refusal = (status, error, headers) => ({ status, body: { error }, headers });

const geminiLimit = (quotaId) => ({
  status: 429,
  body: [
    {
      error: {
        code: 429,
        message: 'You exceeded your current quota, please check your plan and billing details.',
        status: 'RESOURCE_EXHAUSTED',
        details: [
          { '@type': 'type.googleapis.com/google.rpc.QuotaFailure', violations: [{ quotaId }] },
          { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '0s' },
        ],
      },
    },
  ],
});

describe('a reply that is no answer', () => {
  test.each([
    ['', 'function_call_filter: MALFORMED_FUNCTION_CALL'],
    ['', 'other'],
    ['', 'tool_calls'],
    ['Let me look.', 'function_call_filter: MALFORMED_FUNCTION_CALL'],
    ['All is', 'MAX_TOKENS'],
  ])('%j ending with %s fails, and a retry can mend it', async (content, reason) => {
    const broken = { chunks: [chunk({ content }, reason)] };
    model.reply(broken);
    expect((await ask()).error).toMatchObject({
      code: 'model_error',
      message: expect.stringContaining(reason),
    });
    if (reason !== 'other') return;
    model.reply(broken, 'All is well.');
    expect((await ask(RETRYING)).output).toBe('All is well.');
  });

  test('silence that the model meant, and words with a finish reason of its own, are answers', async () => {
    model.reply({ chunks: [chunk({}, 'stop')] }, { chunks: [chunk({ content: 'Fine.' }, 'done')] });
    expect([(await ask()).output, (await ask()).output]).toEqual(['', 'Fine.']);
  });

  test.each([
    ['before it begins', []],
    ['halfway', [chunk({ content: 'The disk' })]],
  ])('a stream that goes silent %s is given up', async (_when, chunks) => {
    model.reply({ chunks: [...chunks, new Promise(() => {})] });
    const endpoint = {
      keyName: 'test',
      baseUrl: model.url,
      model: 'm',
      apiKey: 'k',
      fetch,
      silenceLimitMs: 300,
    };
    const request = { system: '', messages: [], tools: [], signal: new AbortController().signal };
    await expect(connectModel(endpoint).reply(request)).rejects.toThrow(/sent nothing for 300 ms/);
  });
});

describe('a passing failure', () => {
  test.each([
    ['503', refusal(503, { message: 'Overloaded.' })],
    ['429', refusal(429, { message: 'Slow down.' }, { 'retry-after': '0' })],
    ["Gemini's limit for a minute", geminiLimit('GenerateRequestsPerMinutePerProjectPerModel-FreeTier')],
    ['a 502 inside a stream', { chunks: [{ error: { code: 502, message: 'Provider returned error' } }] }],
  ])('%s repeats the one request, and no tool call', async (_name, failure) => {
    model.reply(call('set', { value: 1 }), failure, 'Done.');
    expect((await ask()).output).toBe('Done.');
    expect(model.requests).toHaveLength(3);
    expect(model.requests[2]).toEqual(model.requests[1]);
  });

  test('waits as long as Retry-After says, or fails at once when that is too long', async () => {
    const endpoint = { keyName: 'test', baseUrl: model.url, model: 'm', apiKey: 'k', fetch };
    const stop = new AbortController();
    const request = { system: '', messages: [], tools: [], signal: stop.signal };
    model.reply(
      ...['3600', '40'].map((seconds) => refusal(429, { message: 'No.' }, { 'retry-after': seconds })),
    );
    await expect(connectModel(endpoint).reply(request)).rejects.toMatchObject({ code: 'model_rate_limited' });
    const onRetry = (_failure, pauseMs) => stop.abort(Math.floor(pauseMs / 1000));
    await expect(connectModel(endpoint).reply({ ...request, onRetry })).rejects.toBe(40);
  });

  test('is given up after three more tries', async () => {
    model.otherwise(refusal(503, { message: 'Overloaded.' }));
    expect([(await ask()).error.code, model.requests.length]).toEqual(['model_error', 4]);
  });
});

test.each([
  [
    'model_quota_exceeded',
    'check your plan',
    geminiLimit('GenerateRequestsPerDayPerProjectPerModel-FreeTier'),
  ],
  ['model_quota_exceeded', 'quota', refusal(429, { code: 'insufficient_quota', message: 'No quota.' })],
  [
    'model_refused',
    '(OpenAI: violence, self-harm)',
    refusal(403, {
      code: 403,
      message: 'The model requires moderation.',
      metadata: { reasons: ['violence', 'self-harm'], flagged_input: 'kill -9', provider_name: 'OpenAI' },
    }),
  ],
  ['model_auth_failed', 'Settings', refusal(403, { message: 'Not allowed.' })],
  [
    'model_context_exceeded',
    '8192',
    refusal(400, { code: 'context_length_exceeded', message: 'At most 8192.' }),
  ],
  [
    'model_context_exceeded',
    'increasing',
    refusal(400, { type: 'exceed_context_size_error', message: 'try increasing it' }),
  ],
  [
    'model_context_exceeded',
    'Anthropic: prompt is too long',
    refusal(400, {
      message: 'Provider returned error',
      metadata: { provider_name: 'Anthropic', raw: 'prompt is too long' },
    }),
  ],
])('%s, saying "%s", is never sent again', async (code, words, failure) => {
  model.otherwise(failure);
  expect((await ask(RETRYING)).error).toEqual({ code, message: expect.stringContaining(words) });
  expect(model.requests).toHaveLength(1);
});

test.each([
  '<think>\nIs {it} well?\n</think>\n\n{"ok":true}',
  '<think></think>```json\n{"ok":true}\n```',
  'It seems so.\n</think>\n{"ok":true}',
])('reasoning is no part of the answer %j', async (content) => {
  model.reply(content);
  expect((await ask({ outputSchema: { type: 'object' } })).output).toEqual({ ok: true });
});

test.each([
  [
    '/deployments/big/chat/completions?api-version=2024-10-21',
    '/deployments/big/chat/completions?api-version=2024-10-21',
  ],
  ['/deployments/big/?api-version=2024-10-21', '/deployments/big/chat/completions?api-version=2024-10-21'],
  ['/responses?api-version=2025-04-01-preview', '/responses?api-version=2025-04-01-preview'],
])('the Azure address …%s works as pasted', async (pasted, path) => {
  await model.saveKey(app, { baseUrl: `${new URL(model.url).origin}/openai${pasted}` });
  model.reply('Hello.');
  expect((await ask()).output).toBe('Hello.');
  expect(model.headers[0]).toMatchObject({ ':path': `/openai${path}`, 'api-key': MODEL_API_KEY });
});

test.each([
  [{ type: 'object' }, {}],
  [{ properties: { tags: { type: 'array' } } }, { tags: { type: 'array', items: {} } }],
  [{ anyOf: [{ properties: { a: {} } }, { properties: { b: {} } }] }, { a: {}, b: {} }],
])('the schema %j is sent in a form that OpenAI takes', (jsonSchema, properties) => {
  expect(functionDefinitionOf({ jsonSchema }).parameters).toEqual({ type: 'object', properties });
});

describe('the context size', () => {
  const tokensIn = (messages) => countTokens(messages.map(({ content }) => content).join(' '));
  const check = async (key) =>
    (await app.graphql('mutation ($id: ID!) { testModelKey(id: $id) { error { code message } } }', key))
      .testModelKey.error;

  /** Drops the oldest messages in silence, as Ollama does. */
  const forgetful =
    (size, { countsTokens }) =>
    ({ messages }) => {
      const kept = messages.filter((_message, index) => tokensIn(messages.slice(index)) <= size);
      const word = /word is "(\w+)"/.exec(kept.map(({ content }) => content).join())?.[1] ?? 'unknown';
      const chunks = [
        chunk({ tool_calls: [{ id: 'c', function: call('confirm_connection', { word }) }] }, 'stop'),
      ];
      return { chunks: [...chunks, countsTokens && { usage: { prompt_tokens: tokensIn(kept) } }] };
    };

  test.each([true, false])(
    'the connection test finds one that is too small (usage given: %s)',
    async (countsTokens) => {
      model.otherwise(forgetful(4096, { countsTokens }));
      expect(await check(await model.saveKey(app))).toEqual({
        code: 'model_context_too_small',
        message: expect.stringContaining('OLLAMA_CONTEXT_LENGTH=16384'),
      });
      model.otherwise(forgetful(16_384, { countsTokens }));
      expect(await check(await model.saveKey(app, { contextSize: 16_384 }))).toBeNull();
      expect((await check(await model.saveKey(app, { contextSize: 32_768 }))).message).toContain('=32768');
      expect((await check(await model.saveKey(app, { contextSize: 4096 }))).message).toContain('copilot');
    },
  );

  test("Ollama's default is assumed on its port", () => {
    const at = (baseUrl, contextSize = null) => contextSizeOf({ baseUrl, contextSize });
    expect([
      at('http://gpu:11434/v1'),
      at('http://gpu:11434/v1', 32_768),
      at('https://api.example.com/v1'),
    ]).toEqual([4096, 32_768, Infinity]);
  });

  test('a turn that cannot fit is refused, and not sent', async () => {
    await model.saveKey(app, { contextSize: 2048 });
    const { error } = await ask({ prompt: 'disk '.repeat(3000) });
    expect(error).toEqual({
      code: 'model_context_exceeded',
      message: expect.stringContaining('OLLAMA_CONTEXT_LENGTH'),
    });
    expect(model.requests).toEqual([]);
  });

  test.each([4096, 0])(
    'with a size of %d, history is cut to the newest whole turns that the model takes',
    async (contextSize) => {
      await model.saveKey(app, { contextSize });
      let turn = 0;
      model.otherwise(({ messages }) =>
        tokensIn(messages) > 4096
          ? refusal(400, { message: "This model's maximum context length is 4096 tokens." })
          : `Answer ${++turn}:${' word'.repeat(1200)}`,
      );
      const id = await createAutomation(app, { workflow: agentWorkflow('plain'), context: 'GROWING' });
      for (let count = 0; count < 5; count++) expect((await runOnce(app, id)).status).toBe('SUCCEEDED');
      const answers = model.requests.at(-1).messages.filter(({ role }) => role === 'assistant');
      expect(answers.map(({ content }) => content.slice(0, 8))).toEqual(['Answer 3', 'Answer 4']);
      expect(model.requests).toHaveLength(contextSize ? 5 : 6);
    },
  );
});
