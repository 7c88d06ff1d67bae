// What the copilot adds around a model that answers at once, in a short thread and in a long one.
import { newThread } from '../../server/test/copilot/support.ts';
import { ADMIN_TOKEN } from '../../server/test/support/api-client.ts';
import { chunk, startModelServer } from '../../server/test/support/model-server.ts';
import { startTestApp } from '../../server/test/support/test-app.ts';
import { interleaved, millis, timed, whole } from './support/figures.ts';

const SIZES = [10, 10_000];
const ROUNDS = { warmUps: 3, rounds: 15 };

async function threadWithTurns(app, count) {
  const thread = await newThread(app, 'RESEARCH');
  const messages = JSON.stringify([
    { role: 'user', text: 'How full is the disk on db-1?' },
    { role: 'assistant', text: 'It is 41% full, and has not grown this week.' },
  ]);
  await app.db.query(
    `WITH turns AS (
       INSERT INTO turn (id, thread_id, position, ended, messages)
       SELECT $1 || n, $1, n, true, $3 FROM generate_series(1, $2::int) n
     ), entries AS (
       INSERT INTO thread_entry (id, thread_id, position, revision, kind, text, at)
       SELECT $1 || n || kind, $1, n, n, kind, $3, now()
       FROM generate_series(1, $2::int) n, unnest('{PERSON,COPILOT}'::entry_kind[]) kind
     )
     UPDATE thread SET revision = $2 WHERE id = $1`,
    [thread.id, count, messages],
  );
  await app.db.query('ANALYZE turn, thread_entry');
  return thread;
}

async function timeToFirstWords(thread) {
  const updates = thread.follow();
  await updates.next();
  const start = performance.now();
  await thread.send('And now?');
  let elapsed;
  for await (const { threadChanged } of updates) {
    if (threadChanged.entries.some((entry) => 'streaming' in entry)) elapsed ??= performance.now() - start;
    if (elapsed && !threadChanged.thread.busy) return elapsed;
  }
}

async function callOverMcp(app) {
  const response = await fetch(`${app.url}/mcp`, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${ADMIN_TOKEN}`,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'list_workflows' } }),
  });
  if ((await response.json()).result.isError) throw new Error('The MCP call was refused.');
}

export async function measure() {
  const app = await startTestApp();
  const model = await startModelServer();
  try {
    await model.saveKey(app);
    model.otherwise({ chunks: [chunk({ content: 'The same.' }, 'stop')] });
    const rows = [];
    for (const size of SIZES) {
      const thread = await threadWithTurns(app, size);
      const page = `{ thread(id: "${thread.id}") { entries(first: 100) { nodes { id ... on CopilotMessage { text } } } } }`;
      const { reply, open } = await interleaved(ROUNDS, {
        reply: () => timeToFirstWords(thread),
        open: () => timed(() => app.graphql(page)),
      });
      rows.push(
        { work: `Message to first words, after ${whole(size)} turns, p50`, ours: millis(reply) },
        { work: `Opening a thread of ${whole(size)} turns, p50`, ours: millis(open) },
      );
    }
    const { call } = await interleaved(ROUNDS, { call: () => timed(() => callOverMcp(app)) });
    return [...rows, { work: 'One MCP tool call, p50', ours: millis(call) }];
  } finally {
    await model.close();
    await app.close();
  }
}
