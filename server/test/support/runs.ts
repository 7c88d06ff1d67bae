import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';

// Each helper takes anything with a `graphql` function: a test app, a server process or an API client.

const RUN_FIELDS = `id status source output response error { code message }
  nodes { nodeId status output exitCode error { code message } }
  waits { id kind path message payload }`;

/** Saves YAML text, or an object whose id, name and edges may be left out. Gives the workflow's id. */
export async function saveWorkflow(api, workflow) {
  const document =
    typeof workflow === 'string'
      ? workflow
      : JSON.stringify({ id: `w-${randomUUID().slice(0, 8)}`, name: 'Test', edges: [], ...workflow });
  const query = `mutation ($document: String!) { saveWorkflow(document: $document) { id } }`;
  return (await api.graphql(query, { document })).saveWorkflow.id;
}

/** Turns 'a b' and 'check b yes' into edges. */
export function edges(...specs) {
  return specs.map((spec) => spec.split(' ')).map(([from, to, label]) => ({ from, to, label }));
}

/** A workflow whose nodes run one after another. */
export function chain(...nodes) {
  return { nodes, edges: nodes.slice(1).map(({ id }, index) => ({ from: nodes[index].id, to: id })) };
}

export async function startRun(api, workflowId, { inputs = {}, input = null } = {}) {
  const { runWorkflow } = await api.graphql(
    `mutation ($commandId: ID!, $workflowId: ID!, $inputs: JSON, $input: String) {
      runWorkflow(commandId: $commandId, workflowId: $workflowId, inputs: $inputs, input: $input) { run { id } }
    }`,
    { commandId: randomUUID(), workflowId, inputs, input },
  );
  return runWorkflow.run.id;
}

/** The run, with its top-level nodes also under `node.<id>`. */
export async function readRun(api, id) {
  const { run } = await api.graphql(`query ($id: ID!) { run(id: $id) { ${RUN_FIELDS} } }`, { id });
  return { ...run, node: Object.fromEntries(run.nodes.map((node) => [node.nodeId, node])) };
}

export async function runWhen(api, id, isReady, timeoutMs = 50_000) {
  const deadline = Date.now() + timeoutMs;
  for (let pause = 5; ; pause = Math.min(pause * 2, 100)) {
    const run = await readRun(api, id);
    if (isReady(run)) return run;
    if (Date.now() > deadline)
      throw new Error(`The run never got there: ${JSON.stringify(run).slice(0, 2000)}`);
    await sleep(pause);
  }
}

export const hasEnded = (run) => ['SUCCEEDED', 'FAILED', 'CANCELLED'].includes(run.status);
export const endedRun = (api, id) => runWhen(api, id, hasEnded);
export const parkedRun = (api, id) => runWhen(api, id, (run) => run.status === 'WAITING' || hasEnded(run));

export async function runToEnd(api, workflow, options = {}) {
  return endedRun(api, await startRun(api, await saveWorkflow(api, workflow), options));
}

export function answerWait(api, waitId, decision, value = null) {
  return api.graphql(
    `mutation ($commandId: ID!, $waitId: ID!, $decision: WaitDecision!, $value: String) {
      answerWait(commandId: $commandId, waitId: $waitId, decision: $decision, value: $value) { duplicate }
    }`,
    { commandId: randomUUID(), waitId, decision, value },
  );
}

export function cancelRun(api, runId) {
  return api.graphql(
    `mutation ($commandId: ID!, $runId: ID!) { cancelRun(commandId: $commandId, runId: $runId) { duplicate } }`,
    { commandId: randomUUID(), runId },
  );
}

export async function rerun(api, runId, { inputs = null, fromFailure = false } = {}) {
  const data = await api.graphql(
    `mutation ($commandId: ID!, $runId: ID!, $inputs: JSON, $fromFailure: Boolean) {
      rerun(commandId: $commandId, runId: $runId, inputs: $inputs, fromFailure: $fromFailure) { run { id } }
    }`,
    { commandId: randomUUID(), runId, inputs, fromFailure },
  );
  return data.rerun.run.id;
}

export function followRun(api, runId, after = 0) {
  return api.subscribe(
    `subscription ($runId: ID!, $after: Int) {
      runEvents(runId: $runId, after: $after) {
        __typename seq at
        ... on RunStatusChanged { runStatus }
        ... on NodeStatusChanged { path nodeStatus }
        ... on LogAppended { path stream text }
      }
    }`,
    { runId, after },
  );
}

/** Every event of the run, once it has ended. */
export async function eventsOf(api, runId) {
  return (await Array.fromAsync(followRun(api, runId))).map((data) => data.runEvents);
}

export async function logOf(api, runId, { path, stream } = {}) {
  return (await eventsOf(api, runId))
    .filter(
      (event) =>
        event.text && event.path === (path ?? event.path) && event.stream === (stream ?? event.stream),
    )
    .map((event) => event.text)
    .join('');
}
