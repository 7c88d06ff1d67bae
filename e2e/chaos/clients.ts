import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import pLimit from 'p-limit';
import { followRun, hasEnded } from '../../server/test/support/runs.ts';
import { untilItWorks } from './patience.ts';
import { AUTOMATIONS, HOOKED, workflowsFor } from './workload.ts';

const FOLLOW_EVERY = 5;
const LEAVE_WAITING_EVERY = 7;
/** Every look for open waits reads these again, so a large trial leaves no more than a usual one. */
const LEAVE_WAITING_BELOW = 5000;
/** Spreads each share of the launches over the time around its fault. */
const SPREAD_MS = 1500;

const LAUNCH = `mutation ($commandId: ID!, $workflowId: ID!, $inputs: JSON) {
  runWorkflow(commandId: $commandId, workflowId: $workflowId, inputs: $inputs) { run { id } }
}`;
const ANSWER = `mutation ($commandId: ID!, $waitId: ID!, $value: String) {
  answerWait(commandId: $commandId, waitId: $waitId, decision: RESUME, value: $value) { duplicate }
}`;
const CANCEL = `mutation ($commandId: ID!, $runId: ID!) { cancelRun(commandId: $commandId, runId: $runId) { duplicate } }`;
const NODE = 'path status startedAt finishedAt error { code }';
const RUN = `id workflowId status inputs output error { code message } lastSeq waits { id } trigger nodes { ${NODE} }
  guarded: nodesAt(path: "guarded") { nodes { ${NODE} } }
  nodesAt(path: "each", first: 2) { nodes { ${NODE} } }`;

/** People and scripts. They know only the API, and keep a record of what it told them. */
export async function startClients({ servers }, { runs, seed, settleMs, say }) {
  const workflowIds = await fc.sample(fc.noBias(fc.constantFrom(...Object.keys(workflowsFor('', runs)))), {
    seed,
    numRuns: runs,
  });
  const limit = pLimit(50);
  const launches = [];
  const answers = new Map();
  const subscriptions = [];
  const pending = [];
  /** What the product never did, however often it was asked. */
  const stalled = [];
  const noteStall = (what) => (error) => {
    stalled.push(`${what}: ${error.message}`);
    say(stalled.at(-1));
  };
  let repeatedRequests = 0;
  let turn = 0;
  let isAnswering = true;

  const isFollowed = (index) =>
    index % FOLLOW_EVERY === 0 && !isLeftWaiting(`run-${index}`) && workflowIds[index] !== HOOKED.id;
  const nextServer = () => servers[turn++ % servers.length];
  /** A request keeps its place while it tries each server in turn. At the back of a long queue it would get few tries. */
  const persist = (send) =>
    limit(() => {
      const first = turn++;
      return untilItWorks((tries) => {
        if (tries > 0) repeatedRequests++;
        return send(servers[(first + tries) % servers.length]);
      }, settleMs);
    });
  const request = (query, variables = {}) => persist((server) => server.graphql(query, variables));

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
    const send =
      workflowIds[index] === HOOKED.id
        ? () => callHook(key)
        : async () => (await request(LAUNCH, variables)).runWorkflow.run.id;
    // Some are sent twice at once, as a client does that has given up on its first request too soon.
    const runIds = (await Promise.all(Array.from({ length: index % 10 === 0 ? 2 : 1 }, send))).filter(
      Boolean,
    );
    launches.push({ key, runIds });
    await Promise.all([
      workflowIds[index] === 'cancelled' &&
        sleep((index * 37) % 600).then(() => request(CANCEL, { commandId: randomUUID(), runId: runIds[0] })),
      isFollowed(index) && follow(runIds[0]),
    ]);
  }

  function callHook(key) {
    const headers = {
      authorization: `Bearer ${HOOKED.secret}`,
      'idempotency-key': key,
      'content-type': 'application/json',
    };
    return persist(async ({ url }) => {
      const body = JSON.stringify({ key });
      const response = await fetch(`${url}/hooks/${HOOKED.id}`, { method: 'POST', headers, body });
      const said = await response.text();
      if (!response.ok) throw new Error(said);
    });
  }

  async function follow(runId) {
    const events = [];
    // One that is still at it when the trial ends is missing from `subscriptions`, which the checker reports.
    await untilItWorks(async () => {
      if (!isAnswering) return;
      for await (const data of followRun(nextServer(), runId, events.at(-1)?.seq ?? 0))
        events.push(data.runEvents);
      subscriptions.push({ runId, events });
    }, Infinity);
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
    for (; isAnswering; await sleep(500)) await answerOpenWaits().catch(noteStall('answering'));
  })();

  async function waitUntilSettled() {
    const query = `query ($after: String) { ${paged('runs', 'statuses: [QUEUED, RUNNING, WAITING]', 'status inputs waits { id }')} }`;
    const isSettled = (run) =>
      hasEnded(run) || (run.status === 'WAITING' && run.waits.length > 0 && isLeftWaiting(run.inputs.key));
    for (const deadline = Date.now() + settleMs; Date.now() < deadline; await sleep(500)) {
      if (launches.length < runs) continue;
      const { automation } = await request(`{ automation(id: "${HOOKED.id}") { queued } }`);
      if (automation.queued === 0 && (await all(query, (data) => data.runs)).every(isSettled)) return;
    }
  }

  return {
    /** Lets this fraction of all the runs be launched. */
    allow(fraction) {
      const first = pending.length;
      const count = Math.round(runs * fraction) - first;
      for (let offset = 0; offset < count; offset++)
        pending.push(
          launch(first + offset, (offset / count) * SPREAD_MS).catch(noteStall(`run-${first + offset}`)),
        );
    },
    async finish() {
      const calmSince = new Date().toISOString();
      for (const id of Object.keys(AUTOMATIONS)) {
        await untilItWorks(async () => {
          const { automation } = await request(
            `{ automation(id: "${id}") { occurrences(first: 1) { nodes { dueAt } } } }`,
          );
          if (!(automation.occurrences.nodes[0].dueAt > calmSince)) throw new Error('It has stopped firing.');
        }, settleMs).catch(noteStall(id));
        await request(
          `mutation { pauseAutomation(commandId: "${randomUUID()}", id: "${id}") { duplicate } }`,
        );
      }
      await waitUntilSettled();
      await Promise.race([
        Promise.all(pending),
        sleep(Math.min(30_000, settleMs), undefined, { ref: false }),
      ]);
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
        stalled,
        launches,
        answers: [...answers.values()],
        subscriptions,
        expectedSubscriptions: workflowIds.filter((_, index) => isFollowed(index)).length,
        automations,
        repeatedRequests,
        runs: (
          await all(`query ($after: String) { ${paged('runs', '', RUN, 50)} }`, (data) => data.runs)
        ).map((run) => (run.workflowId === HOOKED.id ? { ...run, inputs: run.trigger.payload } : run)),
      };
    },
  };
}

export function isLeftWaiting(key) {
  const index = Number(key.split('-')[1]);
  return index % LEAVE_WAITING_EVERY === 0 && index < LEAVE_WAITING_BELOW;
}
