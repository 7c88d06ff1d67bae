import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { apiClient } from '../support/api-client.ts';
import { call, chunk } from '../support/model-server.ts';
import { saveWorkflow } from '../support/runs.ts';
import { endLeases } from '../support/postgres.ts';
import { startServerProcess } from '../support/server-process.ts';
import { startTestApp } from '../support/test-app.ts';
import { newThread, refusedWith, resultsIn, setNode, threadAt, useCopilot } from './support.ts';
import { SYSTEM_ACTOR } from '../../src/access/actor.ts';

const world = useCopilot();
const runHello = call('run_workflow', { workflow_id: 'hello' });
const hello = { id: 'hello', nodes: [setNode('a', 'hi')] };
const toolChunk = (name, args, extra = {}) =>
  chunk({ tool_calls: [{ id: 'c1', function: { name, arguments: args }, ...extra }] });

beforeAll(() => saveWorkflow(world.app, hello));

/** A reply that stops after its first words until it is released. */
function heldReply(start, ...rest) {
  const { promise, resolve } = Promise.withResolvers();
  onTestFinished(() => resolve());
  return { chunks: [chunk({ content: start }), promise, ...rest, chunk({}, 'stop')], release: resolve };
}

async function nextUpdate(updates, isWanted) {
  for (;;) {
    const { threadChanged } = (await updates.next()).value;
    if (isWanted(threadChanged)) return threadChanged;
  }
}

describe('streaming', () => {
  test('a reader who arrives mid-reply, on another server with no notifications, loses nothing', async () => {
    const thread = await world.thread();
    const reply = heldReply('Half of ', chunk({ content: 'the answer.' }));
    world.model.reply(reply);
    expect((await thread.send('Tell me.')).sendMessage.thread.busy).toBe(true);
    const live = thread.follow(0);
    const half = await nextUpdate(live, ({ entries }) => entries.at(-1)?.streaming);
    expect(half.entries.at(-1).text).toBe('Half of ');
    await live.return();

    const other = await startTestApp({
      databaseUrl: world.app.databaseUrl,
      worker: false,
      notifications: false,
      pollIntervalMs: 50,
    });
    onTestFinished(() => other.close());
    const elsewhere = threadAt(apiClient(other.url, thread.api.token), thread.id);
    expect(await elsewhere.read()).toMatchObject({ busy: true, title: 'Tell me.', replies: ['Half of '] });
    reply.release();
    await thread.when(({ busy }) => !busy);
    const resumed = elsewhere.follow(half.revision);
    const rest = await nextUpdate(resumed, () => true);
    expect(rest.entries).toEqual([
      { id: half.entries.at(-1).id, text: 'Half of the answer.', streaming: false },
    ]);
    await resumed.return();
  });

  test('a repeated command sends one message, and a busy thread refuses another', async () => {
    const thread = await world.thread();
    world.model.reply(heldReply('Wait'));
    const receipts = await Promise.all([1, 2, 3].map(() => thread.send('Once.', 'same')));
    expect(receipts.filter(({ sendMessage }) => !sendMessage.duplicate)).toHaveLength(1);
    await refusedWith(thread.send('Twice.'), 'thread_busy');
    await thread.when(({ replies }) => replies.length > 0);
    expect(world.model.requests).toHaveLength(1);
    await thread.stop();
  });

  test('stopping keeps what was written, runs nothing more, and leaves the thread usable', async () => {
    const thread = await world.thread('EXECUTION');
    const reply = heldReply('I will run', toolChunk('run_workflow', '{"workflow_id":"hello"}'));
    world.model.reply(call('list_workflows'), reply, 'Hello again.');
    await thread.send('Run hello.');
    await thread.when(({ replies }) => replies.length > 0);
    expect((await thread.stop()).stopTurn.busy).toBe(false);
    reply.release();

    const state = await thread.say('Never mind.');
    expect(state.replies).toEqual(['I will run', 'Hello again.']);
    expect(state.entries.some(({ streaming }) => streaming)).toBe(false);
    expect(world.model.requests.at(-1).messages.at(-2).content).toBe('I will run');
    expect(await world.runsOf(thread.api)).toEqual([]);
  });

  test('history is trimmed by whole turns', async () => {
    const thread = await world.thread();
    world.model.otherwise(({ messages }) =>
      messages.at(-1).role === 'tool' ? 'Read.' : call('list_workflows'),
    );
    for (const name of ['first', 'second', 'third']) await thread.say(`${name} ${'word '.repeat(19_000)}`);
    expect((await thread.say('fourth')).notes).toEqual([]);
    const { messages } = world.model.requests.at(-2);
    const turn = ['user', 'assistant', 'tool', 'assistant'];
    expect(messages.map(({ role }) => role)).toEqual(['system', ...turn, ...turn, 'user']);
    expect(messages[1].content).toBe(`second ${'word '.repeat(19_000).trim()}`);
  });

  test('bad messages are refused, and odd ones survive', async () => {
    const thread = await world.thread();
    await refusedWith(thread.send(' \n'), 'invalid_input');
    await refusedWith(thread.send('x'.repeat(100_001)), 'invalid_input');
    await refusedWith(
      (await world.thread('RESEARCH', await world.person({ ownKey: false }))).send('Hi.'),
      'no_model_key',
    );
    const odd = ['read_workflow', 'preview_workflow'].map((name) => call(name, { workflow_id: 'a\0b' }));
    world.model.reply(odd, { chunks: [chunk({ content: 'a\0b\ud800' }, 'stop')] });
    expect(await thread.say('nul \0 here')).toMatchObject({ replies: ['a\uFFFDb\uFFFD'], notes: [] });
  });
});

describe('providers', () => {
  test('a call with no index that ends with stop runs, and its extra fields go back in later turns too', async () => {
    const thread = await world.thread();
    const extra_content = { google: { thought_signature: 'sig' } };
    const quirky = [
      chunk({ reasoning_content: 'hm' }),
      toolChunk('list_workflows', '', { extra_content }),
      chunk({}, 'stop'),
    ];
    world.model.reply(
      { chunks: [...quirky, { usage: { prompt_tokens: 1, completion_tokens: 1 } }] },
      'One.',
      'Two.',
    );
    await thread.say();
    expect(await thread.say()).toMatchObject({ refusals: [], replies: ['One.', 'Two.'] });
    expect(world.model.requests.at(-1).messages[2]).toMatchObject({
      reasoning_content: 'hm',
      tool_calls: [{ extra_content }],
    });
  });

  test('arguments may be null or an object, and are then validated', async () => {
    const thread = await world.thread();
    const replies = [null, { workflow_id: 'hello' }].map((args) => ({
      chunks: [toolChunk('read_workflow', args), chunk({}, 'tool_calls')],
    }));
    world.model.reply(...replies, 'Done.');
    expect((await thread.say()).refusals).toEqual(['invalid_arguments']);
    expect(resultsIn(world.model.requests.at(-1))[1].version).toBe(1);
  });

  const halfCall = toolChunk('run_workflow', '{"workflow_id":"hel');
  test.each([
    ['malformed arguments', [{ chunks: [halfCall, chunk({}, 'tool_calls')] }, 'Sorry.']],
    ['a stream that closes inside the arguments', [{ chunks: [halfCall], cut: true }]],
    [
      'an error inside a 200 stream',
      [{ chunks: [chunk({ content: 'So' }), { error: { message: 'Overloaded' } }] }],
    ],
    ['a refused key', [{ status: 401, error: { message: 'Bad key' } }]],
    ['an empty reply', [{ chunks: [chunk({}, 'stop')] }]],
  ])('%s runs nothing, shows an error and leaves the thread usable', async (_name, replies) => {
    const thread = await world.thread('EXECUTION');
    world.model.reply(...replies);
    const errors = (await thread.say()).entries.flatMap(({ error }) => error?.code ?? []);
    expect(errors).toEqual([expect.stringMatching(/^(model_|invalid_arguments)/)]);
    expect(await world.runsOf(thread.api)).toEqual([]);
    world.model.reply('Back.');
    expect((await thread.say()).replies.at(-1)).toBe('Back.');
  });
});

describe('privacy and retention', () => {
  test("not even an admin can read, follow or touch another person's thread", async () => {
    const { id } = await world.thread();
    const admin = await world.person({ role: 'admin' });
    const intruder = threadAt(admin, id);
    expect(await admin.graphql(`{ thread(id: "${id}") { id } threads { nodes { id } } }`)).toEqual({
      thread: null,
      threads: { nodes: [] },
    });
    await expect(intruder.follow(0).next()).rejects.toSatisfy((error) =>
      /no thread/.test(error.message ?? error[0].message),
    );
    await refusedWith(intruder.send('Hello.'), 'not_found');
    await refusedWith(intruder.setMode('GENERATION'), 'not_found');
    await refusedWith(intruder.stop(), 'not_found');
    await refusedWith(
      admin.graphql(`mutation { renameThread(threadId: "${id}", title: "x") { id } }`),
      'not_found',
    );
    await refusedWith(admin.graphql(`mutation { deleteThread(threadId: "${id}") }`), 'not_found');
  });

  test('threads and entries are paged, the most recently active first', async () => {
    const person = await world.person();
    const [old, middle, newest] = [await newThread(person), await newThread(person), await newThread(person)];
    world.model.reply('Hello.');
    await old.say('Hi.');
    const page = async (field, after) => {
      const paged = `first: 1, after: ${JSON.stringify(after)}) { nodes { id } pageInfo { hasNextPage endCursor } }`;
      if (field === 'threads') return (await person.graphql(`{ threads(${paged} }`)).threads;
      return (await person.graphql(`{ thread(id: "${old.id}") { entries(${paged} } }`)).thread.entries;
    };
    const all = async (field, after = null) => {
      const { nodes, pageInfo } = await page(field, after);
      return [nodes[0].id, ...(pageInfo.hasNextPage ? await all(field, pageInfo.endCursor) : [])];
    };
    expect(await all('threads')).toEqual([old.id, newest.id, middle.id]);
    expect(new Set(await all('entries')).size).toBe(2);
  });

  test('retention deletes threads that have been idle for the whole period', async () => {
    const person = await world.person();
    await newThread(person);
    world.advanceClock(3 * 24 * 3600_000);
    const recent = await newThread(person);
    await world.app.access.setRetention(SYSTEM_ACTOR, 2);
    const ids = async () => (await person.graphql('{ threads { nodes { id } } }')).threads.nodes;
    await expect.poll(ids).toEqual([{ id: recent.id }]);
  });
});

describe('workers', () => {
  /** A thread whose turn is held, half-way through a reply, by a worker in a process of its own. */
  async function turnOnOtherWorker(...replies) {
    const app = await startTestApp({ worker: false });
    const worker = await startServerProcess({ command: 'worker', databaseUrl: app.databaseUrl });
    onTestFinished(async () => {
      await worker.close();
      await app.close();
    });
    await world.model.saveKey(app);
    await saveWorkflow(app, hello);
    const thread = await newThread(app, 'EXECUTION');
    world.model.reply(...replies);
    await thread.send('Run hello.');
    await thread.when((state) => state.replies.length > 0);

    async function takeOver() {
      await endLeases(app);
      app.startWorker();
      await expect.poll(async () => (await thread.read()).busy).toBe(false);
      return thread.read();
    }
    return { app, worker, thread, takeOver };
  }

  test('one killed mid-turn leaves the thread usable and launches nothing twice', async () => {
    const { app, worker, thread, takeOver } = await turnOnOtherWorker(
      runHello,
      heldReply('It has st'),
      runHello,
      'It was started already.',
    );
    await worker.kill('SIGKILL');
    expect(await takeOver()).toMatchObject({
      replies: ['It has st', 'It was started already.'],
      refusals: ['confirmation_required'],
    });
    expect(await app.db.prisma.run.count()).toBe(1);

    world.model.reply('Still here.');
    expect((await thread.say()).replies.at(-1)).toBe('Still here.');
  });

  test('one that is told to stop does not wait for the model, and hands its turn over', async () => {
    const { worker, takeOver } = await turnOnOtherWorker(heldReply('Let me'), 'Finished elsewhere.');
    expect(await worker.kill('SIGTERM')).toBe(0);
    expect((await takeOver()).replies).toEqual(['Let me', 'Finished elsewhere.']);
  });
});
