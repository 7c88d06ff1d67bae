import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { EXAMPLE_WORKFLOW, EXAMPLES } from '../../src/copilot/guide-examples.ts';
import { createAutomation } from '../support/automations.ts';
import { call } from '../support/model-server.ts';
import { edges, saveWorkflow } from '../support/runs.ts';
import {
  applyProposal,
  offeredIn,
  refusedWith,
  resultsIn,
  saveScript,
  setNode,
  threadAt,
  useCopilot,
} from './support.ts';
import { SYSTEM_ACTOR } from '../../src/access/actor.ts';

const world = useCopilot({ ssh: true });

const sourceOf = async (id) => (await world.app.graphql(`{ script(id: "${id}") { source } }`)).script?.source;
const usingScript = (id, script, extra = {}) => ({
  id,
  name: id,
  nodes: [{ id: 'step', kind: 'script', server: 'web-1', script, ...extra }],
});

async function propose(thread, ...calls) {
  world.model.reply(...calls, 'Here is a proposal.');
  return thread.say();
}

describe('proposals', () => {
  test('editing a script that a live schedule uses changes nothing, and the card names the schedule', async () => {
    await saveScript(world.app, 'backup', 'echo one\necho two\n');
    await world.app.vault.saveSecret(SYSTEM_ACTOR, { name: 'db', value: 'database password' });
    await saveWorkflow(world.app, usingScript('inner', 'backup', { env: { PW: '{{ secrets.db }}' } }));
    await saveWorkflow(world.app, {
      id: 'outer',
      nodes: [{ id: 'sub', kind: 'subgraph', workflow: 'inner' }],
    });
    await saveWorkflow(world.app, { id: 'unrelated', nodes: [setNode('a', 1)] });
    const trigger = { interval: { every: '1d', startAt: '2100-01-01T00:00:00Z' } };
    await createAutomation(world.app, { id: 'nightly', workflowId: 'outer', trigger });
    await createAutomation(world.app, { id: 'other', workflowId: 'unrelated', trigger });

    const thread = await world.thread('GENERATION');
    const edit = call('update_script', { script_id: 'backup', source: 'echo one\necho three\n' });
    const { pendingProposal } = await propose(thread, edit);
    expect(await sourceOf('backup')).toBe('echo one\necho two\n');
    expect(pendingProposal.diff).toContain(' echo one\n-echo two\n+echo three\n');
    expect(pendingProposal.affectedAutomations).toEqual([{ id: 'nightly' }]);
    expect(pendingProposal.changes[0].secretUses).toEqual([
      { source: 'secrets.db', destination: 'inner/step: env.PW' },
    ]);

    await refusedWith(applyProposal(await world.person({ role: 'admin' }), pendingProposal.id), 'not_found');
    await applyProposal(thread.api, pendingProposal.id);
    expect(await sourceOf('backup')).toBe('echo one\necho three\n');
  });

  test('the card and the model are told of an automation that a new input would break', async () => {
    const workflow = { id: 'growing', name: 'Growing', nodes: [setNode('a', 1)], edges: [] };
    await saveWorkflow(world.app, workflow);
    await createAutomation(world.app, {
      id: 'follower',
      workflowId: 'growing',
      trigger: { event: { type: 'never' } },
    });
    const document = JSON.stringify({ ...workflow, nodes: [{ id: 'host', kind: 'input' }] });
    const { pendingProposal } = await propose(
      await world.thread('GENERATION'),
      call('update_workflow', { document }),
    );
    const broken = [{ id: 'follower', message: 'The input "host" needs a value.' }];
    expect(pendingProposal.brokenAutomations).toEqual(broken);
    expect(resultsIn(world.model.requests.at(-1))[0].broken_automations).toMatchObject(broken);
  });

  test('all that a turn writes is one card, whose parts can use each other; the automation starts paused', async () => {
    const thread = await world.thread('GENERATION');
    const state = await propose(
      thread,
      call('create_script', { script_id: 'fresh', source: 'echo draft' }),
      call('create_workflow', { document: JSON.stringify(usingScript('fresh-flow', 'fresh')) }),
      call('update_script', { script_id: 'fresh', source: 'echo final' }),
      call('create_automation', { workflow_id: 'fresh-flow', trigger: { interval: { every: '1s' } } }),
    );
    expect(state.refusals).toEqual([]);
    expect(state.entries.filter(({ type }) => type === 'ProposalCard')).toHaveLength(1);
    expect(state.pendingProposal.changes.map(({ kind }) => kind)).toEqual([
      'script',
      'workflow',
      'automation',
    ]);
    const read = `{ workflow(id: "fresh-flow") { version } automation(id: "${state.pendingProposal.changes[2].id}") { state } }`;
    expect(await world.app.graphql(read)).toEqual({ workflow: null, automation: null });

    await applyProposal(thread.api, state.pendingProposal.id);
    expect(await world.app.graphql(read)).toEqual({
      workflow: { version: 1 },
      automation: { state: 'PAUSED' },
    });
    expect(await sourceOf('fresh')).toBe('echo final');
  });

  test('an automation never gets a mask for an input that the same batch adds', async () => {
    const document = JSON.stringify({
      id: 'batched',
      name: 'Batched',
      nodes: [{ id: 'host', kind: 'input' }],
    });
    const automate = call('create_automation', { workflow_id: 'batched', inputs: { host: 'web-1' } });
    world.model.reply([call('create_workflow', { document }), automate], automate, 'Done.');
    const state = await (await world.thread('GENERATION')).say();
    expect(state.refusals).toEqual(['invalid_input']);
    expect(state.pendingProposal.diff).toContain('host: web-1');
  });

  test('the model is handed every problem, and the example that it is taught is valid', async () => {
    const broken = EXAMPLE_WORKFLOW.replace('server: web-1', 'server: web-9').replace(
      'to: tell',
      'to: nowhere',
    );
    const documents = ['nodes: [', broken, EXAMPLE_WORKFLOW, EXAMPLES.secrets];
    const thread = await world.thread('GENERATION');
    const state = await propose(
      thread,
      ...documents.map((document) => call('create_workflow', { document })),
    );
    expect(world.model.requests[0].messages[0].content).toContain(EXAMPLE_WORKFLOW);
    expect(state.refusals).toEqual(['invalid_workflow', 'invalid_workflow']);
    expect(resultsIn(world.model.requests.at(-1))[1].error.message).toMatch(/line \d+.*web-9[^]*nowhere/);
    expect(state.pendingProposal.changes).toMatchObject([
      {
        id: 'disk-watch',
        isNew: true,
      },
      { id: 'clean-up', secretUses: [{ source: 'inputs.token', destination: 'clean: env.TOKEN' }] },
    ]);
  });

  test('a diff spells out characters that could hide what runs, and ignores line ends', async () => {
    await saveScript(world.app, 'sly', '\uFEFFecho one\r\necho two\r\n');
    const source = 'echo one\necho two\nrm x \u202E# safe\rfine';
    const state = await propose(
      await world.thread('GENERATION'),
      call('update_script', { script_id: 'sly', source }),
    );
    expect(state.pendingProposal.diff).toContain(' echo one\n echo two\n+rm x <U+202E># safe<U+000D>fine\n');
  });

  test('creating cannot overwrite, and updating cannot create', async () => {
    await saveScript(world.app, 'taken', 'true');
    const state = await propose(await world.thread('GENERATION'), [
      call('create_script', { script_id: 'taken', source: 'false' }),
      call('update_script', { script_id: 'absent', source: 'false' }),
      call('update_script', { script_id: 'taken', source: 'true' }),
      call('create_script', { script_id: 'nul\0', source: 'true' }),
    ]);
    expect(state.refusals).toEqual(['already_exists', 'not_found', 'no_change', 'invalid_arguments']);
    expect(state.pendingProposal).toBeNull();
  });

  test('applying saves nothing when an original changed meanwhile', async () => {
    await saveScript(world.app, 'contested', 'echo 1');
    const thread = await world.thread('GENERATION');
    const { pendingProposal } = await propose(thread, [
      call('create_script', { script_id: 'bystander', source: 'true' }),
      call('update_script', { script_id: 'contested', source: 'echo 2' }),
    ]);
    await saveScript(world.app, 'contested', 'echo by a colleague');
    await refusedWith(applyProposal(thread.api, pendingProposal.id), 'proposal_stale');
    expect([await sourceOf('contested'), await sourceOf('bystander')]).toEqual([
      'echo by a colleague',
      undefined,
    ]);
  });

  test('a proposal cannot be applied while it is being written, or once it is replaced or discarded', async () => {
    const thread = await world.thread('EXECUTION');
    const draft = (source) => call('create_script', { script_id: 'redone', source });
    let early;
    world.model.reply(draft('echo 1'), async () => {
      early = await applyProposal(thread.api, (await thread.read()).pendingProposal.id).catch(
        ({ code }) => code,
      );
      return 'Done.';
    });
    const first = (await thread.say()).pendingProposal;
    expect(early).toBe('thread_busy');
    await refusedWith(applyProposal(thread.api, first.id, { rerun: true }), 'nothing_to_rerun');

    const second = (await propose(thread, draft('echo 2'))).pendingProposal;
    await thread.api.graphql(`mutation { discardProposal(proposalId: "${second.id}") { id } }`);
    for (const { id } of [first, second]) await refusedWith(applyProposal(thread.api, id), 'proposal_closed');
    expect(await sourceOf('redone')).toBeUndefined();
  });
});

describe('discussions', () => {
  /** An automation that has run three times, and a discussion of its second occurrence. */
  async function discussSecond(id) {
    const write = {
      id: 'write',
      kind: 'tool',
      tool: 'write_file',
      args: { path: 'report.md', content: 'all well' },
    };
    await saveWorkflow(world.app, {
      id,
      nodes: [write, setNode('say', 'answer {{ trigger.input }}')],
      edges: edges('write say'),
    });
    await createAutomation(world.app, { id, workflowId: id });
    const read = async () =>
      (await world.app.graphql(`{ automation(id: "${id}") { busy occurrences { nodes { id } } } }`))
        .automation;
    for (const input of ['one', 'two', 'three']) {
      await world.app.graphql(
        `mutation { runAutomationNow(commandId: "${randomUUID()}", id: "${id}", input: "${input}") { duplicate } }`,
      );
      await expect.poll(read).toMatchObject({ busy: false });
    }
    await world.app.graphql(
      `mutation { archiveAutomation(commandId: "${randomUUID()}", id: "${id}") { duplicate } }`,
    );
    const person = await world.person();
    const { discussOccurrence } = await person.graphql(
      `mutation ($id: ID!) { discussOccurrence(commandId: "a", occurrenceId: $id) { thread { id discussedTurns { nodes { answer } } } } }`,
      { id: (await read()).occurrences.nodes[1].id },
    );
    expect(discussOccurrence.thread.discussedTurns.nodes).toEqual([
      { answer: 'answer two' },
      { answer: 'answer one' },
    ]);
    return threadAt(person, discussOccurrence.thread.id);
  }

  test("it holds the history up to its occurrence, and reads the automation's files but cannot change them", async () => {
    const thread = await discussSecond('reporter');
    world.model.reply(
      [
        call('read_occurrences', { up_to: 99 }),
        call('write_file', { path: 'automation/report.md', content: 'changed' }),
        call('write_file', { path: 'notes/../automation/report.md', content: 'changed' }),
        call('write_file', { path: 'report.md', content: 'my own' }),
        call('read_file', { path: 'automation/report.md' }),
        call('list_files'),
      ],
      'Done.',
    );
    expect((await thread.say('What happened?')).refusals).toEqual(['read_only', 'read_only']);
    const [opening, last] = world.model.requests;
    expect(opening.messages.filter(({ role }) => role === 'assistant').map(({ content }) => content)).toEqual(
      ['answer one', 'answer two'],
    );
    const [history, , , , report, files] = resultsIn(last);
    expect(history.map(({ number }) => number)).toEqual([2, 1]);
    expect(report).toBe('all well');
    expect(files.map(({ path }) => path)).toEqual(['automation/report.md', 'report.md']);

    await thread.api.graphql(`mutation { deleteThread(threadId: "${thread.id}") }`);
    const left = await world.app.db.prisma.workspaceFile.findMany({ select: { workspaceId: true } });
    expect(left).toEqual([{ workspaceId: 'automation:reporter' }]);
  });

  test("in Execution mode a run's answers are not preloaded, and looking them up bars a launch", async () => {
    const thread = await discussSecond('talker');
    await thread.setMode('EXECUTION');
    world.model.reply(call('read_occurrences'), call('run_workflow', { workflow_id: 'talker' }), 'Shall I?');
    expect((await thread.say()).refusals).toEqual(['confirmation_required']);
    expect(offeredIn(world.model.requests[0])).toContain('read_file');
    expect(JSON.stringify(world.model.requests[0])).not.toContain('answer two');
  });
});
