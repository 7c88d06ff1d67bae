import { randomUUID } from 'node:crypto';
import { afterAll, beforeAll, beforeEach, expect } from 'vitest';
import { startModelServer } from '../support/model-server.ts';
import { addSshServer } from '../support/sshd.ts';
import { startTestApp } from '../support/test-app.ts';
import { shiftedClock } from '../support/clock.ts';

const THREAD_FIELDS = `id title mode busy revision
  pendingProposal {
    id diff status fixesRunId affectedAutomations { id } brokenAutomations { id message }
    changes { kind id isNew secretUses { source destination } }
  }
  pendingOffer { id summary source servers }
  pendingIntent { id expiresAt preview { fields { id type value missing destinations } derived { name } } }
  entries(first: 500) { nodes {
    type: __typename
    ... on PersonMessage { text }
    ... on CopilotMessage { text streaming }
    ... on ToolActivity { tool summary running error { code message } }
    ... on ThreadNote { text error { code message } }
    ... on PreviewCard { preview { ready inputs } }
    ... on ProposalCard { proposal { id status } }
    ... on RunCard { run { id status source } }
    ... on HistoryCard { runs { id } }
  } }`;

/** One app, scripted model and movable clock for a whole file. With `ssh`, also a real server named web-1. */
export function useCopilot({ ssh = false } = {}) {
  let offsetMs = 0;
  const world = {
    app: undefined,
    model: undefined,
    sshd: undefined,
    advanceClock: (ms) => void (offsetMs += ms),
    /** A new person, by default an operator with a key of their own. */
    async person({ role = 'operator', ownKey = true, mode = 'EXECUTION' } = {}) {
      const person = await world.app.as(role, { mode });
      if (ownKey) await world.model.saveKey(person);
      return person;
    },
    thread: async (mode, person) => newThread(person ?? (await world.person()), mode),
    runsOf: (person) =>
      world.app.db.prisma.run.findMany({ where: { ownerId: person.actor.id }, orderBy: { id: 'asc' } }),
  };
  beforeAll(async () => {
    const clock = shiftedClock(() => offsetMs);
    world.app = await startTestApp({ clock, allowHosts: ['127.0.0.1'] });
    world.model = await startModelServer();
    if (ssh) world.sshd = await addSshServer(world.app, { name: 'web-1' });
  });
  beforeEach(() => world.model.reset());
  afterAll(async () => {
    await world.model?.close();
    await world.app?.close();
    await world.sshd?.close();
  });
  return world;
}

export async function newThread(api, mode) {
  const { createThread } = await api.graphql(
    `mutation ($commandId: ID!, $mode: ThreadMode) { createThread(commandId: $commandId, mode: $mode) { thread { id } } }`,
    { commandId: randomUUID(), mode },
  );
  return threadAt(api, createThread.thread.id);
}

export function threadAt(api, id) {
  const thread = {
    id,
    api,
    /** The thread, with its entries oldest first and sorted into the kinds that tests ask about. */
    async read() {
      const data = await api.graphql(`query ($id: ID!) { thread(id: $id) { ${THREAD_FIELDS} } }`, { id });
      const entries = data.thread.entries.nodes.toReversed();
      const ofType = (type) => entries.filter((entry) => entry.type === type);
      return {
        ...data.thread,
        entries,
        calls: ofType('ToolActivity'),
        refusals: ofType('ToolActivity').flatMap(({ error }) => error?.code ?? []),
        replies: ofType('CopilotMessage').map(({ text }) => text),
        notes: ofType('ThreadNote'),
        runs: ofType('RunCard').map(({ run }) => run),
      };
    },
    async when(isReady) {
      let state;
      await expect.poll(async () => Boolean(isReady((state = await thread.read())))).toBe(true);
      return state;
    },
    send: (text, commandId = randomUUID()) =>
      api.graphql(
        `mutation ($commandId: ID!, $id: ID!, $text: String!) {
          sendMessage(commandId: $commandId, threadId: $id, text: $text) { duplicate thread { busy } }
        }`,
        { commandId, id, text },
      ),
    /** Sends a message and waits for the end of its turn. */
    async say(text = 'Go on.') {
      await thread.send(text);
      return thread.when(({ busy }) => !busy);
    },
    setMode: (mode) =>
      api.graphql(
        `mutation ($id: ID!, $mode: ThreadMode!) { setThreadMode(threadId: $id, mode: $mode) { mode } }`,
        {
          id,
          mode,
        },
      ),
    stop: () => api.graphql(`mutation ($id: ID!) { stopTurn(threadId: $id) { busy } }`, { id }),
    follow: (after = null) =>
      api.subscribe(
        `subscription ($id: ID!, $after: Int) {
          threadChanged(threadId: $id, after: $after) {
            revision thread { busy }
            entries { id ... on PersonMessage { text } ... on CopilotMessage { text streaming } }
          }
        }`,
        { id, after },
      ),
  };
  return thread;
}

export function applyProposal(api, proposalId, { rerun = false, commandId = randomUUID() } = {}) {
  return api.graphql(
    `mutation ($commandId: ID!, $proposalId: ID!, $rerun: Boolean) {
      applyProposal(commandId: $commandId, proposalId: $proposalId, rerun: $rerun) { duplicate }
    }`,
    { commandId, proposalId, rerun },
  );
}

export function acceptOffer(api, offerId, commandId = randomUUID()) {
  return api.graphql(
    'mutation ($commandId: ID!, $offerId: ID!) { acceptOffer(commandId: $commandId, offerId: $offerId) { duplicate } }',
    { commandId, offerId },
  );
}

export async function submitIntent(api, intentId, inputs, commandId = randomUUID()) {
  const data = await api.graphql(
    `mutation ($commandId: ID!, $intentId: ID!, $inputs: JSON!) {
      submitRunIntent(commandId: $commandId, intentId: $intentId, inputs: $inputs) { duplicate run { id } }
    }`,
    { commandId, intentId, inputs },
  );
  return data.submitRunIntent;
}

export function saveScript(api, id, source) {
  return api.graphql(`mutation ($input: ScriptInput!) { saveScript(input: $input) { version } }`, {
    input: { id, source },
  });
}

export function setQuotas(api, { launches = 25, sharedKeyTurns = 100 } = {}) {
  return api.graphql(
    `mutation { setQuotas(launches: ${launches}, sharedKeyTurns: ${sharedKeyTurns}) { __typename } }`,
  );
}

export const setNode = (id, value) => ({ id, kind: 'tool', tool: 'set', args: { value } });

export const refusedWith = (promise, code) => expect(promise).rejects.toMatchObject({ code });

export const offeredIn = (request) => request.tools.map((tool) => tool.function.name);

/** What the tools answered in a request, parsed where it is JSON. */
export const resultsIn = (request) =>
  request.messages
    .filter(({ role }) => role === 'tool')
    .map(({ content }) => (/^[[{]/.test(content) ? JSON.parse(content) : content));

/** The names of the tables that hold this text anywhere. */
export async function tablesHolding(app, text) {
  const { rows } = await app.db.pool.query(
    `SELECT format('%I.%I', schemaname, tablename) AS name FROM pg_tables WHERE schemaname IN ('public', 'pgboss')`,
  );
  const holding = [];
  for (const { name } of rows) {
    const found = await app.db.pool.query(`SELECT 1 FROM ${name} t WHERE strpos(t::text, $1) > 0 LIMIT 1`, [
      text,
    ]);
    if (found.rowCount > 0) holding.push(name);
  }
  return holding;
}
