import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import pLimit from 'p-limit';
import { followRun, hasEnded } from '../../server/test/support/runs.ts';
import { untilItWorks } from './patience.ts';
import { AUTOMATIONS, WORKFLOWS } from './workload.ts';

const FOLLOW_EVERY = 5;
const LEAVE_WAITING_EVERY = 7;
/** Spreads each share of the launches over the time around its fault. */
const SPREAD_MS = 1500;
const SETTLE_MS = 300_000;

const LAUNCH = `mutation ($commandId: ID!, $workflowId: ID!, $inputs: JSON) {
  runWorkflow(commandId: $commandId, workflowId: $workflowId, inputs: $inputs) { run { id } }
}`;
const ANSWER = `mutation ($commandId: ID!, $waitId: ID!, $value: String) {
  answerWait(commandId: $commandId, waitId: $waitId, decision: RESUME, value: $value) { duplicate }
}`;
const NODE = 'path status finishedAt';
const RUN = `id workflowId status inputs output error { code message } lastSeq waits { id } nodes { ${NODE} }
  guarded: nodesAt(path: "guarded") { nodes { startedAt finishedAt } }
  nodesAt(path: "each", first: 2) { nodes { ${NODE} } }`;

/** People and scripts. They know only the API, and keep a record of what it told them. */
export async function startClients({ servers }, { runs, seed }) {
  const workflowIds = await fc.sample(fc.noBias(fc.constantFrom(...Object.keys(WORKFLOWS))), {
    seed,
    numRuns: runs,
  });
  const limit = pLimit(50);
  const launches = [];
  const answers = new Map();
  const subscriptions = [];
  const pending = [];
  let repeatedRequests = 0;
  let turn = 0;
  let isAnswering = true;

  const nextServer = () => servers[turn++ % servers.length];
  const request = (query, variables = {}) =>
    untilItWorks((tries) => {
      if (tries > 0) repeatedRequests++;
      return limit(() => nextServer().graphql(query, variables));
    });

  async function all(query, pick) {
    const nodes = [];
    for (let after = null, more = true; more;) {
      const page = pick(await request(query, { after }));
      nodes.push(...page.nodes);
      ({ endCursor: after, hasNextPage: more } = page.pageInfo);
    }
    return nodes;
  }
  const paged = (field, args, fields, size = 100) =>
    `${field}(first: ${size}, after: $after, ${args}) { nodes { ${fields} } pageInfo { hasNextPage endCursor } }`;

  async function launch(index, delayMs) {
    await sleep(delayMs);
    const key = `run-${index}`;
    const variables = { commandId: randomUUID(), workflowId: workflowIds[index], inputs: { key } };
    // Some are sent twice at once, as a client does that has given up on its first request too soon.
    const replies = await Promise.all(
      Array.from({ length: index % 10 === 0 ? 2 : 1 }, () => request(LAUNCH, variables)),
    );
    const runIds = replies.map((reply) => reply.runWorkflow.run.id);
    launches.push({ key, runIds });
    if (index % FOLLOW_EVERY === 0 && !isLeftWaiting(key)) await follow(runIds[0]);
  }

  async function follow(runId) {
    const events = [];
    await untilItWorks(async () => {
      for await (const data of followRun(nextServer(), runId, events.at(-1)?.seq ?? 0))
        events.push(data.runEvents);
    }, 600_000);
    subscriptions.push({ runId, events });
  }

  async function answerOpenWaits() {
    const waits = await all(
      `query ($after: String) { ${paged('waits', '', 'id run { id inputs }')} }`,
      (data) => data.waits,
    );
    const wanted = waits.filter(({ id, run }) => !answers.has(id) && !isLeftWaiting(run.inputs.key));
    await Promise.all(
      wanted.map(async ({ id, run }) => {
        const value = randomUUID();
        await request(ANSWER, { commandId: value, waitId: id, value });
        answers.set(id, { runId: run.id, value });
      }),
    );
  }

  const answering = (async () => {
    for (; isAnswering; await sleep(500)) await answerOpenWaits();
  })();

  async function waitUntilSettled() {
    const query = `query ($after: String) { ${paged('runs', 'statuses: [QUEUED, RUNNING, WAITING]', 'status inputs waits { id }')} }`;
    const isSettled = (run) =>
      hasEnded(run) || (run.status === 'WAITING' && run.waits.length > 0 && isLeftWaiting(run.inputs.key));
    for (const deadline = Date.now() + SETTLE_MS; Date.now() < deadline; await sleep(500)) {
      if (launches.length === runs && (await all(query, (data) => data.runs)).every(isSettled)) return;
    }
  }

  return {
    /** Lets this fraction of all the runs be launched. */
    allow(fraction) {
      const first = pending.length;
      const count = Math.round(runs * fraction) - first;
      for (let offset = 0; offset < count; offset++)
        pending.push(launch(first + offset, (offset / count) * SPREAD_MS));
    },
    async finish() {
      const calmSince = new Date().toISOString();
      for (const id of Object.keys(AUTOMATIONS)) {
        await untilItWorks(async () => {
          const { automation } = await request(
            `{ automation(id: "${id}") { occurrences(first: 1) { nodes { dueAt } } } }`,
          );
          if (!(automation.occurrences.nodes[0].dueAt > calmSince))
            throw new Error(`${id} has stopped firing`);
        });
        await request(
          `mutation { pauseAutomation(commandId: "${randomUUID()}", id: "${id}") { duplicate } }`,
        );
      }
      await waitUntilSettled();
      await Promise.race([Promise.all(pending), sleep(30_000, undefined, { ref: false })]);
      isAnswering = false;
      await answering;
      const occurrence = 'number dueAt missedTicks runs { startedAt finishedAt }';
      const automations = [];
      for (const [id, everyMs] of Object.entries(AUTOMATIONS)) {
        const query = `query ($after: String) { automation(id: "${id}") { ${paged('occurrences', '', occurrence)} } }`;
        automations.push({
          id,
          everyMs,
          occurrences: (await all(query, (data) => data.automation.occurrences)).reverse(),
        });
      }
      return {
        launches,
        answers: [...answers.values()],
        subscriptions,
        expectedSubscriptions: workflowIds.filter(
          (_, index) => index % FOLLOW_EVERY === 0 && !isLeftWaiting(`run-${index}`),
        ).length,
        automations,
        repeatedRequests,
        runs: await all(`query ($after: String) { ${paged('runs', '', RUN, 50)} }`, (data) => data.runs),
      };
    },
  };
}

export const isLeftWaiting = (key) => Number(key.split('-')[1]) % LEAVE_WAITING_EVERY === 0;
