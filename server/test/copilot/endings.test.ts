// What a thread offers and says once a failure has been overtaken, or a secure form has ended unused.
import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { createAutomation, QUICK, runOnce, tool } from '../support/automations.ts';
import { call } from '../support/model-server.ts';
import { endedRun, saveWorkflow } from '../support/runs.ts';
import { applyProposal, refusedWith, submitIntent, threadAt, useCopilot } from './support.ts';

const world = useCopilot();
const version = { id: 'version', kind: 'input' };
const token = { id: 'token', kind: 'input', type: 'password' };
const broken = (id) => ({ id, nodes: [version, tool('deploy', 'fail', { message: 'No.' })] });
const fixed = (id, name = id) => ({ id, name, nodes: [version, tool('deploy', 'set', { value: 'ok' })] });

describe('Apply and re-run', () => {
  async function runByHand(workflowId, inputs) {
    const { runWorkflow } = await world.app.graphql(
      `mutation ($commandId: ID!, $workflowId: ID!, $inputs: JSON) {
        runWorkflow(commandId: $commandId, workflowId: $workflowId, inputs: $inputs) { run { id } }
      }`,
      { commandId: randomUUID(), workflowId, inputs },
    );
    return endedRun(world.app, runWorkflow.run.id);
  }

  async function propose(thread, document, ...first) {
    const read = call('read_workflow', { workflow_id: document.id });
    world.model.reply(
      [...first, read],
      call('update_workflow', { document: JSON.stringify(document) }),
      'Here.',
    );
    return (await thread.say()).pendingProposal;
  }
  const inspect = (runId) => call('get_workflow_run', { run_id: runId });

  test('it names its run and inputs, and is not offered again once that failure is fixed', async () => {
    await saveWorkflow(world.app, broken('shop'));
    const failed = await runByHand('shop', { version: '1.0' });
    const thread = await world.thread('EXECUTION');
    const fix = await propose(thread, fixed('shop'), inspect(failed.id));
    const named = await thread.api.graphql(
      `{ thread(id: "${thread.id}") { pendingProposal { fixesRun { id inputs } } } }`,
    );
    expect(named.thread.pendingProposal.fixesRun).toEqual({ id: failed.id, inputs: { version: '1.0' } });
    await applyProposal(thread.api, fix.id, { rerun: true });
    await thread.when(({ runs }) => runs[0]?.status === 'SUCCEEDED');
    await runByHand('shop', { version: '2.0' });

    for (const looks of [[], [inspect(failed.id)]]) {
      const rename = await propose(thread, fixed('shop', 'The shop'), ...looks);
      expect(rename.fixesRunId).toBeNull();
      await refusedWith(applyProposal(thread.api, rename.id, { rerun: true }), 'nothing_to_rerun');
    }
    expect(await world.runsOf(thread.api)).toHaveLength(1);
  });

  /** A workflow that fails for version 1.0 alone. */
  const picky = (id, name = id) => ({
    id,
    name,
    nodes: [
      version,
      {
        id: 'which',
        kind: 'conditional',
        branches: [{ label: 'old', when: 'inputs.version == "1.0"' }],
        default: 'new',
      },
      tool('refuse', 'fail', { message: 'No.' }),
    ],
    edges: [{ from: 'which', to: 'refuse', label: 'old' }],
  });

  test('a pending proposal loses it to a later success, but not to a later failure', async () => {
    await saveWorkflow(world.app, picky('site'));
    const failed = await runByHand('site', { version: '1.0' });
    const thread = await world.thread('EXECUTION');
    const { id } = await propose(thread, picky('site', 'Site'), inspect(failed.id));
    await runByHand('site', { version: '1.0' });
    expect((await thread.read()).pendingProposal.fixesRunId).toBe(failed.id);

    await runByHand('site', { version: '2.0' });
    await refusedWith(applyProposal(thread.api, id, { rerun: true }), 'nothing_to_rerun');
    expect((await thread.read()).pendingProposal).toMatchObject({ id, fixesRunId: null });
  });

  test("an automation's failure stays open when another automation of its workflow succeeds", async () => {
    await saveWorkflow(world.app, picky('shared'));
    const automate = (inputs) =>
      createAutomation(world.app, { workflowId: 'shared', inputs, retry: { attempts: 1 } });
    const [failing, passing] = [await automate({ version: '1.0' }), await automate({ version: '2.0' })];
    const [failed] = (await runOnce(world.app, failing)).runs;
    await runOnce(world.app, passing);
    const thread = await world.thread('EXECUTION');
    expect((await propose(thread, picky('shared', 'Shared'), inspect(failed.id))).fixesRunId).toBe(failed.id);

    await runOnce(world.app, failing, { inputs: { version: '3.0' } });
    expect((await thread.read()).pendingProposal.fixesRunId).toBeNull();
  });

  test('its secure form starts nothing once the failure has been overtaken', async () => {
    const guarded = ({ nodes, ...rest }) => {
      const args = { url: 'http://127.0.0.1:9/', headers: { authorization: '{{ inputs.token }}' } };
      const edges = [...rest.edges, { from: 'refuse', to: 'tell' }];
      return { ...rest, nodes: [...nodes, token, tool('tell', 'http_request', args)], edges };
    };
    await saveWorkflow(world.app, guarded(picky('vaulted')));
    const failed = await runByHand('vaulted', { version: '1.0', token: 'password' });
    const thread = await world.thread('EXECUTION');
    const { id } = await propose(thread, guarded(picky('vaulted', 'Vaulted')), inspect(failed.id));
    await applyProposal(thread.api, id, { rerun: true });
    const { pendingIntent } = await thread.read();
    await runByHand('vaulted', { version: '2.0', token: 'password' });
    await refusedWith(submitIntent(thread.api, pendingIntent.id, { token: 'password' }), 'nothing_to_rerun');
  });
});

test('a secure form that is replaced, withdrawn or left to expire says so once, and a used one does not', async () => {
  await saveWorkflow(world.app, { id: 'locked', nodes: [token, ...QUICK.nodes] });
  const thread = await world.thread('EXECUTION');
  async function openForm() {
    world.model.reply(call('run_workflow', { workflow_id: 'locked' }), 'Use the form.');
    return (await thread.say()).pendingIntent;
  }
  await submitIntent(thread.api, (await openForm()).id, { token: 'password' });
  await openForm();
  await openForm();
  await thread.setMode('GENERATION');
  await thread.setMode('EXECUTION');
  const last = await openForm();

  await world.app.db.pool.query(
    `UPDATE pgboss.job SET start_after = now() WHERE data->>'task' = 'intentExpired'`,
  );
  expect((await thread.when(({ notes }) => notes.length >= 3)).pendingIntent).toBeNull();
  await refusedWith(submitIntent(thread.api, last.id, { token: 'password' }), 'intent_expired');
  await openForm();
  expect((await thread.read()).notes.map(({ text }) => /replaced|withdrawn|expired/.exec(text)?.[0])).toEqual(
    ['replaced', 'withdrawn', 'expired'],
  );
});

test('each person has one discussion of an occurrence, and only they can open its files', async () => {
  const occurrence = await runOnce(world.app, await createAutomation(world.app, { workflow: QUICK }));
  const discuss = async (api) =>
    (
      await api.graphql(
        `mutation ($commandId: ID!, $id: ID!) { discussOccurrence(commandId: $commandId, occurrenceId: $id) { thread { id } } }`,
        { commandId: randomUUID(), id: occurrence.id },
      )
    ).discussOccurrence.thread.id;
  const [person, other] = [await world.person(), await world.person({ role: 'admin' })];
  const ids = await Promise.all([discuss(person), discuss(person), discuss(person)]);
  expect(new Set([...ids, await discuss(other)]).size).toBe(2);

  world.model.reply(call('write_file', { path: 'notes/plan.md', content: '# Plan' }), 'Written.');
  await threadAt(person, ids[0]).say();
  const { thread } = await person.graphql(`{ thread(id: "${ids[0]}") { files { nodes { path size } } } }`);
  expect(thread.files.nodes).toEqual([{ path: 'notes/plan.md', size: 6 }]);
  const download = ({ url, token }) =>
    fetch(`${url}/chat/${ids[0]}/file?path=notes/plan.md`, { headers: { authorization: `Bearer ${token}` } });
  expect(await (await download(person)).text()).toBe('# Plan');
  expect((await download(other)).status).toBe(404);
});
