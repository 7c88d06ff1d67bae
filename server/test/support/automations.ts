import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { answerWait, hasEnded, saveWorkflow } from './runs.ts';

// Each helper takes anything with a `graphql` function, as those in runs.ts do.

const OCCURRENCE_FIELDS = `id number status revision dueAt missedTicks merged prompt payload answer attempts startedAt
  error { code message } runs { id status source output waits { id kind } }`;
const AUTOMATION_FIELDS = `id title folder state revision cadence nextRunAt busy waiting retryAt queued unseenCount
  occurrences(first: 100) { nodes { ${OCCURRENCE_FIELDS} } } suppressions { nodes { reason detail } }`;

export { movableClock } from './clock.ts';

export const tool = (id, name, args = {}) => ({ id, kind: 'tool', tool: name, args });
export const QUICK = { nodes: [tool('done', 'set', { value: 'done' })] };
/** A run that lasts until `finish` is called. */
export const SLOW = { nodes: [{ id: 'gate', kind: 'interrupt', approval: true, message: 'Go on?' }] };

/** `workflow` is saved first, as by `saveWorkflow`. Gives the automation's id. */
export async function createAutomation(api, { workflow, ...input }, commandId = randomUUID()) {
  const data = await api.graphql(
    `mutation ($commandId: ID!, $input: AutomationInput!) {
      createAutomation(commandId: $commandId, input: $input) { automation { id } }
    }`,
    { commandId, input: workflow ? { workflowId: await saveWorkflow(api, workflow), ...input } : input },
  );
  return data.createAutomation.automation.id;
}

export function revise(api, id, input, expectedRevision = null) {
  return api.graphql(
    `mutation ($commandId: ID!, $id: ID!, $input: AutomationInput!, $expectedRevision: Int) {
      reviseAutomation(commandId: $commandId, id: $id, input: $input, expectedRevision: $expectedRevision) { duplicate }
    }`,
    { commandId: randomUUID(), id, input, expectedRevision },
  );
}

/** Sends a mutation that takes only the automation's id, such as `pauseAutomation`. */
export async function control(api, name, id, commandId = randomUUID()) {
  const query = `mutation ($commandId: ID!, $id: ID!) { ${name}(commandId: $commandId, id: $id) { duplicate } }`;
  return (await api.graphql(query, { commandId, id }))[name];
}

export function runNow(api, id, { inputs = null, input = null } = {}) {
  return api.graphql(
    `mutation ($commandId: ID!, $id: ID!, $inputs: JSON, $input: String) {
      runAutomationNow(commandId: $commandId, id: $id, inputs: $inputs, input: $input) { duplicate }
    }`,
    { commandId: randomUUID(), id, inputs, input },
  );
}

export function emitEvent(api, type, payload = null, commandId = randomUUID()) {
  return api.graphql(
    `mutation ($commandId: ID!, $type: String!, $payload: JSON) {
      emitEvent(commandId: $commandId, type: $type, payload: $payload) { duplicate }
    }`,
    { commandId, type, payload },
  );
}

/** The automation, with its newest occurrences and its suppressions as plain lists, oldest first. */
export async function readAutomation(api, id) {
  const { automation } = await api.graphql(
    `query ($id: ID!) { automation(id: $id) { ${AUTOMATION_FIELDS} } }`,
    { id },
  );
  const { occurrences, suppressions } = automation;
  return {
    ...automation,
    occurrences: occurrences.nodes.toReversed(),
    suppressions: suppressions.nodes.toReversed(),
  };
}

export async function automationWhen(api, id, isReady, timeoutMs = 50_000) {
  const deadline = Date.now() + timeoutMs;
  for (let pause = 5; ; pause = Math.min(pause * 2, 100)) {
    const automation = await readAutomation(api, id);
    if (isReady(automation)) return automation;
    if (Date.now() > deadline)
      throw new Error(`The automation never got there: ${JSON.stringify(automation)}`);
    await sleep(pause);
  }
}

/** Waits until at least `count` occurrences have ended. */
export async function afterOccurrences(api, id, count) {
  await automationWhen(api, id, ({ occurrences }) => occurrences.filter(hasEnded).length >= count);
  // The first read may have taken the automation's own fields from just before the last occurrence ended.
  return readAutomation(api, id);
}

/** Fires it by hand, and gives that occurrence once it has ended. */
export async function runOnce(api, id, options = {}) {
  const before = (await readAutomation(api, id)).occurrences.length;
  await runNow(api, id, options);
  return (await afterOccurrences(api, id, before + 1)).occurrences.at(-1);
}

/** Answers the wait of the run in progress, and returns once the automation has taken note of that run's end. */
export async function finish(api, id, decision = 'RESUME') {
  const current = async () =>
    (await api.graphql('query ($id: ID!) { automation(id: $id) { currentRunId } }', { id })).automation
      .currentRunId;
  await automationWhen(api, id, ({ waiting }) => waiting);
  const runId = await current();
  const { run } = await api.graphql('query ($runId: ID!) { run(id: $runId) { waits { id } } }', { runId });
  await answerWait(api, run.waits[0].id, decision);
  while ((await current()) === runId) await sleep(10);
}

/** Oldest first. */
export async function noticesOf(api, automationId) {
  const { notifications } = await api.graphql(
    'query ($automationId: ID) { notifications(automationId: $automationId) { nodes { id kind title body seen } } }',
    { automationId },
  );
  return notifications.nodes.toReversed();
}
